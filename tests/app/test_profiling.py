"""The Profile mode, on a running program."""

import re
import unittest

import support
from support import ui


class ProfilingTest(ui.TestCase):
    def test_a_frame_is_profiled_and_the_program_diagnosed(self):
        workbench = self.start("--", support.DEMO, "--offscreen", "--size", "96x54")
        workbench.wait_state("mode", "dashboard")
        workbench.activate("profile-frame")
        workbench.wait_capture()
        workbench.wait_state("mode", "profile")

        costs = workbench.panel("Costs")
        workbench.find(re.compile(r"^Frame \d+: [\d.]+ ms$"), "label", costs)
        workbench.find(re.compile("Whole passes: .* by fenced wall time"), "label", costs)
        self.desktop.click(workbench.find("Cost of Each Event", within=costs).point(0.5, 0.5))
        workbench.wait(lambda: 50 < workbench.state("select-event") < 200, "the event under it")

        workbench.activate("diagnose")
        diagnosis = workbench.panel("Diagnosis")
        workbench.find("Null draws", "label", diagnosis)
        workbench.activate("stop")
        workbench.find("What to Try Next", "label", diagnosis)
        self.assertFalse(workbench.enabled("finish-diagnosis"))


if __name__ == "__main__":
    unittest.main()
