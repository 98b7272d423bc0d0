"""A real adb server and real adbd, for a test that has called support.network.enter()."""

import contextlib
import os
import pathlib
import shutil
import socket
import struct
import subprocess
import tempfile
import threading
import unittest

import support
from support import network, wait_for
from support.desktop import stop

ADBD = support.BUILD / "adbd"
LAYER = support.BUILD / "remote/agent/android/libdrawscope-layer.so"
LOADER = support.PROGRAMS / "android/libandroid-loader.so"
SCRIPTS = support.SOURCE / "tests/programs/android"
SERVER_PORT = 5037
SETTINGS = ("enable_gpu_debug_layers", "gpu_debug_app", "gpu_debug_layers_gles")


def send(request):
    """Makes a request of the server, and returns the socket."""
    network.require()
    server = socket.create_connection(("127.0.0.1", SERVER_PORT))
    server.sendall(f"{len(request):04x}{request}".encode())
    return server


def ask(request):
    with send(request) as server, server.makefile() as answer:
        return answer.read()[8:]


def states():
    return dict(line.split("\t") for line in ask("host:devices").splitlines())


def isolate(folder):
    """Points what this script starts at a server in its own network, which sees no USB device."""
    network.require()
    for name in list(os.environ):
        if name.startswith(("ADB_", "ANDROID_")):
            del os.environ[name]
    os.environ.update(ADB_EMU="0", ADB_MDNS="0", ADB_USB="0", HOME=str(folder), TMPDIR=str(folder),
                      ANDROID_USER_HOME=str(folder))
    if os.path.isdir("/dev/bus/usb"):
        network.cover("/dev/bus/usb", tempfile.mkdtemp(dir=folder))


class Device(contextlib.ExitStack):
    """An adbd on this system, whose /data is `self.data`. With `sdk`, it passes for Android."""

    def __init__(self, folder, port, sdk=None):
        super().__init__()
        self.folder, self.port = pathlib.Path(folder) / str(port), port
        self.serial = f"127.0.0.1:{port}"
        self.address = f"adb://{self.serial}"
        self.data = self.folder / "data"
        for name in ("root", "bin", "data/home", "data/local/tmp", "data/settings", "data/ignored",
                     "data/lib", "data/log", "data/app/com.example.release",
                     "data/data/com.example.game"):
            (self.folder / name).mkdir(parents=True)
        if sdk:
            (self.data / "sdk").write_text(f"{sdk}\n")
            for name in "am dumpsys getprop logcat pm run-as settings".split():
                (self.folder / "bin" / name).symlink_to(SCRIPTS / "commands.sh")
        self.env = {"PATH": f"{self.folder}/bin:/usr/bin:/bin:/usr/sbin:/sbin",
                    "DRAWSCOPE_RUNTIME_DIR": str(self.data / "agents"),
                    "ANDROID_APP": str(support.DEMO), "ANDROID_LOADER": str(LOADER),
                    "XDG_CACHE_HOME": str(self.data / "home"), "ADBD_PORT": str(port),
                    **support.SANITIZER_ENV}
        self.callback(self.unplug)
        self.plug()

    def plug(self):
        network.require()
        if not (ADBD / "complete").exists():
            raise AssertionError(f"adbd is missing: run tests/support/fetch-adbd.sh {ADBD}")
        libraries = next(ADBD.glob("usr/lib/*/android"))
        with (self.folder / "adbd.log").open("a") as log:
            self.adbd = subprocess.Popen(
                ["unshare", "--mount", SCRIPTS / "device.sh", self.folder,
                 support.PROGRAMS / "android/no-vsock", "env", f"LD_LIBRARY_PATH={libraries}",
                 ADBD / "usr/lib/android-sdk/platform-tools/adbd"],
                env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        network.wait_for_port(self.port, self.adbd)
        self.connect()

    def connect(self):
        ask(f"host:connect:{self.serial}")
        wait_for(lambda: states().get(self.serial) == "device", "the device")

    def disconnect(self):
        ask(f"host:disconnect:{self.serial}")
        wait_for(lambda: self.serial not in states(), "the device to go")

    def unplug(self):
        self.disconnect()
        stop(self.adbd)

    def run(self, script):
        """Runs a script through adbd, and returns what it printed."""
        with send(f"host:transport:{self.serial}") as server, server.makefile() as answer:
            assert server.recv(4, socket.MSG_WAITALL) == b"OKAY"
            server.sendall(f"{len(script.encode()) + 5:04x}exec:{script}".encode())
            return answer.read()[4:]

    def settings(self):
        found = {}
        for path in (self.data / "settings").iterdir():
            with contextlib.suppress(FileNotFoundError):  # It has just been deleted.
                found[path.name] = path.read_text().removesuffix("\n")
        return found

    def pid_of(self, package):
        return int(self.run(f"pidof {package}").strip() or 0)

    def start_by_hand(self, package, arguments):
        """Starts an app with the layer, as docs/android.md has a user do it. Returns its pid."""
        shutil.copy(LAYER, self.data / "data" / package)
        for name, value in zip(SETTINGS, ("1", package, LAYER.name)):
            self.run(f"settings put global {name} {value}")
        self.run(f"trap '' HUP; am start -n {package}/.Main --es arguments '{arguments}'")
        wait_for(lambda: "@drawscope-" in pathlib.Path("/proc/net/unix").read_text(), "the layer")
        return self.pid_of(package)

    def reset(self):
        self.run("am force-stop com.example.game")
        for folder in "settings", "ignored", "lib", "data/com.example.game":
            for path in (self.data / folder).iterdir():
                path.unlink()


class UnauthorizedDevice(contextlib.ExitStack):
    """Debian's adbd asks for no key. This answers as a phone does whose user has yet to agree."""

    def __init__(self, port):
        super().__init__()
        self.serial = f"127.0.0.1:{port}"
        listener = self.enter_context(socket.create_server(("127.0.0.1", port)))
        self.enter_context(send(f"host:connect:{self.serial}"))
        peer = self.enter_context(listener.accept()[0])
        thread = threading.Thread(target=self._challenge, args=[peer])
        thread.start()
        self.callback(thread.join)
        self.callback(wait_for, lambda: ask(f"host:disconnect:{self.serial}") and self.serial
                      not in states(), "the device to go")
        wait_for(lambda: states().get(self.serial) == "unauthorized", "the device")

    @staticmethod
    def _challenge(peer):
        auth, token, public_key = int.from_bytes(b"AUTH", "little"), 1, 3
        while len(header := peer.recv(24, socket.MSG_WAITALL)) == 24:
            command, kind, _, size, _, _ = struct.unpack("<6I", header)
            peer.recv(size, socket.MSG_WAITALL)
            if (command, kind) == (auth, public_key):
                return
            peer.sendall(struct.pack("<6I", auth, token, 0, 20, 0, auth ^ 0xffffffff) + bytes(20))


def start_server():
    """For setUpModule(). Returns a folder that lasts as long as the module's tests."""
    folder = pathlib.Path(unittest.enterModuleContext(
        tempfile.TemporaryDirectory(prefix="drawscope-test-")))
    isolate(folder)
    os.environ.update(XDG_DATA_HOME=str(folder / "data"), XDG_DATA_DIRS="/usr/share",
                      DRAWSCOPE_RUNTIME_DIR=str(folder / "agents"))
    install_layer(folder / "data")
    server = subprocess.Popen(["adb", "server", "nodaemon"], stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL)
    unittest.addModuleCleanup(stop, server)
    network.wait_for_port(SERVER_PORT, server)
    return folder


def install_layer(data_home):
    """The layer that was built for this system passes for the one for the device's ABI."""
    folder = data_home / "drawscope/android/arm64-v8a"
    folder.mkdir(parents=True)
    (folder / LAYER.name).symlink_to(LAYER)
