"""A private network for tests that start servers: only loopback, and any port is free."""

import os
import pathlib
import subprocess
import sys

from support import wait_for

_MARK = "DRAWSCOPE_TEST_NETWORK"
_TOOLS = "/usr/bin:/bin:/usr/sbin:/sbin"


def _current():
    return os.readlink("/proc/self/ns/net")


def _tool(*command):
    subprocess.run([*map(str, command)], check=True, env={"PATH": _TOOLS})


def enter():
    """Runs this script again in its own network, mount and process namespaces. Call it first.

    Whatever the script leaves running ends with it. An ordinary user gets a user namespace too, and
    keeps their id. An X server outside is still reached, through its socket in /tmp.
    """
    stage = os.environ.get(_MARK)
    if stage is None:
        os.environ[_MARK] = "outside " + _current()
        command = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
        if os.geteuid() != 0:
            command += ["--user", "--map-current-user", "--keep-caps"]
        # The shell is process 1, which reaps orphans.
        os.execvp("setpriv", ["setpriv", "--pdeathsig", "KILL", *command,
                              "sh", "-c", '"$@"; exit', "sh", *sys.orig_argv])
    if stage.startswith("outside ") and stage != "outside " + _current():
        _tool("ip", "link", "set", "lo", "up")
        os.environ[_MARK] = _current()
    require()


def require():
    """Guards whatever starts a server."""
    if os.environ.get(_MARK) != _current():
        raise AssertionError("not in a private network: call support.network.enter() first")


def cover(path, replacement):
    """Shows the file or folder `replacement` at `path`, to this script's processes alone."""
    require()
    _tool("mount", "--no-mtab", "--bind", replacement, path)


def is_listening(port):
    tables = (pathlib.Path("/proc/net", name) for name in ("tcp", "tcp6"))
    rows = (line.split() for table in tables if table.exists()
            for line in table.read_text().splitlines())
    return any(row[1].endswith(f":{port:04X}") and row[3] == "0A" for row in rows)


def wait_for_port(port, server):
    """Waits, without connecting, until something listens. `server` is the Popen that should."""
    wait_for(lambda: is_listening(port) or server.poll() is not None, f"port {port}")
    if not is_listening(port):
        raise AssertionError(f"{server.args} did not listen on port {port}")
