"""The dashboard and its commands, on the demo."""

import re
import unittest

from support import DEMO, cli, query, ui


def wait_text(workbench, panel, pattern):
    return workbench.wait(lambda: next(filter(None, (
        re.search(pattern, text.replace("\xa0", " ")) for text in panel.texts())), None), pattern)


class SavedTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.session = cls.record_demo(frames="2,4")

    def open_dashboard(self):
        workbench = self.open(self.session)
        workbench.activate("mode", "dashboard")
        return workbench, workbench.panel("Counters")

    def test_commands_agree_with_the_samples(self):
        draws, = query("counters", self.session, "--counter", "draw_calls")["counters"]
        figures, = query("statistics", self.session, "--counter", "draw_calls")
        self.assertEqual((figures["max"], sum(figures["bins"])), (max(draws["values"]), 6))
        self.assertEqual(sum(size["draws"] for size in query("batches", self.session)),
                         sum(draws["values"]))
        self.assertEqual(query("hitches", self.session), [])
        found = query("catalogue", self.session, "--search", "INSIDE costly")
        self.assertIn("driver_time", [counter["id"] for counter in found])
        self.assertTrue(all(counter["costly"] for counter in found))

    def test_bad_options_name_their_cause(self):
        for cause, *arguments in [
                ("no counter", "statistics", self.session, "--counter", "nothing"),
                ("--to", "hitches", self.session, "--from", "2", "--to", "1"),
                ("no surface", "batches", self.session, "--surface", "99"),
                ("A trigger is", "record", "-o", self.folder / "a", "--trigger", "x=1", "true")]:
            self.assertIn(cause, cli(*arguments, status=2).stderr)

    def test_a_range_has_statistics_and_a_flag_opens_its_capture(self):
        workbench, counters = self.open_dashboard()
        chart = workbench.find("Draws", "image", counters)
        statistics = workbench.panel("Statistics")
        wait_text(workbench, statistics, "^On view")
        workbench.drag(chart.point(0.2), chart.point(0.7), steps=2)
        wait_text(workbench, statistics, "^Selected")
        self.desktop.press("Escape")
        wait_text(workbench, statistics, "^On view")

        image = workbench.screenshot(chart).convert("RGB")
        flag = next(x for x in range(image.width) if image.getpixel((x, 2)) == (0x1c, 0x71, 0xd8))
        self.desktop.click((chart.box[0] + flag + 3, chart.box[1] + 8))
        workbench.wait_state("select-capture", 1)
        workbench.wait_state("mode", "frame")

    def choose(self, workbench, counters, button, key):
        self.desktop.click(workbench.find(button, None, counters).point())
        workbench.settle()
        self.desktop.press(key)

    def test_graphs_are_edited_saved_and_brought_back(self):
        workbench, counters = self.open_dashboard()
        self.choose(workbench, counters, "Graph Options", "p")
        wait_text(workbench, counters, "Frame 100 %")
        self.choose(workbench, counters, "Graph Options", "e")
        dialog = workbench.window("Edit Graph")
        workbench.find("Label of CPU time", None, dialog).text = "<Game>"
        workbench.dismiss(dialog, "Apply")
        wait_text(workbench, counters, "<Game>")

        self.choose(workbench, counters, "Dashboard Options", "s")
        dialog = workbench.window("Save Graphs")
        workbench.find("Name", "text box", dialog).text = "Mine"
        workbench.dismiss(dialog, "Save")
        self.choose(workbench, counters, "Graph Options", "r")
        workbench.wait(lambda: not counters.lookup("Timing", "image"), "the graph to go")
        self.choose(workbench, counters, "Dashboard Options", "d")
        wait_text(workbench, counters, r"CPU [\d.]+ ms")
        self.desktop.click(workbench.find("Dashboard Options", None, counters).point())
        workbench.settle()
        self.desktop.press("Up", "Up", "Up", "Return")
        wait_text(workbench, counters, r"<Game> [\d.]+ %")


class LiveTest(ui.TestCase):
    def test_a_costly_counter_and_a_trigger_reach_the_program(self):
        workbench = self.start(DEMO, "--offscreen", "--size", "160x90")
        workbench.wait_state("mode", "dashboard")
        counters = workbench.panel("Counters")
        workbench.find("Add a Graph", "button", counters).activate()
        catalogue = workbench.panel("Catalogue")
        workbench.find("Search Counters", None, catalogue).text = "driver_time costly"
        workbench.wait(lambda: not catalogue.lookup("Frame time"), "the search")
        self.desktop.click(workbench.find("Driver time", "checkbox", catalogue).point())
        wait_text(workbench, counters, r"Driver time [\d.]+ ms")

        self.desktop.click(workbench.find("Triggers", "label", counters).point())
        workbench.find("New Trigger", None, counters)
        self.desktop.type("draw_calls>1")
        self.desktop.press("Return")
        self.assertEqual(workbench.wait_capture(), 1)


if __name__ == "__main__":
    unittest.main()
