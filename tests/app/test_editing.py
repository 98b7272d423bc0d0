"""Editing a running program from the window."""

import re
import unittest

import support
from support import ui

RED, GREEN, BLUE, WHITE, BLACK = ([1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 1], [0, 0, 0])


class EditingTest(ui.TestCase):
    def cells(self, capture):
        """The cells that the program paints red, green and blue, once a capture is on view."""
        self.workbench.wait_state("select-capture", capture)
        session, = self.folder.glob("data/drawscope/recordings/*/*.drawscope")
        self.workbench.wait(lambda: sum(item["complete"] for item in
                                        support.query("info", session)["captures"]) >= capture)
        return [support.query("pixel", session, "--capture", capture, "--event", "last",
                              "--at", f"{16 * cell + 8},8")["value"][:3] for cell in range(3)]

    def test_every_kind_of_edit_is_applied_and_reverted(self):
        lifeline = self.folder / "lifeline"
        lifeline.touch()
        self.addCleanup(lifeline.unlink)
        workbench = self.workbench = self.start("--", support.PROGRAMS / "gl-cases", "loop",
                                                "--argument", lifeline)
        workbench.wait_state("mode", "dashboard")
        workbench.activate("capture")
        workbench.wait_capture()
        workbench.select_event(3)

        workbench.activate("edit-shader")
        panel = workbench.panel("Shader")
        view = workbench.find("Shader source", within=panel)
        source = workbench.wait(lambda: view.text, "the source")
        view.text = source.replace("= tint", "= tint.bgra")
        workbench.activate("apply-shader")
        self.assertEqual(self.cells(3), [BLUE, GREEN, RED])
        workbench.wait_state("select-event", 3)
        workbench.find("The program is running an edit of this shader", "label", panel)
        workbench.activate("show-before")
        self.assertEqual(self.cells(2), [RED, GREEN, BLUE])

        workbench.wait(lambda: view.text == source, "the source from before")
        view.text = source.replace("= tint", "= tint\n+ nonsense")
        workbench.activate("apply-shader")
        line = source[:source.index("= tint")].count("\n") + 2
        workbench.find(re.compile(f"^Line {line}: .*nonsense"), "label", panel)
        workbench.activate("discard-shader")
        workbench.wait(lambda: view.text == source, "the draft to go")

        workbench.activate("override-constant", "tint")
        dialog = workbench.window("Override a Constant")
        value = workbench.find(re.compile("^Value"), "text box", dialog)
        value.text = "1, 1"
        workbench.find("vec4 takes 4 numbers", "label", dialog)
        value.text = "1, 1, 1, 1"
        workbench.dismiss(dialog, "Apply")
        self.assertEqual(self.cells(5), [BLUE, WHITE, RED])

        workbench.select_event(4)
        workbench.activate("hide-draw")
        self.assertEqual(self.cells(7), [BLUE, WHITE, BLACK])

        workbench.select_event(2)
        workbench.activate("override-state")
        dialog = workbench.window("Override State")
        workbench.find("Depth Test", "switch", dialog).activate()
        workbench.wait(lambda: workbench.find("Apply", "button", dialog).has("sensitive"))
        workbench.dismiss(dialog, "Apply")
        workbench.wait_state("select-capture", 9)

        workbench.show_panel("edits")
        edits = workbench.panel("Edits")
        for text in ("Fragment shader edited", "tint = 1, 1, 1, 1", "Draw hidden",
                     "depth_test = on"):
            workbench.find(text, "label", edits)
        workbench.find("Revert", "button", edits).activate()
        self.assertEqual(self.cells(10), [RED, WHITE, BLACK])
        workbench.activate("revert-edits")
        self.assertEqual(self.cells(11), [RED, GREEN, BLUE])


if __name__ == "__main__":
    unittest.main()
