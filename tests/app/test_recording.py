"""Launching and attaching from the window, capturing, and never losing a recording."""

import os
import re
import resource
import subprocess
import unittest

import support
from support import desktop, ui

SMALL_DEMO = [support.DEMO, "--offscreen", "--size", "160x90"]


class RecordingTest(ui.TestCase):
    def recordings(self):
        return list(self.folder.glob("data/drawscope/recordings/*/*.drawscope"))

    def answer(self, workbench, button):
        workbench.dismiss(workbench.window("Save the Recording?"), button)

    def script(self, text):
        path = self.folder / "program.sh"
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def test_the_demo_reaches_a_capture_and_is_saved_on_quitting(self):
        workbench = self.start("--demo")
        self.assertEqual(workbench.wait_capture(), 1)
        workbench.wait_state("mode", "frame")

        workbench.activate("app.quit")
        self.answer(workbench, "Cancel")
        self.assertTrue(workbench.enabled("stop"))

        saved = self.folder / "saved.drawscope"
        workbench.activate("app.quit")
        workbench.find("Save As…", "button",
                       workbench.window("Save the Recording?")).activate()
        workbench.choose_file("Save Session", saved)
        workbench.wait_exit()
        self.assertEqual([capture["complete"] for capture in
                          support.query("info", saved)["captures"]], [True])
        self.assertEqual(self.recordings(), [])

    def test_launch_dialog_capture_and_save(self):
        program = self.script('echo "$GREETING from $PWD: $1"; shift; exec "$@"')
        (self.folder / "work").mkdir()
        workbench = self.start()
        self.desktop.press("ctrl+l")
        dialog = workbench.window("Launch a Program")
        fields = {"Program": program, "Working Folder": self.folder / "work",
                  "Arguments": " ".join(["'a <b> $HOME'", *map(str, SMALL_DEMO)]),
                  "Environment (NAME=value …)": "oops"}
        for name, text in fields.items():
            environment = workbench.find(name, "text box", dialog)
            environment.text = str(text)
        workbench.find("Launch", "button", dialog).activate()
        workbench.find(re.compile("“oops” is not of the form"), "label", dialog)
        environment.text = ("DRAWSCOPE_TOKEN=hush1 GREETING='good day' db_password=hush2 N=1 "
                            "API_KEY=hush3 PROXY=http://me:hush4@host XAUTHORITY_TOO=x")
        workbench.dismiss(dialog, "Launch")

        workbench.wait_state("mode", "dashboard")
        workbench.find(f"good day from {self.folder}/work: a <b> $HOME", "label",
                       workbench.panel("Console"))
        self.desktop.press("F12")
        self.assertEqual(workbench.wait_capture(), 1)
        workbench.activate("stop")
        workbench.wait(lambda: not workbench.enabled("stop"), "the program to end")

        saved = self.folder / "saved.drawscope"
        self.desktop.press("ctrl+s")
        workbench.choose_file("Save Session", saved)
        workbench.wait_title("saved.drawscope – Drawscope")
        support.cli("check", saved)

        workbench.activate("launch")
        dialog = workbench.window("Launch a Program")
        self.assertEqual(workbench.find("Program", "text box", dialog).text, str(program))
        self.assertEqual(workbench.find(re.compile("^Environment"), "text box", dialog).text,
                         "'GREETING=good day' N=1 XAUTHORITY_TOO=x")
        workbench.dismiss(dialog)
        workbench.activate("app.quit")
        workbench.wait_exit()
        self.assertNotIn("hush", (self.folder / "config/glib-2.0/settings/keyfile").read_text())

    def test_attach_capture_a_burst_and_detach(self):
        workbench = self.start()
        program = subprocess.Popen([support.CLI, "run", "--", *SMALL_DEMO], env=workbench.env)
        self.addCleanup(desktop.stop, program)
        workbench.activate("connect")
        dialog = workbench.window("Connect to a Program")
        workbench.find(re.compile(f"^Process {program.pid} · OpenGL ES"), "label", dialog)
        self.desktop.press("Return")
        workbench.wait_state("mode", "dashboard")

        options = workbench.find("Capture Options", "button")
        self.desktop.click(options.point())
        workbench.find("Consecutive frames", "spin button").set_value(2)
        workbench.find("Budget in megabytes", "spin button").set_value(1)
        self.desktop.click(options.point())
        workbench.find("Capture ×2", "label")
        workbench.activate("capture")
        self.assertEqual(workbench.wait_capture(), 1)
        workbench.wait_state("mode", "frame")
        workbench.find(re.compile("budget"), "label", workbench.find(role="alert"))
        workbench.find(re.compile("^Capture 2, frame"), within=workbench.panel("Captures"))

        workbench.activate("detach")
        workbench.find("Not connected", "label")
        workbench.activate("close-session")
        self.answer(workbench, "Discard")
        workbench.wait(lambda: not self.recordings(), "the recording to be deleted")
        self.assertIsNone(program.poll())

    def test_a_cancelled_capture_is_kept_and_marked(self):
        # With this delimiter, the demo's first frame lasts until it is cancelled.
        ui.write_settings(self.folder, "launch-delimiter='exit'")
        workbench = self.start()
        workbench.activate("launch")
        dialog = workbench.window("Launch a Program")
        workbench.find("Program", "text box", dialog).text = str(support.DEMO)
        workbench.find("Arguments", "text box", dialog).text = "--offscreen --size 32x32"
        workbench.find("Capture the First Frame", "switch", dialog).activate()
        workbench.dismiss(dialog, "Launch")
        workbench.find(re.compile(r"^\d+ events?, "), "label")
        workbench.find("Cancel Capture", "button").activate()
        workbench.wait_capture()
        workbench.find(re.compile("^This capture is incomplete: .*cancel"), "label")
        workbench.find("Incomplete", "label", workbench.panel("Captures"))
        self.assertTrue(workbench.enabled("capture"))

    def test_a_crash_is_named_and_the_recording_outlives_the_workbench(self):
        program = self.script(f"echo $$ > pid; exec {' '.join(map(str, SMALL_DEMO))}")
        workbench = self.start(program)
        workbench.activate("capture")
        workbench.wait_capture()
        os.kill(int((self.folder / "pid").read_text()), 6)
        workbench.find(re.compile("SIGABRT|Aborted"), "label")

        workbench.activate("demo")
        self.answer(workbench, "Cancel")
        workbench.process.kill()
        workbench.process.wait()
        workbench.expected_status = -9

        workbench = self.start()
        self.desktop.click(workbench.find("Recovered recording, not saved", "label").point())
        workbench.wait_capture()
        workbench.activate("app.quit")
        workbench.find("Discard", "button", workbench.window("Save the Recording?")).activate()
        workbench.wait_exit()
        self.assertEqual(self.recordings(), [])

    def test_a_failed_save_keeps_the_recording(self):
        launcher = self.script(f"trap '' XFSZ; exec {support.WORKBENCH} \"$@\"")
        workbench = self.start(*SMALL_DEMO, "--frames", 3, program=launcher)
        workbench.wait_state("mode", "dashboard")
        workbench.wait(lambda: not workbench.enabled("stop"), "the program to end")
        resource.prlimit(workbench.process.pid, resource.RLIMIT_FSIZE, (8192, 8192))

        workbench.activate("app.quit")
        workbench.find("Save As…", "button", workbench.window("Save the Recording?")).activate()
        workbench.choose_file("Save Session", self.folder / "saved.drawscope")
        workbench.dismiss(workbench.window("Cannot Save the Session"), "Close")
        workbench.activate("relaunch")
        self.answer(workbench, "Cancel")
        self.assertEqual(len(self.recordings()), 1)
        self.assertEqual(list(self.folder.glob("*saved*")), [])

    def test_a_missing_program_is_named(self):
        workbench = self.start("no-such-program", "--its-own-option")
        dialog = workbench.window("Cannot Launch the Program")
        workbench.find(re.compile("no-such-program"), "label", dialog)
        workbench.wait(lambda: not self.recordings(), "the recording to be deleted")

    def test_a_program_without_gl_is_explained_with_its_output(self):
        workbench = self.start(self.script("echo only words"))
        dialog = workbench.window("Nothing Was Recorded")
        workbench.find(re.compile("OpenGL"), "label", dialog)
        workbench.find("only words", "label", dialog)
        workbench.dismiss(dialog, "Close")
        workbench.find("Try the Demo", "button")

    def test_a_program_that_never_draws_can_be_stopped(self):
        workbench = self.start(self.script("echo $$ > pid; exec sleep 600"))
        pid = self.folder / "pid"
        workbench.wait(lambda: pid.exists() and pid.read_text(), "the program")
        workbench.find("Waiting for program.sh to draw", "label")
        workbench.activate("stop")
        workbench.wait(lambda: not support.is_alive(int(pid.read_text())), "the program to end")
        workbench.wait(lambda: not workbench.enabled("close-session"), "the start page")


if __name__ == "__main__":
    unittest.main()
