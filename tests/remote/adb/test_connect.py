"""Connecting from the window: at start-up, and through the dialog by ADB, TCP and SSH."""

import os
import re
import subprocess
import unittest

import support
from support import adb, network, ui
from support.desktop import stop

GAME = "com.example.game"
ARGUMENTS = "--offscreen --size 32x32"
TOKEN = "open-sesame"


def setUpModule():
    global folder
    folder = adb.start_server()


class ConnectTest(ui.TestCase):
    def open_dialog(self):
        self.workbench.activate("connect")
        self.dialog = self.workbench.window("Connect to a Program")

    def see(self, text, role="label"):
        return self.workbench.find(text, role, self.dialog)

    def click(self, text, times=1):
        self.see(text)
        self.workbench.settle()
        self.desktop.xdotool("mousemove", "--window", self.desktop.focused_window(),
                             *self.see(text).point(), "click", "--repeat", times, "--delay", 20, 1)

    def enter(self, text):
        self.workbench.settle()
        self.desktop.type(text)
        self.desktop.press("Return")

    def choose(self, button):
        self.workbench.wait(lambda: self.see(button, "button").has("sensitive"), button)
        self.workbench.dismiss(self.dialog, button)

    def discard(self):
        self.workbench.dismiss(self.workbench.window("Save the Recording?"), "Discard")

    def wait_for_status(self, text):
        self.workbench.find(text, "button", self.status_bar)

    def start_workbench(self):
        self.workbench = self.start()
        self.status_bar = self.workbench.find(
            re.compile("^(Not connected|Waiting for|Recording)"), "button").parent

    def test_an_android_device(self):
        phone = self.enterContext(adb.Device(folder, 6001, sdk=34))
        self.addCleanup(phone.reset)
        adb.install_layer(self.folder / "data")
        pid = phone.start_by_hand(GAME, ARGUMENTS)
        recording = f"Recording {GAME} on {phone.serial}"
        self.start_workbench()
        self.wait_for_status(recording)
        self.workbench.wait_state("mode", "dashboard")

        self.open_dialog()
        self.see(re.compile(f"^Process {pid} · OpenGL ES 3.* · Already being recorded"))
        self.assertEqual(self.see("Debuggable Apps", "list").texts(), [GAME])
        with adb.UnauthorizedDevice(6002) as other:
            self.click(other.serial)
            self.see(re.compile("Allow USB debugging"))
        self.see(re.compile(f"^Process {pid} "))
        self.assertIsNone(self.dialog.lookup(other.serial))

        # The same program goes on in the same session, so nothing asks about saving it.
        self.see("Detach", "button").activate()
        self.wait_for_status("Not connected")
        self.choose("Connect")
        self.wait_for_status(recording)

        self.open_dialog()
        self.see(re.compile("Already being recorded"))
        self.choose("Launch…")
        self.dialog = self.workbench.window(f"Launch on {phone.serial}")
        options = self.see(re.compile("^Options for am start"), "text box")
        options.text = f"--es arguments '{ARGUMENTS}'"
        self.see("Launch", "button").activate()
        self.discard()
        self.workbench.wait(lambda: phone.pid_of(GAME) not in (0, pid), "the app to start again")
        self.wait_for_status(recording)

    def test_hosts(self):
        program = subprocess.Popen(
            [support.CLI, "run", "--", support.DEMO, *ARGUMENTS.split()],
            env={**os.environ, "DRAWSCOPE_TOKEN": TOKEN})
        self.addCleanup(stop, program)
        self.start_workbench()
        network.wait_for_port(7876, program)
        self.wait_for_status("Not connected")

        self.desktop.press("ctrl+i")
        self.dialog = self.workbench.window("Connect to a Program")
        self.see("No Program Has the Agent")
        self.click("Host with a Token")
        self.see("Connect with a Token")
        self.enter("localhost")
        self.enter("guess")
        self.see(re.compile("refused|wrong", re.I))
        self.desktop.press("ctrl+a")
        self.enter(TOKEN)
        self.see(re.compile(f"^Process {program.pid} · OpenGL ES"))
        self.choose("Connect")
        self.wait_for_status("Recording drawscope-demo on localhost")

        settings = self.folder / "config/glib-2.0/settings/keyfile"
        self.workbench.wait(lambda: "tcp://localhost" in settings.read_text(), "the settings")
        self.assertNotIn(TOKEN, settings.read_text())


if __name__ == "__main__":
    network.enter()
    unittest.main()
