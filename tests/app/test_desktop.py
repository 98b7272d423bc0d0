"""The workbench as a desktop application: its preferences, its help, and links to it."""

import re
import shlex
import unittest

from gi.repository import Gio

import support
from support import ui


class DesktopTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.session = cls.record_demo(size="64x36")

    def settings(self):
        return (self.folder / "config/glib-2.0/settings/keyfile").read_text()

    def command_for(self, link):
        """The arguments that the desktop file gives the workbench for a link."""
        path = support.BUILD / "data/org.drawscope.Drawscope.desktop"
        entry, said = self.folder / path.name, self.folder / "said"
        script = self.folder / "say"
        script.write_text(f'#!/bin/sh\necho "$@" >{shlex.quote(str(said))}\n')
        script.chmod(0o700)
        entry.write_text(path.read_text().replace("Exec=drawscope", f'Exec="{script}"'))
        handler = Gio.DesktopAppInfo.new_from_filename(str(entry))
        self.assertIn("x-scheme-handler/drawscope", handler.get_supported_types())
        handler.launch_uris([link], None)
        return support.wait_for(lambda: said.exists() and said.read_text()).split()

    def test_preferences_take_effect_and_help_is_there(self):
        ui.write_settings(self.folder, f"recent-sessions=[b'{self.session}']",
                          "launches={'local': <['./game', '', '', '']>}")
        workbench = self.start()
        workbench.find("demo.drawscope", "label")
        workbench.activate("app.preferences")
        dialog = workbench.window("Preferences")
        self.desktop.press("alt+l")
        workbench.wait(lambda: "search-devices=false" in self.settings(), "the setting")
        workbench.find("Your Name", "text box", dialog).text = "A name"
        workbench.wait(lambda: "note-author='A name'" in self.settings(), "the setting")
        workbench.find("Clear", "button", dialog).activate()
        workbench.wait(lambda: not workbench.root.lookup("demo.drawscope"), "the list to empty")
        workbench.wait(lambda: "./game" not in self.settings(), "the launch to be forgotten")
        workbench.activate("app.style", "dark")
        workbench.find("Dark", "label", dialog)
        workbench.wait(lambda: self.desktop.grab().convert("L").getpixel((20, 400)) < 80, "night")
        workbench.dismiss(dialog, "Close")

        workbench.activate("app.about")
        dialog = workbench.window("The Drawscope authors")
        workbench.find(support.cli("--version").stdout.split()[1], within=dialog)
        workbench.dismiss(dialog, "Close")

        self.desktop.press("ctrl+question")
        workbench.window("Stepping Through a Frame")
        workbench.settle()
        self.assertNotIn("min width", workbench.log.read_text())

    def test_a_link_from_the_desktop_opens_its_place(self):
        link = support.query("link", self.session, "--event", 40)["reference"]
        workbench = self.start(*self.command_for(link))
        workbench.wait_state("mode", "review")
        workbench.wait_state("select-event", 40)

        # A link whose file has gone must not lead into whatever is opened next.
        workbench.activate("close-session")
        workbench.wait_state("select-capture", 0)
        workbench.activate("follow-reference", link.replace("demo.drawscope", "gone.drawscope"))
        workbench.dismiss(workbench.window("Cannot Open the Session"), "Close")
        workbench.activate("open-file", self.session)
        workbench.wait_capture()
        workbench.wait(lambda: workbench.enabled("add-note"), "the notes")
        self.assertEqual(workbench.state("mode"), "frame")

        workbench.activate("export-counters", "csv")
        workbench.window("Export Counters")
        workbench.settle()
        self.desktop.press("ctrl+a")
        self.desktop.type(str(self.session))
        workbench.settle()
        self.desktop.press("Return")
        question = workbench.wait(lambda: workbench.windows()[2:], "the question")[0]
        workbench.find("Replace", "button", question).activate()
        workbench.find(re.compile("is the session itself"), "label",
                       workbench.window("Cannot Export the Counters"))
        support.cli("check", self.session)

    def test_a_malformed_link_starts_no_program(self):
        program = self.folder / "drawscope:run"
        program.write_text("#!/bin/sh\n")
        program.chmod(0o700)
        self.start(*self.command_for(program.name)).find("Cannot Follow the Reference", "label")


if __name__ == "__main__":
    unittest.main()
