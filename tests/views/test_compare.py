"""The Compare mode, in the real window."""

import re
import unittest

from support import ui
from support.scripted import Draw, frame, record

LEFT, MIDDLE, RIGHT = Draw(x=-0.9), Draw(mesh=3, texture=1), Draw(shader=1, texture=2, x=0.6)


class CompareTest(ui.TestCase):
    def expect(self, pattern, within):
        return self.workbench.find(re.compile(pattern), "label", within)

    def check_events(self):
        lists, differences = self.workbench.panel("Both Lists"), self.differences
        self.expect("^2 same, 2 changed, 1 added$", lists)
        self.workbench.activate("first-difference")
        self.workbench.wait_state("select-event", 2)
        self.expect(r"This input differs: uniforms\.tint", differences)
        self.expect(r"^0\.5$", differences)

        self.workbench.activate("next-difference")
        self.expect(r"color\.b = 0\.5;", differences)
        self.workbench.activate("next-draw")
        self.expect("^Event 4 of B$", differences)
        self.assertFalse(self.workbench.enabled("inspect-a"))

        self.workbench.find("Float Tolerance", "text box", differences).text = "0.6"
        self.expect("^3 same, 1 changed, 1 added$", lists)

    def check_images(self):
        images = self.workbench.panel("Both Images")
        self.workbench.activate("last-event")
        self.expect("^[0-9]+ of 3840 pixels differ.*PSNR", images)
        self.workbench.settle()
        self.desktop.click(self.workbench.find("Image of B", within=images).point(0.52, 0.48))
        self.expect(r"A: 0, 1, 0\.1.*B: 0, 1, 0\.5", images)
        self.workbench.activate("pixel-difference")
        self.expect("^Event 3 is the first to make pixel", self.differences)

        self.workbench.activate("compare-view", "wipe")
        self.workbench.find("Wipe Position", within=images)
        self.workbench.find("Pixel Tolerance", within=images).set_value(255)
        self.expect("^No pixel differs beyond the tolerance", images)

    def test_two_captures_are_compared_and_then_two_sessions(self):
        session = record(self.folder / "new.drawscope", [
            frame(LEFT, MIDDLE), frame(LEFT._replace(tint=0.5), MIDDLE._replace(shader=2), RIGHT)])
        other = record(self.folder / "old.drawscope", [frame(*[LEFT] * 9)] * 3)
        self.workbench = self.open(session)
        self.workbench.activate("compare-captures", (1, 2))
        self.workbench.wait_state("mode", "compare")
        self.differences = self.workbench.panel("Differences")
        self.check_events()
        self.check_images()

        self.workbench.activate("compare-with-file", other)
        self.expect("removed", self.workbench.panel("Both Lists"))
        self.workbench.show_panel("compare-runs")
        runs = self.workbench.panel("Runs")
        self.desktop.click(self.expect("Draw calls", runs).point())
        self.expect("^A, median 9$", runs)

        self.workbench.activate("inspect-b")
        self.workbench.wait_state("mode", "frame")


if __name__ == "__main__":
    unittest.main()
