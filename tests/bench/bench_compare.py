"""Times `drawscope-cli diff` on frames of 10,000 draws, and on any sessions that are named.

Of a named session it compares the first two captures. It exits 1 if a figure misses its target.
"""

import json
import pathlib
import random
import resource
import statistics
import sys
import tempfile
import time

import support
from support.scripted import Draw, Trial, frame, record

DRAWS = 10_000
RUNS = 5


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(name, target, session, a, b, *options):
    """Prints the median times, and returns whether the elapsed one is within the target."""
    elapsed, used = [], []
    for _ in range(RUNS):
        start = time.monotonic(), processor_seconds()
        support.cli("diff", f"{session}:{a}", f"{session}:{b}", *options, status=1)
        elapsed.append(time.monotonic() - start[0])
        used.append(processor_seconds() - start[1])
    seconds = statistics.median(elapsed)
    print(f"{name:44}{seconds:6.2f} s, {statistics.median(used):.2f} s of processor time"
          f" (target {target} s)")
    return seconds < target


def measure_generated(folder):
    trial = Trial(random.Random(1), DRAWS, 300, variety=64)
    crowd = [Draw(x=step / DRAWS) for step in range(DRAWS)]
    session = record(folder / "frames.drawscope",
                     [frame(*trial.a), frame(*trial.b, objects=1, camera=0.05),
                      frame(*crowd), frame(*(draw._replace(y=0.1) for draw in crowd[100:]))],
                     "--level", "pass")
    result = json.loads(support.cli("diff", "--json", f"{session}:1", f"{session}:2",
                                    status=1).stdout)
    mistakes = trial.find_mistakes(result, ["uniforms.camera"])
    if mistakes:
        print("The alignment is wrong:", mistakes)
    return [not mistakes,
            measure("10,000 draws, 300 edits, the camera moved", 2, session, 1, 2),
            measure("10,000 draws of one mesh, all moved", 2, session, 3, 4)]


def main():
    with tempfile.TemporaryDirectory(prefix="drawscope-bench-") as folder:
        met = measure_generated(pathlib.Path(folder))
    met += [measure(pathlib.Path(path).name, 1, path, 1, 2) for path in sys.argv[1:]]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
