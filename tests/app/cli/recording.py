"""What the tests of recording share: quick programs, and processes that run in the background."""

import os
import subprocess
import unittest.mock

import support
from support import is_alive, wait_for

__all__ = ["DEMO", "TestCase", "case", "is_alive", "wait_for"]

DEMO = [support.DEMO, "--offscreen", "--deterministic", "--size", "96x54"]


def case(name, argument=""):
    """A program of tests/programs/cases. `frames` presents 4 times; its exit ends a 5th frame."""
    return [support.PROGRAMS / "gl-cases", name, "--argument", argument]


class TestCase(support.TestCase):
    """Has its own registry, a session path, and `self.loop`, which draws until the test ends."""

    def setUp(self):
        super().setUp()
        self.registry = self.folder / "registry"
        environment = unittest.mock.patch.dict(os.environ, DRAWSCOPE_RUNTIME_DIR=str(self.registry))
        environment.start()
        self.addCleanup(environment.stop)
        self.session = self.folder / "a session.drawscope"
        self.flag = self.folder / "keep-going"
        self.flag.touch()
        self.loop = case("loop", self.flag)

    def record(self, *arguments, **options):
        return support.cli("record", "-o", self.session, *arguments, **options)

    def info(self):
        return support.query("info", self.session)

    def sessions(self):
        return sorted(path.name for path in self.folder.glob("*.drawscope*"))

    def script(self, text):
        path = self.folder / "launch me.sh"
        path.write_text("#!/bin/sh\n" + text)
        path.chmod(0o700)
        return path

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([str(support.CLI), *map(str, arguments)], text=True, **options)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def ready_pid(self, process):
        """Waits for the line with which `loop` and `endless_frame` say that they are drawing."""
        return int(next(line for line in process.stdout if line.startswith("ready ")).split()[1])

    def assert_error(self, result, *words):
        self.assertEqual(result.returncode, 2, result.stderr)
        self.assertTrue(result.stderr.endswith("\n"))
        message = result.stderr.splitlines()[-1]
        self.assertTrue(message.startswith("drawscope-cli: "), result.stderr)
        for word in words:
            self.assertIn(word, message)
