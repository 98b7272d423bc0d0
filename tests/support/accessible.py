"""What a program shows, as assistive technology sees it.

This speaks AT-SPI over D-Bus itself: pyatspi binds a process to one bus for good, and asks about
one widget at a time, which takes many seconds for a whole window.
"""

import re

from gi.repository import Gio, GLib

from support import TIMEOUT

ROOT = "/org/a11y/atspi/accessible/root"
ACCESSIBLE = "org.a11y.atspi.Accessible"
PROPERTIES = "org.freedesktop.DBus.Properties"
STATES = {"active": 1, "checked": 4, "focusable": 11, "focused": 12, "pressed": 20, "selected": 23,
          "sensitive": 24}
WINDOW_COORDINATES = 1


class Node:
    """One widget. `name` and `role` are as they were when it was found."""

    def __init__(self, desktop, owner, path=ROOT, parent=None):
        self.desktop, self.owner, self.path, self.parent = desktop, owner, path, parent
        self.name = self.role = ""

    def __repr__(self):
        return f"<{self.role} {self.name!r}>"

    def _call(self, method, *arguments):
        return self.desktop.call(self.owner, self.path, method, *arguments)[0]

    def _ask_all(self, nodes, interface, method, parameters=None):
        """Asks them all at once. A widget that has gone meanwhile answers None."""
        answers = {}

        def store(bus, result, index):
            try:
                answers[index] = bus.call_finish(result).unpack()[0]
            except GLib.Error:
                answers[index] = None

        for index, node in enumerate(nodes):
            self.desktop.bus.call(self.owner, node.path, interface, method, parameters, None,
                                  Gio.DBusCallFlags.NONE, TIMEOUT * 1000, None, store, index)
        while len(answers) < len(nodes):
            GLib.MainContext.default().iteration(True)
        return [answers[index] for index in range(len(nodes))]

    def walk(self, skip=None):
        """Yields all that is inside, outermost first, leaving out what is inside `skip` nodes."""
        level = [self]
        while level:
            families = self._ask_all(level, ACCESSIBLE, "GetChildren")
            level = [Node(self.desktop, self.owner, path, parent)
                     for parent, children in zip(level, families) for _, path in children or []]
            names = self._ask_all(level, PROPERTIES, "Get",
                                  GLib.Variant("(ss)", (ACCESSIBLE, "Name")))
            roles = self._ask_all(level, ACCESSIBLE, "GetRoleName")
            for node, name, role in zip(level, names, roles):
                node.name, node.role = name or "", role or ""
                yield node
            level = [node for node in level if not (skip and skip(node))]

    def matches(self, name=None, role=None):
        """`name` is the whole name or a compiled pattern. `role` is as ARIA has it: "button"."""
        if isinstance(name, re.Pattern):
            named = name.search(self.name)
        else:
            # GTK 4.8 names a button with a mnemonic "_Save Save".
            named = name is None or self.name.replace("_", "") == f"{name} {name}" \
                or self.name == name
        return bool(named) and role in (None, self.role)

    def lookup(self, name=None, role=None):
        """The outermost match that is on the screen now, or None."""
        return next((node for node in self.walk() if node.matches(name, role) and node.shown), None)

    def texts(self):
        """The text of every label inside that is on the screen."""
        return [node.name for node in self.walk() if node.role == "label" and node.shown]

    def has(self, state):
        return bool(self._call(f"{ACCESSIBLE}.GetState")[0] >> STATES[state] & 1)

    @property
    def box(self):
        """x, y, width and height in its window; for the main window that is on the screen."""
        return self._call("org.a11y.atspi.Component.GetExtents", "u", WINDOW_COORDINATES)

    def point(self, across=0.5, down=0.5):
        x, y, width, height = self.box
        return round(x + width * across), round(y + height * down)

    @property
    def shown(self):
        """GTK also lists the hidden pages of a stack, but only a mapped widget contains a point."""
        try:
            return self._call("org.a11y.atspi.Component.Contains", "iiu", *self.point(),
                              WINDOW_COORDINATES)
        except GLib.Error:
            return False

    def activate(self):
        """Presses a button or flips a switch."""
        assert self._call("org.a11y.atspi.Action.DoAction", "i", 0), f"{self} did not activate"

    @property
    def text(self):
        length = self._call(f"{PROPERTIES}.Get", "ss", "org.a11y.atspi.Text", "CharacterCount")
        return self._call("org.a11y.atspi.Text.GetText", "ii", 0, length)

    @text.setter
    def text(self, text):
        self._call("org.a11y.atspi.EditableText.SetTextContents", "s", text)

    def set_value(self, number):
        self.desktop.call(self.owner, self.path, f"{PROPERTIES}.Set", "ssv", "org.a11y.atspi.Value",
                          "CurrentValue", GLib.Variant("d", number))
