"""A private desktop for UI tests: an X server, a window manager, and a bus with AT-SPI on it."""

import contextlib
import os
import pathlib
import subprocess
import tempfile

from gi.repository import Gio, GLib
from PIL import ImageGrab

from support import TIMEOUT, wait_for

REGISTRY = "org.a11y.atspi.Registry"

# No service directories, so nothing of the user's desktop is ever started.
BUS_CONFIG = """<busconfig>
  <type>session</type>
  <listen>unix:dir={folder}</listen>
  <limit name="max_replies_per_connection">100000</limit>
  <policy context="default">
    <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
  </policy>
</busconfig>"""


def stop(process):
    """Ends a child process and reaps it."""
    process.terminate()
    try:
        process.wait(30)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Desktop(contextlib.ExitStack):
    """Programs started with `env` appear on it. Close it when done."""

    def __init__(self, size=(1366, 768)):
        super().__init__()
        self.size = size
        self.env = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        try:
            self._start_all()
        except BaseException:
            self.close()
            raise

    def _start_all(self):
        folder = pathlib.Path(self.enter_context(tempfile.TemporaryDirectory(prefix="ds-desk-")))
        screen = "{}x{}x24".format(*self.size)
        self.server = self._start("Xvfb", "-displayfd", "1", "-screen", "0", screen,
                                  "-nolisten", "tcp", "-noreset")
        self.env["DISPLAY"] = ":" + self.server.stdout.readline().strip()

        (folder / "bus.conf").write_text(BUS_CONFIG.format(folder=folder))
        address = self._start("dbus-daemon", "--nofork", "--print-address",
                              f"--config-file={folder}/bus.conf").stdout.readline().strip()
        self.env.update(DBUS_SESSION_BUS_ADDRESS=address, AT_SPI_BUS_ADDRESS=address,
                        XDG_CACHE_HOME=os.environ.get("XDG_CACHE_HOME", str(folder)))
        self.bus = Gio.DBusConnection.new_for_address_sync(
            address, Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT
            | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION)

        self._start("/usr/libexec/at-spi2-registryd")
        self._start("openbox", "--sm-disable", "--startup", f"touch {folder}/managed")
        wait_for(lambda: self.ask_bus("NameHasOwner", REGISTRY), "the AT-SPI registry")
        wait_for((folder / "managed").exists, "the window manager")

    def _start(self, *command):
        process = self.enter_context(subprocess.Popen(
            command, env=self.env, text=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        self.callback(stop, process)
        return process

    def call(self, name, path, method, signature=None, *arguments):
        """Calls "interface.Method" and returns its results as a tuple."""
        interface, member = method.rsplit(".", 1)
        parameters = GLib.Variant(f"({signature})", arguments) if signature else None
        return self.bus.call_sync(name, path, interface, member, parameters, None,
                                  Gio.DBusCallFlags.NONE, TIMEOUT * 1000).unpack()

    def ask_bus(self, method, name):
        return self.call("org.freedesktop.DBus", "/", f"org.freedesktop.DBus.{method}", "s",
                         name)[0]

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.env, check=True, timeout=TIMEOUT)

    def _ask(self, *command):
        return subprocess.run([*map(str, command)], env=self.env, text=True, capture_output=True,
                              timeout=TIMEOUT).stdout

    def focused_window(self):
        """An X window's id, or None."""
        return int(self._ask("xdotool", "getactivewindow") or 0) or None

    def focus(self, window):
        """Asks for the focus, and says whether the window has it yet."""
        self._ask("xdotool", "windowactivate", window)
        return self.focused_window() == window

    def find_window(self, pid):
        """A tooltip has the program's name too, but the window manager gives it no state."""
        for window in self._ask("xdotool", "search", "--all", "--onlyvisible", "--pid", pid,
                                "--name", "Drawscope$").split():
            if "Normal" in self._ask("xprop", "-id", window, "WM_STATE"):
                return int(window)
        return None

    def bus_name(self, window):
        """The connection on which a GTK window offers its actions, or None."""
        answer = self._ask("xprop", "-id", window, "_GTK_UNIQUE_BUS_NAME").split('"')
        return answer[1] if len(answer) > 1 else None

    def press(self, *keys):
        """Presses keys as xdotool spells them, such as "ctrl+o"."""
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--", text)

    def hover(self, point):
        self.xdotool("mousemove", *point)

    def click(self, point, button=1):
        self.xdotool("mousemove", *point, "click", button)

    def grab(self):
        """The whole screen, as a PIL image."""
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])
