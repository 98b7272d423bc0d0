"""The Review mode: writing notes, going back to their places, and sharing a session."""

import re
import shutil
import unittest

from support import cli, query, ui

AWKWARD = "<b>bold</b> &amp; \"quoted\" it's _x_ %s Ωμέγα עברית"


class ReviewTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.original = cls.record_demo(frames="2,3", size="160x90")
        cls.draw = next(event["event"] for event in query("events", cls.original)
                        if event["kind"] == "draw" and "columns" in str(event))

    def setUp(self):
        super().setUp()
        self.session = shutil.copy(self.original, self.folder / "mine.drawscope")
        self.other = shutil.copy(self.original, self.folder / "theirs.drawscope")
        self.desktop.hover((0, 0))

    def begin(self, *arguments):
        self.workbench = self.start(*arguments)
        self.workbench.wait_capture()
        self.workbench.activate("mode", "review")
        self.panel = self.workbench.panel("Notes")

    def expect(self, text, within=None):
        return self.workbench.find(text, "label", within or self.panel)

    def press(self, name):
        self.workbench.find(name, "button", self.panel).activate()

    def write(self, text, verb="Add Note"):
        self.workbench.find("Text of the Note", within=self.panel).text = text
        button = self.workbench.find(verb, "button", self.panel)
        self.workbench.wait(lambda: button.has("sensitive"))
        button.activate()

    def wait_notes(self, count, session=None):
        return self.workbench.wait(lambda: len(notes := query("note", "list", session or
                                                              self.session)) == count and notes)

    def look_at(self, canvas):
        x, y, width, height = canvas.box
        return self.desktop.grab().crop((x + 4, y + 4, x + width - 4, y + height - 4)).tobytes()

    def test_a_click_restores_what_the_author_saw(self):
        self.begin(self.session)
        image = self.workbench.panel("Image")
        canvas = self.workbench.find("Image Canvas", within=image)
        self.workbench.select_event(self.draw)
        self.workbench.settle()
        self.desktop.click(canvas.point(0.4, 0.6))
        self.expect(re.compile(f"^Pixel .* at event {self.draw}$"))
        self.desktop.press("1", "plus", "plus", "plus", "plus", "plus", "plus", "y", "shift+g")
        self.expect("800%", image)
        self.desktop.hover((0, 0))
        self.write(AWKWARD)
        self.expect(AWKWARD)
        self.assertEqual(self.wait_notes(1)[0]["text"], AWKWARD)
        self.workbench.screenshot()
        seen = self.look_at(canvas)

        self.desktop.press("0", "y")
        self.workbench.activate("select-capture", 1)
        self.workbench.wait_state("select-capture", 1)
        self.workbench.show_panel("shader")
        self.workbench.settle()
        self.desktop.click(self.expect(AWKWARD).point())
        self.workbench.wait_state("select-event", self.draw)
        self.assertEqual(self.workbench.state("select-capture"), 2)
        self.expect("800%", image)
        self.workbench.wait(lambda: self.look_at(canvas) == seen, "the author's view")

        self.press("Reply")
        self.write("an answer", "Send Reply")
        self.expect("an answer")
        self.press("Resolve")
        self.expect(re.compile("^No note matches"))
        self.assertEqual([(note["place"], note["resolved"]) for note in self.wait_notes(2)],
                         [("pixel", True)] * 2)

        cli("note", "add", self.session, "--author", "A", "--text", "from another program")
        self.expect("from another program")

    def test_a_reference_opens_a_copy_that_can_be_shared(self):
        place = ["--capture", 1, "--event", self.draw, "--constant", "u_material.gloss"]
        cli("note", "add", self.other, *place, "--author", AWKWARD, "--text", "theirs")
        reference = query("link", self.other, *place)["reference"]
        self.workbench = self.start(self.session, reference)
        self.workbench.wait_state("mode", "review")
        self.panel = self.workbench.panel("Notes")
        self.workbench.wait_title("mine.drawscope – Drawscope")
        self.workbench.wait_state("select-event", self.draw)
        self.assertEqual(self.workbench.state("select-capture"), 1)
        self.expect(f"Constant u_material.gloss at event {self.draw}")

        self.workbench.activate("merge")
        self.workbench.choose_file("Merge Session", self.other)
        self.expect(AWKWARD)
        self.workbench.find("Has a note", within=self.workbench.panel("Constants"))

        self.session.unlink()
        self.write("kept")
        self.expect(re.compile("^Not saved.*deleted"))
        self.press("Continue in a Copy…")
        self.workbench.choose_file("Save Session", copy := self.folder / "copy.drawscope")
        self.workbench.wait_title("copy.drawscope – Drawscope")
        self.press("Add Note")
        self.assertEqual([(note["text"], note["constant"]) for note in self.wait_notes(2, copy)],
                         [("theirs", "u_material.gloss"), ("kept", "u_material.gloss")])

        self.workbench.activate("report")
        self.workbench.choose_file("Export Report", page := self.folder / "page.html")
        self.workbench.wait(lambda: page.exists() and "kept" in page.read_text(), "the report")
        self.assertEqual(query("check", copy)["faults"], [])


if __name__ == "__main__":
    unittest.main()
