"""Connecting from the window: at start-up, and through the dialog by ADB, TCP and SSH."""

import os
import re
import subprocess
import unittest

import support
from support import adb, network, sshd, ui
from support.desktop import stop

GAME = "com.example.game"
ARGUMENTS = "--offscreen --size 32x32 --bottleneck present --load 4"
TOKEN = "open-sesame"


def setUpModule():
    global folder
    folder = adb.start_server()
    sshd.make_account(folder)


class ConnectTest(ui.TestCase):
    def open_dialog(self, key=None):
        if key:
            self.desktop.press(key)
        else:
            self.workbench.activate("connect")
        self.dialog = self.workbench.window("Connect to a Program")
        self.dialog_window = self.workbench.wait(self.desktop.focused_window, "the focus")

    def see(self, text, role="label"):
        return self.workbench.find(text, role, self.dialog)

    def click(self, text, times=1):
        self.desktop.xdotool("mousemove", "--window", self.dialog_window, *self.see(text).point(),
                             "click", "--repeat", times, "--delay", 20, 1)

    def enter(self, text):
        self.desktop.type(text)
        self.desktop.press("Return")

    def choose(self, button):
        self.workbench.wait(lambda: self.see(button, "button").has("sensitive"), button)
        self.workbench.dismiss(self.dialog, button)

    def discard(self):
        self.workbench.dismiss(self.workbench.window("Save the Recording?"), "Discard")

    def wait_for_status(self, text):
        self.workbench.find(text, "button", self.status_bar)

    def wait_for_restart(self, phone, old):
        return self.workbench.wait(lambda: (pid := phone.pid_of(GAME)) != old and pid, "a new pid")

    def start_workbench(self):
        ui.write_settings(self.folder)
        with (self.folder / "config/gtk-4.0/settings.ini").open("a") as settings:
            settings.write("gtk-double-click-time=60000\n")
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
            self.click("unauthorized")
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
        pid = self.wait_for_restart(phone, pid)
        self.wait_for_status(recording)

        # The launch before it is still ending, and has yet to restore the device.
        self.workbench.wait_state("mode", "dashboard")
        self.workbench.find("Save", "button")
        self.workbench.activate("relaunch")
        self.discard()
        self.wait_for_restart(phone, pid)
        self.wait_for_status(recording)

    def test_hosts(self):
        program = subprocess.Popen(
            [support.CLI, "run", "--", support.DEMO, *ARGUMENTS.split()],
            env={**os.environ, "DRAWSCOPE_TOKEN": TOKEN})
        self.addCleanup(stop, program)
        self.start_workbench()
        network.wait_for_port(7876, program)
        self.wait_for_status("Not connected")

        self.open_dialog("ctrl+i")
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

        key = sshd.make_key(folder / "host-key", "-t", "ed25519")
        self.addCleanup(sshd.Server(folder, 22, [
            f"HostKey {key}", "UsePAM yes", "PasswordAuthentication yes",
            f"SetEnv DRAWSCOPE_RUNTIME_DIR={folder}/agents"]).stop)
        self.workbench.find("Save", "button")
        self.open_dialog()
        self.see(re.compile("Already being recorded"))
        self.click("SSH")
        self.see("Connect over SSH")
        self.enter("127.0.0.1")
        question = self.workbench.window("Trust 127.0.0.1?")
        self.workbench.find(re.compile("SHA256:"), "label", question)
        self.workbench.dismiss(question, "Trust")
        question = self.workbench.window("Log In to 127.0.0.1")
        self.workbench.find(re.compile("Password"), "text box", question).text = sshd.PASSWORD
        self.workbench.dismiss(question, "Log In")
        self.see(re.compile("Already being recorded"))

        self.see("Detach", "button").activate()
        self.see(re.compile(f"^Process {program.pid} · OpenGL ES [0-9.]*$"))
        self.workbench.wait(lambda: self.desktop.focus(self.dialog_window), "the focus")
        self.click("drawscope-demo", times=2)
        self.discard()
        self.wait_for_status("Recording drawscope-demo on 127.0.0.1")

        remembered = "['ssh://127.0.0.1', 'tcp://localhost']"
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        self.workbench.wait(lambda: remembered in settings.read_text(), "the settings")
        self.assertNotRegex(settings.read_text(), f"{TOKEN}|{sshd.PASSWORD[:4]}")


if __name__ == "__main__":
    network.enter()
    unittest.main()
