"""What ends a frame, what a capture holds, and who may ask for one."""

import os
import pty
import signal
import subprocess
import unittest

from recording import Session, Test, facts, for_each, middle, wait_for
from support import CLI, cli, query


class Frames(Test):
    def check_frames(self, case, argument, *options, **more):
        session = self.record(case, "es3.2", argument, options=["--frame", 3, *options], **more)
        self.assertEqual(session.draws_per_frame(), [1, 2, 3, 4])
        self.assertEqual([item["frame"] for item in session.captures], [3])
        self.assertPaintsCells(session, 3)
        return session

    @for_each("eglSwapBuffersWithDamageKHR", "eglSwapBuffersWithDamageEXT")
    def test_swap_with_damage(self, function):
        session = self.check_frames("frames", function, flags=["--window", "x11"])
        self.assertEqual((session.events[-1]["kind"], session.events[-1]["call"]),
                         ("present", function))

    @for_each("finish", "flush")
    def test_delimiter(self, name):
        self.check_frames("frames", name, "--delimiter", name)

    def test_delimiter_clear(self):
        session = self.check_frames("frames", "clear", "--delimiter", "clear")
        self.assertEqual(session.events[0]["kind"], "clear")

    @for_each(("frames", "debug-message"), ("marked_frames", "header"),
              ("marked_frames", "gremedy"))
    def test_delimiter_marker(self, case, argument):
        # Mesa lacks the GREMEDY function, and raises an error.
        self.check_frames(case, argument, "--delimiter", "marker", errors=argument == "gremedy")

    def test_delimiter_exit_takes_in_every_swap(self):
        session = self.record("frames", options=["--frame", 1, "--delimiter", "exit"])
        self.assertEqual(session.draws_per_frame(), [10])
        self.assertEqual(len(session.draws), 10)
        self.assertPicture(session.image(session.draws[-1]), range(4))

    def test_exit_ends_the_frame_of_a_program_that_never_swaps(self):
        session = self.record("frames", argument="never", options=["--frame", 1])
        self.assertEqual(session.draws_per_frame(), [10])
        self.assertPicture(session.image(session.draws[-1]), range(4))

    def test_a_frame_that_never_comes_is_an_error(self):
        session = self.record_only(self.command("frames", argument="never"), "--frame", 3, status=2)
        self.assertRegex(session.result.stderr, "(?i)frame")

    def test_swapping_twice(self):
        session = self.record("frames", argument="twice", options=["--frame", "3,4"])
        self.assertEqual(session.counter("draw_calls")[:8], [1, 0, 2, 0, 3, 0, 4, 0])
        self.assertPaintsCells(session.capture(1), 2)
        self.assertTrue(session.draws or session.captures[-1]["notices"], "an unexplained void")

    def test_drawing_only_at_start_up(self):
        session = self.record("startup_only", options=["--frame", "1,3"])
        self.assertPaintsCells(session.capture(1), 2)
        self.assertEqual([event["kind"] for event in session.events], ["present"])
        self.assertPicture(session.image(session.events[0]), range(2))
        self.assertRegex(" ".join(session.captures[1]["notices"]), "(?i)no draw|nothing|empty")

    @for_each(("signal", "glLineWidth"), ("abort", "glLineWidth"), ("driver", "glBufferSubData"))
    def test_a_crash_keeps_the_events_so_far(self, how, last_call):
        command = self.command("crash", argument=how)
        death = signal.SIGABRT if how == "abort" else signal.SIGSEGV
        self.run_bare(command, status=-death)
        session = self.record_only(command, "--frame", 2, status=2)
        self.assertRegex(session.result.stderr, f"{death.name}|{signal.strsignal(death)}")
        cli("check", session.path)
        capture, = session.captures
        self.assertEqual((capture["complete"], capture["last_call"]), (False, last_call))
        self.assertPaintsCells(session, 2)

    def test_a_signal_that_the_program_handles_is_no_crash(self):
        session = self.record("own_signal_handler")
        self.assertEqual(session.facts("handled"), [str(signal.SIGSEGV.value)])
        self.assertPaintsCells(session, 2)

    def test_the_first_frame(self):
        session = self.record("frames", options=["--frame", 1])
        self.assertEqual(session.events[0]["kind"], "clear")
        self.assertIn("glLinkProgram", [call["call"] for call in session.calls])
        self.assertPaintsCells(session, 1)

    def test_a_burst(self):
        session = self.record("frames", options=["--frame", 2, "--burst", 3])
        self.assertEqual([item["frame"] for item in session.captures], [2, 3, 4])
        for item in session.captures:
            self.assertPaintsCells(session.capture(item["capture"]), item["frame"])

    @for_each(("es2.0", 9, 37), ("es3.2", 10, 57), ("core4.5", 11, 62))
    def test_counters(self, api, draws, primitives):
        session = self.record("counting", api)
        self.assertEqual(session.draws_per_frame(), [draws] * 3)
        self.assertEqual(session.counter("primitives")[:3], [primitives] * 3)
        self.assertEqual([event["primitives"] for event in session.draws],
                         [2, 4, 3, 3, 5, 6, 11, 0, 3, 20, 5][:draws])
        times = session.counter("frame_time")
        self.assertIsNone(times[1], "a captured frame is never timed")
        self.assertGreater(times[2], 0)


class Levels(Test):
    def test_draw(self):
        session = self.record("passes")
        self.assertEqual([event["images"] for event in session.draws], ["exact"] * 4)
        for event, cells in zip(session.draws, ([0], [0, 1], [2], [2, 3])):
            self.assertPicture(session.image(event), cells)

    def test_pass(self):
        session = self.record("passes", options=["--frame", 2, "--level", "pass"])
        draws = session.draws
        self.assertEqual(session.captures[0]["level"], "pass")
        self.assertEqual([draws[0]["images"], draws[2]["images"]], ["deferred"] * 2)
        self.assertIsNone(draws[0].get("pixels_changed"))
        self.assertPicture(session.image(draws[1]), [0, 1])
        self.assertPicture(session.image(draws[3]), [2, 3])
        self.assertEqual(session.uniforms(draws[2]), {"tint": [0, 0, 1, 1]})

    def test_state(self):
        session = self.record("passes", options=["--frame", 2, "--level", "state"])
        self.assertEqual([(item["images"], item.get("pixels_changed")) for item in session.draws],
                         [("none", None)] * 4)
        self.assertEqual(session.uniforms(session.draws[1]), {"tint": [0, 1, 0, 1]})
        self.assertRegex(session.why_missing(session.draws[0]), "(?i)level|state|not recorded")

    def test_a_range_of_events(self):
        session = self.record("frames", options=["--frame", 4, "--events", "3-4"])
        self.assertEqual([event["kind"] for event in session.events],
                         ["clear"] + ["draw"] * 4 + ["present"])
        self.assertEqual([event.get("pixels_changed") for event in session.draws],
                         [None, 256, 256, None])
        self.assertEqual([event["images"] for event in session.draws],
                         ["none", "exact", "exact", "none"])
        self.assertPicture(session.image(session.draws[1]), range(2))
        self.assertEqual(session.uniforms(session.draws[2]), {"tint": [0, 0, 1, 1]})

    def test_a_budget_lowers_the_level_and_says_so(self):
        """The whole frame would take over 1,100,000 bytes."""
        session = self.record("noise", options=["--frame", 2, "--budget", 200000])
        capture, = session.captures
        self.assertIn(capture["level"], ("pass", "state"))
        self.assertRegex(" ".join(capture["notices"]), "(?i)budget")
        self.assertLess(capture["bytes"], 500000)
        self.assertEqual(len(session.draws), 100)
        self.assertEqual(session.draws[0]["images"], "exact")
        self.assertLess([event["images"] for event in session.draws].count("exact"), 20)
        self.assertEqual(session.uniforms(session.draws[99]), {"seed": [99]})

    def test_progress_and_cancel(self):
        report, session = self.new_path("report"), Session(self.new_path("drawscope"))
        terminal, device = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, device)
        os.set_blocking(terminal, False)
        shown = bytearray()

        def shows_progress():
            try:
                shown.extend(os.read(terminal, 4096))
            except BlockingIOError:
                pass
            return b"event" in shown

        def interrupts():
            """The first Ctrl+C waits for the capture, and the second cancels it."""
            record.send_signal(signal.SIGINT)
            return record.poll() is not None

        with self.lifeline() as lifeline:
            record = self.spawn([CLI, "record", "-o", session.path, "--frame", 2, "--",
                                 *self.command("endless_frame", argument=lifeline)],
                                report, env={"TERM": "xterm"}, stderr=device,
                                stdout=subprocess.DEVNULL)
            self.wait_until_ready(report)
            wait_for(shows_progress, "progress on the terminal", seconds=30)
            wait_for(interrupts, "the recording to end")
        cli("check", session.path)
        capture, = session.captures
        self.assertFalse(capture["complete"])
        self.assertTrue(capture["reason"])
        self.assertPaintsCells(session, 3, session.draws[:3])


class PublicHeader(Test):
    def test_a_program_asks_for_captures_and_describes_itself(self):
        session = self.record("public_api", options=[])
        self.assertIn("capture accepted", session.result.stdout + session.result.stderr)
        self.assertEqual([item["frame"] for item in session.captures], [3, 4])
        self.assertPaintsCells(session, 4)
        run, = session.info["runs"]
        self.assertEqual(run["build_info"], {"commit": "abc123"})
        self.assertEqual([(note["frame"], note["text"]) for note in run["notes"]],
                         [(2, "Level <2> 'loaded' \u2713")])
        self.assertEqual(session.counter("enemies")[:5], [1.5, 3, 4.5, None, 7.5])
        self.assertIn(("enemies", "ships"),
                      [(item["id"], item["unit"]) for item in session.counters["counters"]])

    @for_each("no agent", "no host")
    def test_a_capture_is_refused_with(self, lack):
        prefix = [CLI, "run", "--"] if lack == "no host" else []
        _, result = self.run_bare(prefix + self.command("public_api"))
        self.assertEqual(result.stdout, "capture refused\n")

    def test_forbidding_ends_a_recording(self):
        session = self.record_only(self.command("forbid"), "--frame", "1,2", status=2)
        self.assertRegex(session.result.stderr, "(?i)forb")
        self.assertPicture(session.capture(1).image(session.capture(1).draws[0]), [0])
        for item in session.captures[1:]:
            self.assertEqual(session.capture(item["capture"]).draws, [])


class Attaching(Test):
    def start(self, case, lifeline, env=None):
        report = self.new_path("report")
        command = self.command(case, argument=lifeline)
        process = self.spawn([CLI, "run", "--", *command], report, env)
        self.wait_until_ready(report)
        return process, report

    def attach(self, *options, status=0, env=None):
        session = Session(self.new_path("drawscope"))
        session.result = cli("record", "-o", session.path, *options, "--frame", 2, "--frames", 3,
                             env={**self.env, **(env or {})}, status=status)
        return session

    def test_a_program_outlives_its_recordings_undisturbed(self):
        with self.lifeline() as lifeline:
            process, report = self.start("loop", lifeline)
            for _ in range(2):
                session = self.attach("--pid", process.pid)
                self.assertEqual(session.counter("draw_calls"), [3, 3, 3])
                self.assertPaintsCells(session, 3)
                self.assertIn("color = tint", session.sources(session.draws[0])["fragment"])
                self.assertEqual(session.pixel(session.events[-1], middle(2)), (0, 0, 1, 1))
        self.assertEqual(process.wait(120), 0)
        bare, _ = self.run_bare(self.command("loop"))
        self.assertEqual([line for line in self.read_report(report) if not facts([line], "ready")],
                         [line for line in bare if not facts([line], "ready")])

    def test_a_program_carries_on_when_its_host_dies_in_mid_capture(self):
        with self.lifeline() as lifeline:
            process, report = self.start("loop", lifeline)
            path = self.new_path("drawscope")
            host = self.spawn([CLI, "record", "-o", path, "--pid", process.pid, "--frame", 1,
                               "--burst", 1000], stdout=subprocess.DEVNULL)
            wait_for(lambda: '"capture"' in cli("info", "--json", path, status=None).stdout,
                     "the first capture")
            host.kill()
            host.wait()
            wait_for(lambda: self.attach("--pid", process.pid, status=None).result.returncode == 0,
                     "the agent to take a new host")
        self.assertEqual(process.wait(120), 0)
        self.assertEqual(facts(self.read_report(report), "cells"), ["rgb" + "." * 12])

    def test_the_wrong_token_is_refused(self):
        with self.lifeline() as lifeline:
            process, _ = self.start("loop", lifeline, {"DRAWSCOPE_TOKEN": "right"})
            entry = self.folder / "agents" / str(process.pid)
            listed, = wait_for(lambda: query("ps", env=self.env), "the agent")
            self.assertEqual(entry.stat().st_mode & 0o077, 0)
            original = entry.read_text()
            self.assertEqual(listed["pid"], process.pid)
            self.assertIn("right", original)
            entry.write_text(original.replace("right", "wrong"))
            self.assertIn("token", self.attach("--pid", process.pid, status=2).result.stderr)
            entry.write_text(original)
            self.assertPaintsCells(self.attach("--pid", process.pid), 3)

    def test_a_program_that_forbids_inspection_is_refused(self):
        with self.lifeline() as lifeline:
            process, _ = self.start("forbid", lifeline)
            self.assertRegex(self.attach("--pid", process.pid, status=2).result.stderr, "(?i)forb")
        self.assertEqual(process.wait(120), 0)


if __name__ == "__main__":
    unittest.main()
