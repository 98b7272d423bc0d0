"""The tests of the installed piglit, in an order that is broad and the same on every run."""

import ast
import collections
import dataclasses
import gzip
import hashlib
import itertools
import os
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(os.environ.get("PIGLIT_DIR")
            or f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit")


@dataclasses.dataclass(frozen=True)
class Test:
    name: str
    command: list[str]

    @property
    def is_gles(self) -> bool:
        return "gles" in Path(self.command[0]).name


def read_profile(profile: str) -> list[Test]:
    with gzip.open(ROOT / "tests" / f"{profile}.xml.gz") as file:
        entries = ElementTree.parse(file).getroot()
    tests = []
    for entry in entries:
        options = {item.get("name"): item.get("value", "") for item in entry}
        if entry.get("type") == "gl_builtin" or "wgl" in options.get("require_platforms", ""):
            continue
        program, *arguments = ast.literal_eval(options["command"])
        # As piglit's own runner does: a test that may share the machine draws offscreen.
        flags = ["-auto", "-fbo"] if options["run_concurrent"] == "True" else ["-auto"]
        tests.append(Test(entry.get("name", ""), [str(ROOT / "bin" / program), *arguments, *flags]))
    return tests


def shuffle_key(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def ordered() -> list[Test]:
    """One test from each folder of C tests and of shader tests, then a second from each, and so on.

    A folder is a specification, such as an extension or a version of GL. Its GLES tests, which are
    few, count as a folder of their own.
    """
    folders = collections.defaultdict(list)
    for profile in ("opengl", "shader"):
        for test in read_profile(profile):
            parts = test.name.split("@")
            folder = parts[:2] if parts[0] == "spec" else parts[:1]
            folders[f"{profile} {folder} {test.is_gles}"].append(test)
    queues = [sorted(folders[key], key=lambda test: shuffle_key(test.name))
              for key in sorted(folders, key=shuffle_key)]
    return [test for turn in itertools.zip_longest(*queues) for test in turn if test]
