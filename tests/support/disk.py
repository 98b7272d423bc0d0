"""Small disks that a test can fill, in a mount namespace that ends with it."""

import contextlib
import errno
import os
import subprocess
import sys

_MARK = "DRAWSCOPE_TEST_MOUNTS"


def _current():
    return os.readlink("/proc/self/ns/mnt")


def enter():
    """Runs this script again in a mount namespace of its own. Call it first."""
    if _MARK not in os.environ:
        os.environ[_MARK] = _current()
        user = [] if os.geteuid() == 0 else ["--user", "--map-current-user", "--keep-caps"]
        os.execvp("unshare", ["unshare", "--mount", *user, *sys.orig_argv])


class Disk:
    """A tmpfs on a new folder, `path`. Close it when done."""

    def __init__(self, path, size):
        if os.environ.get(_MARK, _current()) == _current():
            raise AssertionError("not in a mount namespace: call support.disk.enter() first")
        self.path = path
        path.mkdir(parents=True)
        self._mount("-t", "tmpfs", "-o", f"size={size}", "tmpfs")

    def _mount(self, *arguments):
        subprocess.run(["mount", "--no-mtab", *arguments, self.path], check=True)

    def fill(self):
        with (self.path / "filler").open("ab", buffering=0) as filler:
            try:
                while True:
                    filler.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise

    def make_room(self):
        with contextlib.suppress(FileNotFoundError):
            (self.path / "filler").unlink()

    def make_read_only(self):
        self._mount("-o", "remount,bind,ro")

    def names(self):
        return sorted(path.name for path in self.path.iterdir() if path.name != "filler")

    def close(self):
        subprocess.run(["umount", "--no-mtab", "--lazy", self.path], check=True)
