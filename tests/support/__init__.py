"""What the end-to-end tests share: the built programs, and a way to drive the CLI."""

import contextlib
import json
import os
import pathlib
import sqlite3
import subprocess
import tempfile
import time
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("DRAWSCOPE_BUILD_DIR", SOURCE / "build")).resolve()
CLI = BUILD / "app/cli/drawscope-cli"
WORKBENCH = BUILD / "app/drawscope"
AGENT = BUILD / "remote/agent/libdrawscope-agent.so"
DEMO = BUILD / "data/demo/drawscope-demo"
PROGRAMS = BUILD / "tests/programs"
TIMEOUT = int(os.environ.get("DRAWSCOPE_UI_TIMEOUT", 120))

# The workbench looks for devices as it starts. It must neither reach nor start the user's server.
os.environ["ADB_SERVER_SOCKET"] = "localfilesystem:/dev/null/no-adb-server"

# Under ./dev sanitize, what a server must pass on to the shells that it starts.
SANITIZER_ENV = {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}


def unsanitized(reason):
    """Leaves a test or a class out of ./dev sanitize, which prints the reason."""
    return unittest.skipIf("DRAWSCOPE_SANITIZER" in os.environ, reason)


def cli(*arguments, status=0, env=None, timeout=300):
    """Runs drawscope-cli and fails unless it exits with `status` (None accepts any)."""
    command = [str(CLI), *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace",
                            env={**os.environ, **(env or {})}, timeout=timeout)
    if status is not None and result.returncode != status:
        raise AssertionError(f"{command} exited {result.returncode}, not {status}:\n"
                             f"{result.stdout}{result.stderr}")
    return result


def query(subcommand, *arguments, **options):
    """Runs a subcommand with --json and returns what it printed."""
    return json.loads(cli(subcommand, "--json", *arguments, **options).stdout)


def wait_for(condition, what="a condition", timeout=TIMEOUT):
    """Polls until `condition` returns something true, and returns that."""
    deadline = time.monotonic() + timeout
    pause = 0.02
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Timed out waiting for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, 0.4)
    return result


def is_alive(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def sql(session, statement):
    with contextlib.closing(sqlite3.connect(session)) as database, database:
        return database.execute(statement).fetchall()


class TestCase(unittest.TestCase):
    """Gives each test a scratch folder, `self.folder`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="drawscope-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
