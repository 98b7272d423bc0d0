"""Full and read-only disks, and a killed save: the user is told, and nothing finished is lost."""

import re
import resource
import shutil
import signal
import unittest

import support
from support import cli, disk, query, ui

NO_SPACE = "No space left on device"


def notes(session):
    return [note["text"] for note in query("note", "list", session)]


class FullDiskTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.original = cls.record_demo(size="64x36")

    def mount(self, name):
        mounted = disk.Disk(self.folder / name, "48m")
        self.addCleanup(mounted.close)
        return mounted

    def record_with_a_note(self):
        """Starts a workbench whose program draws until `self.flag` is gone."""
        self.flag = self.folder / "keep-going"
        self.flag.touch()
        self.addCleanup(self.flag.unlink, missing_ok=True)
        workbench = self.start(support.PROGRAMS / "gl-cases", "loop", "--argument", self.flag)
        workbench.activate("capture")
        workbench.wait_capture()
        workbench.show_panel("notes")
        self.add_note(workbench, "before")
        return workbench

    def add_note(self, workbench, text):
        workbench.write_note(text)
        workbench.find(text, "label", workbench.panel("Notes"))

    def save(self, workbench, path):
        workbench.activate("save-as")
        workbench.choose_file("Save Session", path)

    def assert_whole(self, session, texts):
        cli("check", session)
        self.assertTrue(query("info", session)["captures"][0]["complete"])
        self.assertEqual(notes(session), texts)

    def test_a_recording_is_rescued_from_a_full_disk(self):
        recordings = self.mount("data/drawscope")
        workbench = self.record_with_a_note()
        recordings.fill()
        workbench.find(re.compile(f"{NO_SPACE}. The recording ends"), "label")
        workbench.wait(lambda: not workbench.enabled("stop"), "the program to end")

        self.save(workbench, recordings.path / "here.drawscope")
        dialog = workbench.window("Cannot Save the Session")
        workbench.find(re.compile(f"here.drawscope.*{NO_SPACE}"), "label", dialog)
        workbench.dismiss(dialog, "Close")
        self.assertEqual(recordings.names(), ["recordings"])

        self.save(workbench, saved := self.folder / "saved.drawscope")
        workbench.wait_title("saved.drawscope – Drawscope")
        self.add_note(workbench, "after")
        self.assert_whole(saved, ["before", "after"])

    def test_a_note_and_a_bookmark_say_that_they_are_not_saved(self):
        sessions = self.mount("sessions")
        session = shutil.copy(self.original, sessions.path / "a.drawscope")
        sessions.fill()
        workbench = self.open(session)
        events = workbench.panel("Events")
        workbench.settle()
        self.desktop.click(events.point())
        workbench.settle()
        self.desktop.press("ctrl+b")
        workbench.find(re.compile(f"^The bookmark is not saved.*{NO_SPACE}"), "label")

        workbench.show_panel("notes")
        panel = workbench.panel("Notes")
        workbench.write_note("kept")
        workbench.find(re.compile(f"^Not saved.*{NO_SPACE}"), "label", panel)
        self.assert_whole(session, [])
        sessions.make_room()
        workbench.find("Add Note", "button", panel).activate()
        workbench.find("kept", "label", panel)
        self.assert_whole(session, ["kept"])

    def test_a_recording_outlives_a_killed_save(self):
        workbench = self.record_with_a_note()
        self.flag.unlink()
        workbench.wait(lambda: not workbench.enabled("stop"), "the program to end")

        # The kernel kills it as its draft passes this size.
        resource.prlimit(workbench.process.pid, resource.RLIMIT_CORE, (0, 0))
        workbench.activate("save-as")
        workbench.window("Save Session")
        workbench.settle()
        self.desktop.press("ctrl+a")
        self.desktop.type(str(saved := self.folder / "saved.drawscope"))
        workbench.settle()
        resource.prlimit(workbench.process.pid, resource.RLIMIT_FSIZE, (65536, 65536))
        workbench.expected_status = -signal.SIGXFSZ
        self.desktop.press("Return")
        workbench.wait_exit()
        self.assertFalse(saved.exists())

        workbench = self.start()
        self.desktop.click(workbench.find("Recovered recording, not saved", "label").point())
        workbench.wait_capture()
        self.save(workbench, saved)
        workbench.wait_title("saved.drawscope – Drawscope")
        self.assert_whole(saved, ["before"])
        self.assertEqual(list(self.folder.glob(".drawscope*")), [])

    def test_a_failed_export_leaves_the_old_file_or_none(self):
        exports = self.mount("exports")
        (exports.path / "old").write_text("precious")
        exports.fill()
        for command in (["image", "--event", "last"], ["report"], ["export", "--format", "csv"],
                        ["extract", "--capture", 1, "--force"]):
            for name in "old", "new":
                with self.subTest(command=command[0], name=name):
                    result = cli(*command, self.original, "-o", exports.path / name, status=2)
                    self.assertIn(f"{name}”: {NO_SPACE}", result.stderr)
                    self.assertEqual(exports.names(), ["old"])
                    self.assertEqual((exports.path / "old").read_text(), "precious")

    def test_a_session_opens_from_a_read_only_disk(self):
        sessions = self.mount("только чтение")
        session = shutil.copy(self.original, sessions.path / "帧 1.drawscope")
        sessions.make_read_only()
        self.assert_whole(session, [])
        self.assertIn("Read-only file system",
                      cli("note", "add", session, "--text", "no", status=2).stderr)


if __name__ == "__main__":
    disk.enter()
    unittest.main()
