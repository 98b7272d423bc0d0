"""Records frames at the limits that take too long for a test, and just past them.

It prints what each command says, with its time and the peak memory of its largest process, and
exits 1 if a frame within a limit is refused, or one past it is not.
"""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
import time

import support

MILLION = 1_000_000
STATE_OF_ONE = ["--level", "state", "--events", "1-1"]

# A case of tests/programs, its argument and the options of `record`; then, for `record` and for
# each command that follows it, the words that it must print.
TRIALS = [
    ("many_events", MILLION, STATE_OF_ONE, "yes", [(["state", "--event", 1], "")]),
    ("many_events", MILLION + 1, STATE_OF_ONE, "which is a million", [(["check"], "")]),
    ("tall_image", 4097, [], "yes", [(["pixel", "--event", 3, "--texture", 0, "--at", "0,0"],
                                      "larger than 1 GiB")]),
    ("many_vertices", (128 << 20) + 1, [], "yes",
     [(["geometry", "--event", 2, "--rows", 0], "larger than 256 MiB")]),
]


def run(words, command, *arguments):
    start = time.monotonic()
    with subprocess.Popen([support.CLI, command, *map(str, arguments)], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    said = words in output if words else status == 0
    line = next((line for line in output.splitlines() if words in line), "")
    print(f"  {command:9}{time.monotonic() - start:6.1f} s{usage.ru_maxrss / 1024:6.0f} MiB  "
          + (line if said else f"FAILED:\n{output}"), flush=True)
    return said


def main():
    parser = argparse.ArgumentParser(prog="dev bench limits", description=__doc__)
    parser.add_argument("case", nargs="?", choices=sorted({trial[0] for trial in TRIALS}))
    chosen = parser.parse_args().case
    results = []
    with tempfile.TemporaryDirectory(prefix="drawscope-bench-") as folder:
        session = pathlib.Path(folder, "a.drawscope")
        for case, argument, options, words, readings in TRIALS:
            if chosen not in (None, case):
                continue
            print(case, argument)
            session.unlink(missing_ok=True)
            results.append(run(words, "record", "-o", session, "--frame", 2, *options, "--",
                               support.PROGRAMS / "gl-cases", case, "--argument", argument))
            results += [run(words, *command, session) for command, words in readings]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
