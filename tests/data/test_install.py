"""`meson install` gives a complete Drawscope that works wherever its prefix is put."""

import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

from support import BUILD, wait_for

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
                     f"icons/hicolor/symbolic/apps/{APP_ID}-symbolic.svg",
                     "doc/drawscope/README.md", "doc/drawscope/docs/workbench.md"):
            self.assertTrue((self.share / path).is_file(), path)

    def list_options(self):
        """Maps each command, or verb of one, to its long options."""
        commands = re.findall(r"^  (\w+)  ", run(self.cli, "--help"), re.MULTILINE)
        commands.remove("note")
        commands += re.findall(r"^  \S+ (note \w+)", run(self.cli, "note", "--help"), re.MULTILINE)
        return {command: set(re.findall(r"^  (?:-., )?(--[\w-]+)",
                                        run(self.cli, *command.split(), "--help"), re.MULTILINE))
                for command in commands}

    def test_the_manual_pages_and_completion_have_every_command_and_option(self):
        page = (self.share / "man/man1/drawscope-cli.1").read_text().replace(r"\-", "-")
        sections = dict(re.findall(r'^\.SS "([\w ]+)"$(.*?)(?=^\.S)', page, re.M | re.DOTALL))
        commands = self.list_options()
        self.assertIn("--constant", commands["note add"])
        self.assertEqual(sections.keys(), commands.keys())
        for command, options in commands.items():
            described = re.findall(r"^\.TP\n.*?(--[\w-]+)", sections[command], re.MULTILINE)
            self.assertEqual({*described, "--help", "--json"}, options, command)
            self.assertEqual(set(self.complete(*command.split(), "--")), options, command)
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
        self.assertEqual(self.complete("--json", "note", "res"), ["resolve"])
        self.assertEqual(self.complete("record", "--level", "=", "p"), ["pass"])
        self.assertEqual(self.complete("record", "--experiment", "fl"), ["flat-shader"])
        self.assertEqual(self.complete("record", "--counter", "draw"), ["draw_calls"])
        self.assertEqual(self.complete("image", "--level", ""), [])

    def test_bash_offers_the_values_that_an_option_takes(self):
        file, out = self.session, ["-o", self.folder / "unwritten"]
        for *words, option in [
                ("record", "--level"), ("record", "--delimiter"), ("record", "--edit-scope"),
                ("log", file, "--level"), ("log", file, "--source"), ("events", file, "--sort"),
                ("profile", file, "--by"), ("export", file, "--format"),
                ("diff", file, file, "--only"), ("extract", file, "--without"),
                ("image", file, "--aspect"), ("image", file, *out, "--srgb"),
                ("image", file, *out, "--overlay")]:
            refusal = subprocess.run([self.cli, *words, option, "?"], capture_output=True,
                                     text=True, timeout=300).stderr
            self.assertIn(f"one of {', '.join(self.complete(*words, option, ''))};", refusal)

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
                wait_for(lambda: workbench.poll() is not None
                         or subprocess.run(search, capture_output=True).returncode == 0,
                         "a window that names the session")
                self.assertIsNone(workbench.poll())
            finally:
                workbench.kill()


if __name__ == "__main__":
    unittest.main()
