"""What the tests of remote targets share: keys, servers, and a CLI that has no terminal."""

import functools
import json
import os
import pathlib
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import unittest
from contextlib import closing

import support
from support import network, sshd
from support.cable import Cable

sys.path.append(str(support.SOURCE / "tests/app/cli"))
import recording  # noqa: E402

DEMO, case, is_alive, wait_for = (recording.DEMO, recording.case, recording.is_alive,
                                  recording.wait_for)
shared = None


@functools.cache
def key(name):
    """A key of the type that its name begins with; one that ends in "locked" has a passphrase."""
    kind = name.split("-")[0]
    return sshd.make_key(shared / name, "-t", kind, "-a", "1",
                         *(["-b", "2048"] if kind == "rsa" else []),
                         passphrase=sshd.PASSPHRASE if name.endswith("locked") else "")


def pixels(session):
    """The last capture's presented image, as a PNG."""
    path = shared / "image.png"
    path.unlink(missing_ok=True)
    support.cli("image", session, "--event", "last", "-o", path)
    return path.read_bytes()


@functools.cache
def local_pixels(*program):
    session = shared / "local.drawscope"
    support.cli("record", "-o", session, "--force", "--frame", 2, "--frames", 2, "--", *program,
                env={"DRAWSCOPE_RUNTIME_DIR": str(shared / "registry")})
    return pixels(session)


class TestCase(recording.TestCase):
    """The target, which is this machine, has the registry `self.remote_registry`."""

    next_port = 2200

    def setUp(self):
        super().setUp()
        self.remote_registry = self.folder / "remote"
        self.known_hosts = self.folder / "known hosts"
        self.config = self.folder / "ssh config"
        self.config.touch()
        self.board = ["--ssh-config", self.config, "--target", "ssh://board"]
        shutil.rmtree(shared / "home/.ssh", ignore_errors=True)

    def serve(self, *settings, host_keys=("ed25519-host",), accepts=("ed25519",)):
        TestCase.next_port += 1
        authorized = self.folder / f"authorized-{TestCase.next_port}"
        authorized.write_text("".join(sshd.public(key(name)) + "\n" for name in accepts))
        server = sshd.Server(self.folder, TestCase.next_port, [
            *settings, *(f"HostKey {key(name)}" for name in host_keys),
            f"AuthorizedKeysFile {authorized}",
            f"SetEnv DRAWSCOPE_RUNTIME_DIR={self.remote_registry} DISPLAY={os.environ['DISPLAY']} "
            f"XAUTHORITY={os.environ.get('XAUTHORITY', '')} "
            f"MESA_SHADER_CACHE_DIR={shared / 'shaders'}"
            + "".join(f' "{name}={value}"' for name, value in support.SANITIZER_ENV.items())])
        self.addCleanup(server.stop)
        return server

    def configure(self, port, *lines, alias="board", identity="ed25519", known="ed25519-host"):
        """Describes a host to the client, and tells it the host's key unless `known` is None."""
        with self.config.open("a") as file:
            print(f"Host {alias}", *lines, "HostName 127.0.0.1", f"Port {port}",
                  f"User {sshd.USER}", f'UserKnownHostsFile "{self.known_hosts}"',
                  "GlobalKnownHostsFile /dev/null",
                  *([f"IdentityFile {key(identity)}"] if identity else []), sep="\n", file=file)
        if known:
            with self.known_hosts.open("a") as file:
                print(f"[127.0.0.1]:{port}", sshd.public(key(known)), file=file)

    def cable_to(self, port):
        cable = Cable(port)
        self.addCleanup(cable.close)
        return cable

    def run_on_target(self, *program, token=""):
        """Starts a program with the agent, and returns it with its entry in `ps`."""
        process = self.start("run", "--", *program, stdout=subprocess.DEVNULL, env={
            **os.environ, "DRAWSCOPE_RUNTIME_DIR": str(self.remote_registry),
            "DRAWSCOPE_TOKEN": token})
        return process, wait_for(lambda: self.describe(process))

    def describe(self, process):
        programs = support.query("ps", env={"DRAWSCOPE_RUNTIME_DIR": str(self.remote_registry)})
        return next((program for program in programs if program["pid"] == process.pid), None)

    def ps(self, address="ssh://board", **options):
        return support.cli("ps", "--json", "--ssh-config", self.config, address, **options)

    def stored(self, sql):
        """One value from the session as it is being recorded, or None."""
        if not os.path.exists(f"{self.session}-wal"):
            return None
        try:
            with closing(sqlite3.connect(self.session.as_uri() + "?mode=ro", uri=True)) as db:
                return (db.execute(sql).fetchone() or [None])[0]
        except sqlite3.OperationalError:
            return None

    def finish(self, process):
        output, errors = process.communicate(timeout=300)
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def assert_same_pixels_as_locally(self, program=case("frames"), **options):
        result = json.loads(self.record("--json", "--force", *self.board, "--frame", 2,
                                        "--frames", 2, "--", *program, **options).stdout)
        self.assertEqual(pixels(self.session), local_pixels(*program))
        self.assertFalse(is_alive(result["runs"][0]["pid"]))
        return result


def main():
    global shared
    network.enter()
    # With no controlling terminal, nothing can put a question to whoever runs the tests.
    os.setsid()
    with tempfile.TemporaryDirectory(prefix="drawscope-") as folder:
        shared = pathlib.Path(folder)
        sshd.make_account(shared)
        os.environ["MESA_SHADER_CACHE_DIR"] = str(shared / "shaders")
        os.environ.pop("DRAWSCOPE_TOKEN", None)
        unittest.main(module="__main__")
