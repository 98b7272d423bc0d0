"""The shortcuts window lists every key that the sources bind."""

import html
import re
import unittest
from xml.etree import ElementTree

from support import SOURCE

MODIFIERS = r"(?:<(?:Control|Shift|Alt)>)"
IN_SOURCES = [
    rf'"({MODIFIERS}+\w+|F\d+)"',
    r'\{"([\w|]+)", "\w+\.[^"]+"\}',  # a key, and its action
    r'name="(?:trigger|accel)">([^"\n]+)</',
]
BINDING = r"GDK_KEY_(\w+)(?:, ((?:GDK_\w+_MASK(?: \| )?)+))?"
OTHER_SPELLING = re.compile(r"KP_\w+|equal")


def parse(accelerator):
    return frozenset(re.findall(r"<(\w+)>", accelerator)), accelerator.rpartition(">")[2]


def listed():
    keys = set()
    for node in ElementTree.parse(SOURCE / "app/help-overlay.ui").iter("property"):
        for accelerator in node.text.split() if node.get("name") == "accelerator" else []:
            (modifiers, first), *last = map(parse, accelerator.split("..."))
            names = map(str, range(int(first), int(last[0][1]) + 1)) if last else [first]
            keys.update((modifiers, name) for name in names)
    return keys


def bound(text):
    for pattern in IN_SOURCES:
        for alternatives in re.findall(pattern, text):
            yield from map(parse, alternatives.split("|"))
    for name, masks in re.findall(BINDING, text):
        yield frozenset(word.title() for word in re.findall(r"GDK_(\w+?)_MASK", masks)), name


class ShortcutsTest(unittest.TestCase):
    def test_every_key_is_listed(self):
        keys = {key: path.name for folder in ("app", "views")
                for path in (SOURCE / folder).rglob("ds-*") if path.suffix in (".c", ".ui")
                for key in bound(html.unescape(path.read_text()))
                if not OTHER_SPELLING.fullmatch(key[1])}
        for sample in "<Control><Shift>s", "<Shift>F3", "bracketleft", "<Control>Left", "F12":
            self.assertIn(parse(sample), keys)
        shown = listed()
        self.assertEqual({key: file for key, file in keys.items() if key not in shown}, {})


if __name__ == "__main__":
    unittest.main()
