"""Time and experiments, controlled from the window while a real program runs."""

import collections
import re
import unittest

import support
from support import ui

MILLISECOND = 1000000
RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)

# The program's clock, read between two readings of the real one.
Frame = collections.namedtuple("Frame", "before time after")


class ControlsTest(ui.TestCase):
    def setUp(self):
        super().setUp()
        self.mood, self.report = self.folder / "mood", self.folder / "report"
        self.mood.touch()
        self.report.touch()
        self.addCleanup(self.end_program)
        self.workbench = self.start(
            support.PROGRAMS / "gl-cases", "clock_loop", "--api", "es2.0", "--window", "x11",
            "--argument", self.mood, env={"TEST_REPORT": str(self.report)})
        self.workbench.wait_state("mode", "dashboard")

    def end_program(self):
        """Once detached it outlives the workbench, and writes to the folder until it ends."""
        programs = support.query("ps", env={"DRAWSCOPE_RUNTIME_DIR": str(self.folder / "run")})
        self.mood.unlink()
        support.wait_for(lambda: not any(support.is_alive(program["pid"]) for program in programs),
                         "the program to end")

    def frames(self):
        return [Frame(*map(int, found)) for found in
                re.findall(r"^frame (\d+) (\d+) (\d+)\n", self.report.read_text(), re.MULTILINE)]

    def wait_frames(self, count):
        wanted = len(self.frames()) + count
        self.workbench.wait(lambda: len(self.frames()) >= wanted, f"{count} more frames")

    def wait_badge(self, text):
        self.workbench.find(text, "button")

    def wait_speed(self, speed):
        def runs_at_speed():
            first, last = self.frames()[-10::9]
            return (speed * (last.before - first.after) - 10 <= last.time - first.time
                    <= speed * (last.after - first.before) + 10)
        self.wait_frames(10)
        self.workbench.wait(runs_at_speed, f"a speed of {speed}")

    def wait_cells(self, *colors):
        """The program's window is at the top left of the screen, above all others."""
        def shown():
            screen = self.desktop.grab()
            return tuple(screen.getpixel((16 * cell + 8, 8))[:3] for cell in range(len(colors)))
        self.workbench.wait(lambda: shown() == colors, f"the colours {colors}")

    def step(self, action):
        before = self.frames()[-1].time
        self.workbench.activate(action)
        self.workbench.wait(lambda: self.frames()[-1].time != before, "the step")
        return self.frames()[-1].time - before

    def check_speed_and_steps(self):
        self.workbench.activate("slower")
        self.wait_speed(0.5)
        self.wait_badge("0.5× speed")
        self.workbench.activate("pause")
        self.wait_badge("Paused, standing still")
        self.assertEqual(self.step("step-interval"), 100 * MILLISECOND)
        self.assertGreater(self.step("step-frame"), 0)

    def check_showing_part_of_the_frame(self):
        self.workbench.activate("capture")
        self.workbench.wait_capture()
        self.workbench.select_event(2)
        self.workbench.activate("follow-selection")
        self.wait_cells(RED, BLACK, BLACK, BLACK)
        self.workbench.select_event(3)
        self.wait_cells(BLACK, GREEN, BLACK, BLACK)
        self.workbench.activate("follow-selection")
        self.wait_cells(RED, BLACK, BLUE)

    def check_experiments(self):
        self.workbench.wait(lambda: self.desktop.focus(self.workbench.window_id), "the focus")
        self.workbench.activate("experiment-hide-program")
        self.wait_cells(BLACK, BLACK, BLACK)
        self.wait_badge(re.compile(r"^Hide a program \(\d+\) · Paused"))
        self.workbench.activate("end-experiments")
        self.wait_cells(RED, BLACK, BLUE)

        self.desktop.press("ctrl+v")
        self.wait_badge(re.compile("^1x1 scissor · Paused"))
        self.desktop.press("ctrl+f")
        events = self.workbench.panel("Events")
        self.workbench.wait(
            lambda: any(node.role in ("text box", "search box") and node.has("focused")
                        for node in events.walk()), "the filter to have the focus")
        self.desktop.press("ctrl+v", "ctrl+n")
        self.wait_badge(re.compile("^1x1 scissor · Null draws · Paused"))
        self.workbench.activate("end-experiments")
        self.wait_cells(RED, BLACK, BLUE)

    def check_programs_that_do_not_stand_still(self):
        self.mood.write_text("sleep")
        self.wait_badge("Paused, but creeping")
        self.mood.write_text("counting")
        self.wait_badge("Paused, but still moving")
        self.workbench.activate("suspend")
        self.wait_badge("Paused, suspended")

    def test_a_program_is_controlled_and_then_left_as_it_was(self):
        self.check_speed_and_steps()
        self.check_showing_part_of_the_frame()
        self.check_experiments()
        self.check_programs_that_do_not_stand_still()

        self.workbench.activate("experiment-null-draws")
        self.wait_cells(BLACK, BLACK, BLACK)
        self.workbench.activate("detach")
        self.wait_speed(1)
        self.wait_cells(RED, BLACK, BLUE)
        times = [frame.time for frame in self.frames()]
        self.assertEqual(times, sorted(times))


if __name__ == "__main__":
    unittest.main()
