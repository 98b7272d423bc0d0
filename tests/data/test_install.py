"""`meson install` gives a complete Drawscope that works wherever its prefix is put."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import time
import unittest

from support import BUILD

APP_ID = "org.drawscope.Drawscope"


def run(*command, env=None):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                            env={**os.environ, **(env or {})}, timeout=300)
    if result.returncode != 0:
        raise AssertionError(f"{command} exited {result.returncode}:\n{result.stderr}")
    return result.stdout


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="drawscope-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = pathlib.Path(scratch.name).resolve()
        cls.prefix = cls.folder / "moved préfix"
        cls.share = cls.prefix / "share"
        options = json.loads(run("meson", "introspect", "--buildoptions", BUILD))
        configured = next(option["value"] for option in options if option["name"] == "prefix")
        run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", cls.folder / "stage")
        shutil.move(cls.folder / "stage" / configured.lstrip("/"), cls.prefix)
        # Meson leaves these to the packager when it installs into a staging folder.
        run("glib-compile-schemas", "--strict", cls.share / "glib-2.0/schemas")
        run("update-mime-database", cls.share / "mime")

        cls.cli = cls.prefix / "bin/drawscope-cli"
        cls.demo = cls.prefix / "libexec/drawscope/drawscope-demo"
        cls.session = cls.folder / "demo.drawscope"
        run(cls.cli, "record", "-o", cls.session, "--frame", 1, "--", cls.demo, "--offscreen",
            "--size", "160x90", "--frames", 1)

    def test_installs_the_desktop_data(self):
        for path in (f"applications/{APP_ID}.desktop", f"metainfo/{APP_ID}.metainfo.xml",
                     f"icons/hicolor/scalable/apps/{APP_ID}.svg",
                     f"icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg"):
            self.assertTrue((self.share / path).is_file(), path)

    def test_the_manual_pages_have_the_commands_and_options(self):
        page = (self.share / "man/man1/drawscope-cli.1").read_text()
        commands = re.findall(r"^  (\w+)  ", run(self.cli, "--help"), re.MULTILINE)
        self.assertIn("record", commands)
        self.assertEqual(re.findall(r"^\.SS (\w+)", page, re.MULTILINE), commands)
        self.assertIn(r"\-o, \-\-output=FILE", page)
        self.assertIn(r"\-\-demo", (self.share / "man/man1/drawscope.1").read_text())

    def complete(self, *words):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _drawscope_cli "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
        return run("bash", "-c", script, self.share / "bash-completion/completions/drawscope-cli",
                   self.cli, *words).split()

    def test_bash_completes_commands_options_and_values(self):
        self.assertEqual(self.complete("rec"), ["record"])
        self.assertEqual(self.complete("record", "--forc"), ["--force", "--force-source"])
        self.assertEqual(self.complete("record", "--level", "p"), ["pass"])
        self.assertEqual(self.complete("record", "--", "./game", "--forc"), [])

    def test_cli_captures_the_demo(self):
        events = json.loads(run(self.cli, "events", "--json", self.session))
        self.assertGreater(sum(event["kind"] == "draw" for event in events), 200)

    def test_cli_loads_the_installed_agent(self):
        maps = run(self.cli, "run", "--", "cat", "/proc/self/maps")
        self.assertIn(str(self.prefix), maps)
        self.assertNotIn(str(BUILD), maps)

    def test_sessions_are_known_by_name_and_by_content(self):
        unnamed = shutil.copy(self.session, self.folder / "unnamed")
        for path in (self.session, unnamed):
            self.assertIn("application/x-drawscope-session", run(
                "gio", "info", "-a", "standard::content-type", path,
                env={"XDG_DATA_DIRS": f"{self.share}:/usr/share"}))

    def test_workbench_opens_a_session(self):
        env = {**os.environ, "GSK_RENDERER": "cairo", "GSETTINGS_BACKEND": "memory",
               "XDG_DATA_HOME": str(self.folder / "data")}
        with subprocess.Popen([self.prefix / "bin/drawscope", self.session], env=env) as workbench:
            try:
                search = ["xdotool", "search", "--all", "--onlyvisible", "--pid",
                          str(workbench.pid), "--name", "demo"]
                deadline = time.monotonic() + 120
                while subprocess.run(search, capture_output=True).returncode != 0:
                    self.assertIsNone(workbench.poll())
                    self.assertLess(time.monotonic(), deadline, "no window names the session")
                    time.sleep(0.2)
            finally:
                workbench.kill()


if __name__ == "__main__":
    unittest.main()
