"""Drives the real workbench: its actions over D-Bus, what it shows over AT-SPI, and xdotool.

As a command it takes a screenshot:

    PYTHONPATH=tests python3 -m support.ui SESSION -o OUT.png --event 40 --panel shader --dark
"""

import argparse
import contextlib
import os
import pathlib
import subprocess
import sys
import tempfile
import time

from gi.repository import GLib

import support
from support import TIMEOUT, wait_for
from support.accessible import ACCESSIBLE, ROOT, Node
from support.desktop import REGISTRY, Desktop, stop

APPLICATION = "/org/drawscope/Drawscope"
WINDOW = APPLICATION + "/window/1"

GTK_SETTINGS = """[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-font-name=Cantarell 11
gtk-xft-hintstyle=hintslight
gtk-decoration-layout=:close
"""


def write_settings(home, *lines):
    """Sets keys of the schema, such as "style='dark'", before a workbench starts in `home`."""
    keys = ["[org/drawscope/Drawscope]", "window-maximized=true", *lines, ""]
    for name, text in [("gtk-4.0/settings.ini", GTK_SETTINGS),
                       ("glib-2.0/settings/keyfile", "\n".join(keys))]:
        (home / "config" / name).parent.mkdir(parents=True, exist_ok=True)
        (home / "config" / name).write_text(text)


class Workbench:
    """One run of `drawscope`, filling the desktop. Runs with the same `home` share settings."""

    def __init__(self, desktop, home, *arguments, env=None, program=support.WORKBENCH):
        self.desktop = desktop
        self.home = pathlib.Path(home)
        self.expected_status = 0
        env = {**desktop.env, **self._prepare_home(), "GSK_RENDERER": "cairo",
               "G_DEBUG": "fatal-criticals", **(env or {})}
        self.env = {name: value for name, value in env.items() if value is not None}
        self.log = self.home / "workbench.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen([program, *map(str, arguments)], stdout=log, stderr=log,
                                            cwd=self.home, env=self.env)
        try:
            self.owner = self.wait(self._find_owner, "the window")
            self.root = Node(desktop, self.owner)
            self.window_id = self.wait(lambda: desktop.find_window(self.process.pid), "the window")
            self.actions_owner = self.wait(lambda: desktop.bus_name(self.window_id), "its actions")
            self.wait(desktop.focused_window, "the focus")
        except BaseException:
            stop(self.process)
            raise

    def _prepare_home(self):
        if not (self.home / "config").exists():
            write_settings(self.home)
        (self.home / "run").mkdir(mode=0o700, exist_ok=True)
        return {"XDG_CONFIG_HOME": str(self.home / "config"), "GSETTINGS_BACKEND": "keyfile",
                "XDG_DATA_HOME": str(self.home / "data"), "GDK_BACKEND": "x11", "GTK_A11Y": None,
                "DRAWSCOPE_RUNTIME_DIR": str(self.home / "run"), "GIO_USE_VFS": "local",
                "ADW_DISABLE_PORTAL": "1", "LC_ALL": "C.UTF-8", "LANGUAGE": None}

    def _find_owner(self):
        """The program's connection for AT-SPI, once it has given its name to the registry.

        Its connections must not be probed: GDBus raises a critical if a call reaches one that is
        still being set up.
        """
        for name, _ in self.desktop.call(REGISTRY, ROOT, f"{ACCESSIBLE}.GetChildren")[0]:
            with contextlib.suppress(GLib.Error):  # It has exited.
                if self.desktop.ask_bus("GetConnectionUnixProcessID", name) == self.process.pid:
                    return name
        return None

    def wait(self, condition, what="a condition"):
        """As wait_for(), but fails at once, with the log, if the workbench dies."""
        def check():
            if self.process.poll() is not None:
                raise AssertionError(f"The workbench exited {self.process.returncode} while "
                                     f"waiting for {what}:\n{self.log.read_text()}")
            return condition()
        return wait_for(check, what)

    def _call_action(self, method, action, signature="", *arguments):
        path = APPLICATION if action.startswith("app.") else WINDOW
        try:
            return self.desktop.call(self.actions_owner, path, f"org.gtk.Actions.{method}",
                                     "s" + signature, action.removeprefix("app."), *arguments)
        except GLib.Error as error:
            raise AssertionError(f"{action}: {error}\n{self.log.read_text()}") from None

    def actions(self):
        return self.desktop.call(self.actions_owner, WINDOW, "org.gtk.Actions.List")[0]

    def enabled(self, action):
        return self._call_action("Describe", action)[0][0]

    def state(self, action):
        return self._call_action("Describe", action)[0][2][0]

    def activate(self, action, value=None):
        """Waits until a window action, or "app.NAME", is enabled, and activates it."""
        self.wait(lambda: self.enabled(action), f"{action} to be enabled")
        signature = self._call_action("Describe", action)[0][1]
        if signature == "ay":
            value = os.fsencode(value) + b"\0"
        self._call_action("Activate", action, "ava{sv}",
                          [GLib.Variant(signature, value)] if signature else [], {})

    def wait_state(self, action, value):
        self.wait(lambda: self.state(action) == value, f"{action} to be {value!r}")

    def wait_capture(self):
        """Waits until a capture is on view, and returns its number."""
        return self.wait(lambda: self.state("select-capture"), "a capture")

    def select_event(self, event):
        self.activate("select-event", event)

    def show_panel(self, panel):
        self.activate("show-panel", panel)

    def windows(self):
        return list(self.root.walk(skip=lambda node: True))

    def window(self, title):
        """Waits for a dialog with this title or heading to be there and have the focus."""
        def lookup():
            return next((node for node in self.windows()[1:]
                         if node.matches(title) or node.lookup(title, "label")), None)
        dialog = self.wait(lookup, f"the dialog {title!r}")
        self.wait(lambda: self.desktop.focused_window() not in (None, self.window_id), "the focus")
        return dialog

    def wait_title(self, title):
        self.wait(lambda: self.windows()[0].matches(title), f"the title {title!r}")

    def _is_gone(self, dialog):
        return self.process.poll() is not None or all(
            window.path != dialog.path for window in self.windows())

    def _wait_closed(self, dialog):
        wait_for(lambda: self._is_gone(dialog), f"{dialog} to close")
        wait_for(lambda: self.process.poll() is not None or len(self.windows()) != 1
                 or self.desktop.focus(self.window_id), "the focus to return")

    def dismiss(self, dialog, button=None):
        """Closes a dialog with the button of that name, or else with Escape."""
        if button:
            self.find(button, "button", dialog).activate()
        else:
            self.desktop.press("Escape")
        self._wait_closed(dialog)

    def choose_file(self, title, path):
        """Types a path into the file chooser of that title."""
        dialog = self.window(title)
        self.settle()
        self.desktop.press("ctrl+a" if title.startswith(("Save", "Export")) else "ctrl+l")
        self.desktop.type(str(path))
        self.settle()
        self.desktop.press("Return")
        self._wait_closed(dialog)

    def find(self, name=None, role=None, within=None):
        """Waits for a widget. Searching `within` a panel is much quicker than the whole window."""
        return self.wait(lambda: (within or self.root).lookup(name, role), f"{role} {name!r}")

    def panel(self, title):
        return self.find(title, "group")

    def write_note(self, text):
        """Types a note in the Notes panel and presses its button, without waiting for the disk."""
        panel = self.panel("Notes")
        self.find("Text of the Note", within=panel).text = text
        button = self.find("Add Note", "button", panel)
        self.wait(lambda: button.has("sensitive"), "the button")
        button.activate()

    def _is_busy(self):
        """The X server counts too, since the workbench sleeps while it waits for that."""
        try:
            return any(path.read_text().rpartition(")")[2].split()[0] in "RD"
                       for pid in (self.process.pid, self.desktop.server.pid)
                       for path in pathlib.Path(f"/proc/{pid}/task").glob("*/stat"))
        except OSError:
            return True

    def settle(self, quiet=6):
        """Waits until no thread has had work for a while, so the screen is up to date."""
        def is_quiet():
            for _ in range(quiet):
                if self._is_busy():
                    return False
                time.sleep(0.03)
            return True
        self.wait(is_quiet, "the workbench to settle")

    def screenshot(self, node=None):
        """A PIL image of the screen, or of one widget, once it has settled."""
        self.settle(quiet=15)
        image = self.desktop.grab()
        if node is None:
            return image
        x, y, width, height = node.box
        return image.crop((x, y, x + width, y + height))

    def drag(self, start, end, steps=8):
        """Drags with the first button. `end` may be a function, which is called in mid-drag."""
        self.desktop.xdotool("mousemove", *start, "mousedown", 1)
        for nudge in 6, 14, 24:
            self.settle(quiet=3)
            self.desktop.hover((start[0] + nudge, start[1]))
        self.settle()
        end = end() if callable(end) else end
        for step in range(1, steps + 1):
            self.desktop.hover([a + (b - a) * step // steps for a, b in zip(start, end)])
            self.settle(quiet=3)
        self.desktop.xdotool("mouseup", 1)
        self.settle()

    def wait_exit(self):
        status = self.process.wait(TIMEOUT)
        assert status == self.expected_status, f"Exit status {status}:\n{self.log.read_text()}"

    def close(self):
        """Ends it as a logout would, and fails if it had crashed or does so now."""
        stop(self.process)
        self.wait_exit()


class TestCase(support.TestCase):
    """Gives the tests of a class one desktop, `self.desktop`."""

    size = (1366, 768)

    @classmethod
    def setUpClass(cls):
        cls.desktop = Desktop(cls.size)
        cls.addClassCleanup(cls.desktop.close)

    @classmethod
    def record_demo(cls, *options, frames="2", size="320x180"):
        """A session of the demo that lasts as long as the class. `options` are the demo's."""
        folder = cls.desktop.enter_context(tempfile.TemporaryDirectory(prefix="drawscope-test-"))
        path = pathlib.Path(folder) / "demo.drawscope"
        support.cli("record", "-o", path, "--frame", frames, "--", support.DEMO, "--offscreen",
                    "--deterministic", "--size", size, "--frames", 6, *options,
                    env={"DRAWSCOPE_RUNTIME_DIR": folder})
        return path

    def start(self, *arguments, **options):
        workbench = Workbench(self.desktop, self.folder, *arguments, **options)
        self.addCleanup(workbench.close)
        return workbench

    def open(self, session, **options):
        """Starts the workbench on a session, and waits for its last capture."""
        workbench = self.start(session, **options)
        workbench.wait_capture()
        return workbench


def parse_arguments():
    parser = argparse.ArgumentParser(description="Takes a screenshot of the workbench.")
    parser.add_argument("session", nargs="?", type=os.path.abspath)
    parser.add_argument("-o", "--output", required=True,
                        help="with {} in it, one file is written for each --panel")
    parser.add_argument("--event", type=int)
    parser.add_argument("--mode")
    parser.add_argument("--panel", action="append", default=[], help="a panel's id; may repeat")
    parser.add_argument("--click", action="append", default=[], metavar="X,Y")
    parser.add_argument("--key", action="append", default=[])
    parser.add_argument("--hover", metavar="X,Y")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--gl", action="store_true", help="use GTK's GL renderer")
    return parser.parse_args()


def take_screenshots(workbench, options):
    workbench.activate("app.style", "dark" if options.dark else "light")
    if options.session:
        workbench.wait(lambda: workbench.state("mode"), "the session")
    for action, value in ("select-event", options.event), ("mode", options.mode):
        if value:
            workbench.activate(action, value)
    for panel in options.panel:
        workbench.show_panel(panel)
        if "{}" in options.output:
            workbench.screenshot().save(options.output.format(panel))
    steps = [(workbench.desktop.click, point.split(",")) for point in options.click]
    steps += [(workbench.desktop.press, key) for key in options.key]
    steps += [(workbench.desktop.hover, options.hover.split(","))] if options.hover else []
    for step, argument in steps:
        workbench.settle()
        step(argument)
    if "{}" not in options.output:
        workbench.screenshot().save(options.output)


def main():
    options = parse_arguments()
    size = tuple(map(int, options.size.split("x")))
    with Desktop(size) as desktop, tempfile.TemporaryDirectory() as home:
        desktop.hover((size[0] // 3, size[1] - 1))
        workbench = Workbench(desktop, home, *filter(None, [options.session]),
                              env={"GSK_RENDERER": "gl"} if options.gl else {})
        try:
            take_screenshots(workbench, options)
        finally:
            stop(workbench.process)
            sys.stderr.write(workbench.log.read_text())
        workbench.wait_exit()


if __name__ == "__main__":
    main()
