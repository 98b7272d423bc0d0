"""Moving panels about the dock, and finding them there again."""

import unittest

from support import ui


class LayoutTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.session = cls.record_demo()

    def area_of(self, workbench, title):
        workbench.settle()
        x, y = workbench.panel(title).point()
        width, height = self.size
        if not width / 4 < x < width * 3 / 4:
            return "start" if x < width / 2 else "end"
        return "bottom" if y > height * 3 / 4 else "center"

    def drag_tab(self, workbench, title, onto):
        workbench.drag(workbench.find(title, "tab").point(),
                       workbench.panel(onto).point(0.2, 0.8))

    def test_dragged_panels_are_restored_and_reset(self):
        workbench = self.open(self.session)
        self.drag_tab(workbench, "Console", onto="Image")
        self.assertEqual(self.area_of(workbench, "Console"), "center")
        self.assertTrue(workbench.find("Copy Lines", "button").has("sensitive"))
        self.drag_tab(workbench, "Shader", onto="Events")
        self.assertEqual(self.area_of(workbench, "Shader"), "start")
        workbench.activate("panel-captures")
        workbench.wait_state("panel-captures", False)
        workbench.settle()
        boxes = {title: workbench.panel(title).box for title in ("Console", "Shader")}
        self.desktop.press("ctrl+q")
        workbench.wait_exit()

        workbench = self.open(self.session)
        workbench.settle()
        self.assertEqual({title: workbench.panel(title).box for title in boxes}, boxes)
        self.assertFalse(workbench.state("panel-captures"))

        workbench.activate("reset-layout")
        workbench.wait_state("panel-captures", True)
        workbench.show_panel("console")
        self.assertEqual(self.area_of(workbench, "Console"), "bottom")

    def test_each_mode_keeps_its_own_layout(self):
        workbench = self.open(self.session)
        workbench.activate("move-panel", ("console", "end"))
        self.assertEqual(self.area_of(workbench, "Console"), "end")
        workbench.activate("mode", "dashboard")
        self.assertEqual(self.area_of(workbench, "Console"), "bottom")
        self.assertFalse(workbench.state("panel-image"))
        workbench.activate("mode", "frame")
        self.assertEqual(self.area_of(workbench, "Console"), "end")

    def test_a_layout_from_another_version_still_loads(self):
        ui.write_settings(
            self.folder, "layouts={'dashboard': <3>, 'frame': "
            "<([('end', true, 320, [('gone', -7, ['gone', 'console', 'console', 'scrubber'])]), "
            "('attic', true, 1, [('', 1, ['image'])])], ['counters'])>}")
        workbench = self.open(self.session)
        workbench.show_panel("console")
        self.assertEqual(self.area_of(workbench, "Console"), "end")
        self.assertTrue(workbench.state("panel-image"))
        self.assertFalse(workbench.state("panel-counters"))
        workbench.activate("mode", "dashboard")
        workbench.wait_state("panel-counters", True)

    def test_the_window_fits_a_small_screen(self):
        workbench = self.open(self.session)
        workbench.settle()
        self.assertEqual(workbench.windows()[0].box[2:], self.size)


if __name__ == "__main__":
    unittest.main()
