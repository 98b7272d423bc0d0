"""The demo runs wherever it is started, and draws the scene that other tests rely on."""

import os
import subprocess
import unittest

from support import DEMO, TestCase, cli, query

SMALL = ["--size", "160x90", "--deterministic"]


def demo(*arguments, **variables):
    env = {**os.environ, "DISPLAY": "", "WAYLAND_DISPLAY": "", **variables}
    return subprocess.run([DEMO, *arguments], env=env, capture_output=True, text=True, timeout=300)


class DemoTest(TestCase):
    def record(self, name, *arguments):
        session = self.folder / f"{name}.drawscope"
        cli("record", "-o", session, "--frame", "1,2", "--", DEMO, *SMALL, "--frames", 3,
            *arguments)
        return session

    def presented(self, session, capture):
        path = self.folder / "presented.png"
        cli("image", session, "--capture", capture, "--event", "last", "-o", path)
        return path.read_bytes()

    def test_goes_offscreen_with_no_display(self):
        result = demo(*SMALL, "--frames", "2")
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_draws_a_few_hundred_draws_that_all_show(self):
        session = self.record("window")
        self.assertEqual(query("info", session)["frames"], 3)
        draws = [event for event in query("events", session) if event["kind"] == "draw"]
        self.assertGreater(len(draws), 200)
        self.assertEqual([draw["event"] for draw in draws if draw["pixels_changed"] == 0], [])

    def test_deterministic_animation_depends_only_on_the_frame(self):
        first, second = self.record("first", "--offscreen"), self.record("second", "--offscreen")
        self.assertEqual(self.presented(first, 2), self.presented(second, 2))
        self.assertNotEqual(self.presented(first, 1), self.presented(first, 2))

    def test_plants_a_bottleneck_and_an_expensive_draw_that_hardly_show(self):
        session = self.record("planted", "--offscreen", "--bottleneck", "vertex", "--load", "0.02",
                              "--expensive-draw")
        events = query("events", session)
        self.assertEqual([event["error"] for event in events if "error" in event], [])
        for group in "Bottleneck", "Expensive":
            planted, = query("events", session, "--filter", f"group:{group}")
            self.assertLess(planted["pixels_changed"], 160 * 90 / 10)

    def test_names_a_bad_argument(self):
        for *arguments, culprit in (["--size", "640"], ["--size", "0x9"], ["--frames", "-1"],
                                    ["--fault", "gremlins"], ["--bottleneck", "gremlins"],
                                    ["--load", "-2"], ["--bogus"], ["stray"]):
            with self.subTest(culprit):
                result = demo(*arguments, culprit)
                self.assertEqual(result.returncode, 2)
                self.assertIn(culprit, result.stderr)

    def test_says_when_the_display_cannot_be_opened(self):
        result = demo(WAYLAND_DISPLAY=str(self.folder / "no-socket"))
        self.assertEqual(result.returncode, 2)
        self.assertIn("--offscreen", result.stderr)


if __name__ == "__main__":
    unittest.main()
