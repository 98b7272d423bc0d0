"""Unusual images and partial captures, in the real window."""

import re
import unittest

import support
from support import ui

CASES = support.PROGRAMS / "gl-cases"
SCENE = support.BUILD / "tests/views/inspected-scene"


class ImageViewerTest(ui.TestCase):
    def record(self, program, case, *options):
        path = self.folder / f"{case}.drawscope"
        support.cli("record", "-o", path, "--frame", 2, *options, "--", program, case,
                    env={**self.desktop.env, "DRAWSCOPE_RUNTIME_DIR": str(self.folder)})
        return path

    def view(self, session):
        self.desktop.hover((0, 0))
        self.workbench = self.open(session)
        self.find_viewer()

    def find_viewer(self):
        self.viewer = self.workbench.panel("Image")
        self.canvas = self.workbench.find("Image Canvas", within=self.viewer)

    def expect(self, pattern, within=None):
        self.workbench.find(re.compile(pattern), "label", within or self.viewer)

    def test_a_sample_is_chosen_and_overlays_count_each_odd_value(self):
        self.view(self.record(CASES, "multisample_texture"))
        self.workbench.select_event(4)
        self.desktop.click(self.workbench.find("Sample", within=self.viewer).point())
        self.workbench.settle()
        self.desktop.press("Down", "Down", "Return")
        self.workbench.settle()
        self.desktop.click(self.canvas.point(), button=2)
        self.expect("#00FF00FF")
        self.desktop.press("Escape", "1")
        self.expect("^100%$")

        self.workbench.activate("open-file", self.record(SCENE, "odd_values"))
        self.workbench.find("odd_values.drawscope", "label")
        self.workbench.wait_state("select-event", 6)
        self.find_viewer()
        self.expect("^[2-9]00%$")  # fitted again
        self.desktop.click(self.canvas.point(), button=2)
        self.desktop.press("o", "o", "o")
        self.expect(r"NaN: 256 pixels.*\+Inf: 256 pixels.*−Inf: 256 pixels")

    def test_a_range_opens_inside_it_and_explains_the_rest(self):
        self.view(self.record(CASES, "texture_kinds", "--events", "2-4"))
        self.workbench.wait_state("select-event", 4)
        self.workbench.select_event(7)
        self.expect("outside the range")
        self.workbench.show_panel("buffer")
        self.expect("outside the range", self.workbench.panel("Buffer"))

    def test_drawing_to_a_window_does_not_count_as_reading_it(self):
        session = self.record(CASES, "texture_kinds")
        window, = (resource for resource in support.query("resources", session)
                   if resource["kind"] == "window")
        present = support.query("events", session)[-1]
        self.assertEqual([use["event"] for use in window["uses"] if use["read"]],
                         [present["event"]])


if __name__ == "__main__":
    unittest.main()
