"""The frame profiler: what is timed and how, and how it is joined to a capture's events.

Only the timer double's clock is exact, so only there are costs compared with figures.
"""

import contextlib
import sqlite3
import unittest

from recording import Test, for_each
from support import cli, query

PROFILE = ("--frame", 2, "--profile")


def rows(session, by="event"):
    return query("profile", session.path, "--by", by, *session.chosen)["rows"]


def of_draws(session):
    """The rows of the draws, in the order of the frame."""
    return sorted((row for row in rows(session) if row["draws"]), key=lambda row: row["event"])


def select(session, statement):
    with contextlib.closing(sqlite3.connect(session.path)) as database:
        return database.execute(statement).fetchall()


class OnLlvmpipe(Test):
    @for_each(("core4.5", "query"), ("gl2.1", "immediate"), ("es2.0", ""))
    def test_every_event_gains_a_cost_and_the_program_is_not_disturbed(self, api, argument):
        session = self.record("two_passes", api, argument, options=PROFILE)
        self.assertEqual([event["cost_frames"] for event in session.events], [7] * 7)
        for event in session.events:
            self.assertTrue(0 <= event["cost_low_ms"] <= event["cost_ms"] <= event["cost_high_ms"])
        profile = query("profile", session.path)
        self.assertEqual([profile[part]["method"] for part in ("draws", "passes")], ["fenced"] * 2)
        self.assertIn("software", profile["draws"]["reason"])
        self.assertEqual([time is None for time in session.counter("frame_time")[1:19]],
                         [True] * 16 + [False] * 2)
        stored = select(session, "SELECT cost_ms FROM costs ORDER BY event")
        for (cost,), event in zip(stored, session.events, strict=True):
            self.assertAlmostEqual(cost, event["cost_ms"])

    def test_a_moving_scene_is_joined_draw_by_draw(self):
        session = self.record("moving_scene", options=(*PROFILE, "--level", "state"))
        draws = of_draws(session)
        # The counters come from frame 5, which has the objects in another order.
        self.assertEqual([row["counters"]["primitives_submitted"] for row in draws],
                         [2, 2, 6, 8, 2, 4, None])
        self.assertEqual([row["cost_frames"] for row in draws], [4, 2, 7, 7, 7, 7, 0])
        self.assertIsNone(draws[-1]["cost_ms"])
        self.assertIn("1 event was in none", cli("profile", session.path).stdout)

    def test_a_burst_is_profiled_past_the_frame_limit(self):
        session = self.record_only(self.command("two_passes"), *PROFILE, "--burst", 2,
                                   "--frames", 3)
        self.assertEqual(session.info["frames"], 3)
        for number in 1, 2:
            self.assertEqual({row["cost_frames"] for row in rows(session.capture(number))}, {7})

    def test_a_program_that_ends_early_leaves_what_was_timed(self):
        session = self.record_only(self.command("two_passes"), "--frame", "19,23", "--profile")
        self.assertEqual({row["cost_frames"] for row in of_draws(session.capture(1))}, {1})
        self.assertIn("ended before", session.messages)
        self.assertIn("not profiled", cli("profile", session.path, status=2).stderr)

    def test_there_must_be_something_to_profile(self):
        result = cli("record", "-o", self.folder / "none", "--profile", "--", "true", status=2)
        self.assertIn("--profile needs --frame", result.stderr)


class OnTimers(Test):
    """In tests/programs/timer-driver.c each draw takes a tenth of a millisecond."""

    def profile(self, **variables):
        self.use_driver("libEGL_timers.so", **variables)
        return self.record_only(self.command("two_passes"), *PROFILE)

    def test_events_passes_and_buckets(self):
        session = self.profile()
        self.assertEqual(query("profile", session.path)["draws"]["method"], "timer")

        def costs(by):
            return [(round(row["cost_ms"], 6), row["draws"]) for row in rows(session, by)]
        self.assertEqual(costs("event"), [(0.1, 1)] * 5 + [(0, 0)])
        self.assertEqual(costs("pass"), [(0.3, 3), (0.2, 2), (0, 0)])
        self.assertEqual(costs("target"), [(0.3, 3), (0.2, 2)])
        self.assertEqual(costs("program"), [(0.5, 5)])
        self.assertEqual(costs("texture"), [(0.5, 5)])
        self.assertEqual(costs("blend"), [(0.4, 4), (0.1, 1)])
        self.assertEqual(rows(session, "blend")[1]["name"], "ONE, ONE")
        self.assertEqual(query("events", session.path, "--sort", "cost")[0]["kind"], "clear")

    @for_each("zero", "slow")
    def test_false_timers_give_way_to_fences(self, fault):
        timing = query("profile", self.profile(TEST_TIMERS=fault).path)["draws"]
        self.assertEqual(timing["method"], "fenced")
        self.assertIn("timestamps", timing["reason"])


class OnCounters(Test):
    @for_each(("FD630", "AMD_performance_monitor", 75), ("Intel", "INTEL_performance_query", 87.5))
    def test_hardware_counters_for_each_draw(self, renderer, extension, busy):
        killed = "rasterizer_pixels_killed_zcull_count"
        self.use_driver("hardware/libEGL_counting.so", TEST_RENDERER=renderer,
                        MESA_EXTENSION_OVERRIDE="+GL_" + extension)
        session = self.record_only(self.command("two_passes"), *PROFILE, "--counter",
                                   f"gpu_busy,{killed}")
        self.assertEqual(session.facts("misuse") + session.facts("error"), [])
        self.assertEqual([(row["counters"]["gpu_busy"], row["counters"][killed])
                          for row in of_draws(session)], [(busy, 44)] * 5)
        bucket = rows(session, "program")[0]["counters"]
        self.assertEqual((round(bucket["gpu_busy"], 6), bucket[killed]), (busy, 220))


if __name__ == "__main__":
    unittest.main()
