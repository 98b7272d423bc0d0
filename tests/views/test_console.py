"""The console and the export of counters, in the real window."""

import re
import sys
import unittest

import support
from support import ui

SPEAKER = """
import subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print("\\033[1;31m<b>loaded</b> 12 files\\033[0m"); print("again"); print("again"); print("again")
"""


class ConsoleTest(ui.TestCase):
    def test_lines_are_folded_and_filtered_and_counters_exported(self):
        session = self.folder / "run.drawscope"
        support.cli("record", "-o", session, "--frame", 2, "--frames", 99, "--", sys.executable,
                    "-c", SPEAKER, support.DEMO, "--offscreen", "--size", "64x36", "--frames", 3)
        workbench = self.open(session)
        workbench.show_panel("console")
        panel = workbench.panel("Console")
        workbench.find("×3", "label", panel)

        workbench.find("Filter the console", within=panel).text = r"loaded.* \d+"
        workbench.find(re.compile("^0 of"), "label", panel)
        workbench.find("Regular Expression", within=panel).activate()
        workbench.find(re.compile("^1 of"), "label", panel)
        workbench.find("<b>loaded</b> 12 files", "label", panel)

        path = self.folder / "counters.csv"
        workbench.activate("export-counters", "csv")
        workbench.choose_file("Export Counters", path)
        workbench.wait(lambda: path.exists() and len(path.read_text().splitlines()) == 4,
                       "a heading and three frames")


if __name__ == "__main__":
    unittest.main()
