"""Recording through a real adb server and a real adbd: on Linux, and with stand-ins for Android."""

import os
import pathlib
import re
import signal
import sqlite3
import subprocess
import unittest

import support
from support import adb, cli, network, query
from support.desktop import TIMEOUT, stop, wait_for

GAME = "com.example.game"
ARGUMENTS = "--offscreen --deterministic --size 96x64"
APP = [GAME, "--es", "arguments", ARGUMENTS]
OTHERS = {"gpu_debug_app": "com.example.other", "gpu_debug_layers_gles": "it's $(a) layer.so"}


def setUpModule():
    global folder, board, phone, local
    folder = adb.start_server()
    board = unittest.enterModuleContext(adb.Device(folder, 6001))
    phone = unittest.enterModuleContext(adb.Device(folder, 6002, sdk=34))
    local = folder / "local.drawscope"
    cli("record", "-o", local, "--frame", 2, "--frames", 2, "--", support.DEMO, *ARGUMENTS.split())


class TestCase(support.TestCase):
    def setUp(self):
        super().setUp()
        self.session = self.folder / "remote.drawscope"

    def record(self, device, *arguments, status=0):
        return cli("record", "--force", "-o", self.session, "--target", device.address, *arguments,
                   status=status)

    def start_recording(self, device, *arguments):
        host = subprocess.Popen([support.CLI, "record", "-o", self.session, "--target",
                                 device.address, *arguments], stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, text=True)
        self.addCleanup(host.stderr.close)
        self.addCleanup(stop, host)
        self.wait_for_frames(runs=1)
        return host

    def select(self, statement):
        try:
            database = sqlite3.connect(f"file:{self.session}?mode=ro", uri=True)
            try:
                return database.execute(statement).fetchall()
            finally:
                database.close()
        except sqlite3.OperationalError:  # It is still being made.
            return []

    def wait_for_frames(self, runs):
        wait_for(lambda: len(self.select("SELECT run FROM run WHERE frames > 0")) >= runs, "frames")

    def assert_same_as(self, other):
        def read(session):
            cli("image", session, "--event", "last", "-o", self.folder / "image.png")
            return ((self.folder / "image.png").read_bytes(),
                    [(row["call"], row["pixels_changed"]) for row in query("events", session)],
                    [row["call"] for row in query("calls", session)])
        for ours, theirs in zip(read(self.session), read(other)):
            self.assertEqual(ours, theirs)

    def refusal(self, target, **options):
        return cli("ps", target, status=2, **options).stderr


class DeviceTest(TestCase):
    def test_a_linux_device_gives_the_same_pixels(self):
        self.record(board, "--frame", 2, "--frames", 2, "--", support.DEMO, *ARGUMENTS.split())
        self.assert_same_as(local)
        self.assertEqual(self.select("SELECT target FROM run"), [(board.address,)])

    def test_a_linux_device_relays_the_arguments_output_and_status(self):
        word = "a 'b' \"c\" $d\\n"
        result = self.record(board, "--", "sh", "-c", 'printf "%s\\n" "$0"; exit 3', word, status=2)
        self.assertIn(word + "\n", result.stdout)
        self.assertIn("status 3", result.stderr)

    def test_several_devices_need_a_choice(self):
        self.assertRegex(self.refusal("adb://"), f"several.*{board.serial}, {phone.serial}")
        self.assertEqual(query("ps", "adb://", env={"ANDROID_SERIAL": board.serial}), [])

    def test_an_unauthorized_device_says_what_to_do(self):
        with adb.UnauthorizedDevice(6003) as device:
            self.assertIn("Allow USB debugging", self.refusal(f"adb://{device.serial}"))

    def test_an_old_android_is_refused_and_then_goes_offline(self):
        with adb.Device(folder, 6004, sdk=28) as device:
            self.assertIn("Android 10", self.refusal(device.address))
            stop(device.adbd)
            wait_for(lambda: adb.states().get(device.serial) == "offline", "it to be offline")
            self.assertIn("is offline", self.refusal(device.address))

    def test_a_server_is_started_unless_the_user_has_named_one(self):
        named = {"ADB_SERVER_SOCKET": "tcp:5038"}
        self.assertIn("Cannot reach the adb server", self.refusal("adb://", env=named))
        self.assertFalse(network.is_listening(5038))
        port = {"ANDROID_ADB_SERVER_PORT": "5038"}
        self.assertIn("not installed", self.refusal("adb://", env={**port, "PATH": "/dev/null"}))
        self.assertIn("no device", self.refusal("adb://", env=port))
        self.assertIn("no device", self.refusal("adb://", env=named))


class AndroidTest(TestCase):
    def setUp(self):
        super().setUp()
        self.addCleanup(phone.reset)
        for name, value in OTHERS.items():
            (phone.data / "settings" / name).write_text(value + "\n")

    def is_restored(self):
        return (phone.settings() == OTHERS and not os.listdir(phone.data / "local/tmp")
                and not os.listdir(phone.data / "data" / GAME))

    def test_an_app_gives_the_same_pixels_and_the_device_is_restored(self):
        self.record(phone, "--frame", 2, "--frames", 2, "--", *APP, "--es", "x", "'; $(y)")
        self.assert_same_as(local)
        self.assertEqual((phone.data / "started").read_text().splitlines(),
                         ["-n", f"{GAME}/.Main", *APP[1:], "--es", "x", "'; $(y)"])
        self.assertEqual(self.select("SELECT level, text FROM log WHERE source = 'logcat'"), [
            ("info", "Game: starting: with <b>markup</b>"), ("warning", "Game: low on memory")])
        self.assertTrue(self.is_restored())
        self.assertEqual(phone.pid_of(GAME), 0)

    def test_time_and_experiments_reach_the_app(self):
        # GLib reads the demo's clock, so here it passes for a library of the app's own.
        glib = re.search(r"/\S+/libglib-2.0.so.0", pathlib.Path("/proc/self/maps").read_text())[0]
        (phone.data / "lib/libglib-2.0.so.0").symlink_to(glib)
        options = ["--fixed-step", 500, "--experiment", "textures-2x2", "--frame", 3, "--frames", 3]
        arguments = ARGUMENTS.replace("--deterministic", "")
        self.record(phone, *options, "--", *APP[:-1], arguments)
        cli("record", "-o", self.folder / "local.drawscope", *options, "--", support.DEMO,
            *arguments.split())
        self.assert_same_as(self.folder / "local.drawscope")

    def test_the_device_restores_itself_when_the_host_dies(self):
        host = self.start_recording(phone, "--", *APP)
        self.assertEqual(phone.settings(), dict(zip(adb.SETTINGS, ("1", GAME, adb.LAYER.name))))
        self.assertTrue(query("ps", phone.address)[0]["busy"])
        self.assertEqual(phone.settings()["gpu_debug_app"], GAME, "another host must not undo it")
        host.kill()
        wait_for(self.is_restored, "the settings to be restored")

        wait_for(lambda: not query("ps", phone.address)[0]["busy"], "the app to be free")
        program, = query("ps", phone.address)
        self.assertEqual((program["name"], program["pid"]), (GAME, phone.pid_of(GAME)))
        self.record(phone, "--pid", program["pid"], "--frames", 2)
        self.assertEqual(self.select("SELECT count(*) FROM log WHERE source = 'logcat'"), [(2,)])
        self.assertEqual(phone.pid_of(GAME), program["pid"])

    def test_the_next_connection_restores_what_the_device_could_not(self):
        host = self.start_recording(phone, "--", *APP)
        os.kill(int((phone.data / "local/tmp/drawscope/owner").read_text()), signal.SIGKILL)
        host.kill()
        host.wait()
        (phone.data / "settings/gpu_debug_app").write_text("com.example.since\n")
        self.assertEqual(phone.settings()["enable_gpu_debug_layers"], "1")
        wait_for(lambda: cli("ps", phone.address) and not os.listdir(phone.data / "local/tmp"))
        self.assertEqual(phone.settings(), {**OTHERS, "gpu_debug_app": "com.example.since"})

    def test_a_pulled_cable_is_survived_and_a_crash_is_named(self):
        host = self.start_recording(phone, "--reconnect", "600", "--", *APP)
        phone.disconnect()
        wait_for(self.is_restored, "the settings to be restored")
        phone.connect()
        self.wait_for_frames(runs=2)

        pid = phone.pid_of(GAME)
        with (phone.data / "log" / str(pid)).open("a") as log:
            log.write(f"9999999999.000000 {pid} {pid} F libc    : Fatal signal 11 (SIGSEGV)\n")
        os.kill(pid, signal.SIGKILL)
        self.assertEqual(host.wait(TIMEOUT), 2)
        self.assertIn("crashed: Fatal signal 11", host.stderr.read())
        self.assertEqual(self.select("SELECT level FROM log WHERE source = 'logcat'"),
                         [("info",), ("warning",), ("error",)])

    def test_lists_the_debuggable_apps(self):
        self.assertEqual(query("ps", phone.address, "--apps"), [{"package": GAME}])
        self.assertIn("Android", cli("ps", board.address, "--apps", status=2).stderr)

    def test_a_setting_that_is_ignored_is_noticed(self):
        (phone.data / "ignored/gpu_debug_layers_gles").touch()
        self.assertIn("ignores the setting gpu_debug_layers_gles",
                      self.record(phone, "--", *APP, status=2).stderr)
        self.assertTrue(self.is_restored())

    def test_says_why_an_app_cannot_be_launched(self):
        for command, cause in [("com.example.release", "not debuggable"),
                               ("com.example.absent", "not installed"),
                               ("com.example.game;id", "not the name of an Android package"),
                               (f"{GAME}/.Absent", "does not exist")]:
            with self.subTest(command):
                self.assertIn(cause, self.record(phone, "--", command, status=2).stderr)
                self.assertTrue(self.is_restored())
        (phone.data / "data" / GAME / "abi").write_text("riscv64\n")
        self.assertRegex(self.record(phone, "--", GAME, status=2).stderr,
                         re.compile("no layer for riscv64.*NDK"))


if __name__ == "__main__":
    network.enter()
    unittest.main()
