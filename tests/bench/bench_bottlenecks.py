"""Plants each bottleneck in the demo and diagnoses it; plants an expensive draw and profiles it.

Prints a table, and exits 1 unless each was found in at least nine runs of ten.
"""

import argparse
import collections
import os
import pathlib
import statistics
import sys
import tempfile
import time

from support import DEMO, cli, query

BOTTLENECKS = ["cpu", "driver", "vertex", "fragment", "texture", "framebuffer", "present"]
EXPENSIVE_DRAW = "expensive-draw"
SCENE = [DEMO, "--offscreen", "--size", "320x180"]
ROW = "{:<15} {:>8} {:>9} {:>9} {:>7}  {}"


def diagnose(planted, folder):
    """What was named, and the share of the frame that the planted stage was given."""
    result = query("diagnose", "--", *SCENE, "--bottleneck", planted)
    share = next(stage["share"] for stage in result["stages"] if stage["stage"] == planted)
    return result["bottleneck"], share or 0


def profile(planted, folder):
    session = folder / "profile.drawscope"
    cli("record", "-o", session, "--force", "--frame", 5, "--frames", 5, "--profile", "--", *SCENE,
        "--" + planted)
    first = query("profile", session)["rows"][0]
    found = first["detail"].startswith("Expensive draw")
    return planted if found else first["name"], first["share"]


def measure(planted, runs, folder):
    answers, shares, seconds = collections.Counter(), [], []
    for _ in range(runs):
        began = time.monotonic()
        answer, share = (profile if planted == EXPENSIVE_DRAW else diagnose)(planted, folder)
        seconds.append(time.monotonic() - began)
        shares.append(share)
        answers[answer] += 1
    right = answers.pop(planted, 0)
    print(ROW.format(planted, f"{right} of {runs}", f"{statistics.median(seconds):.1f}",
                     f"{max(seconds):.1f}", f"{statistics.median(shares):.0%}",
                     ", ".join(f"{count} {answer}" for answer, count in answers.items())),
          flush=True)
    return right * 10 >= runs * 9


def main():
    everything = [*BOTTLENECKS, EXPENSIVE_DRAW]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("planted", nargs="*", help="some of: " + " ".join(everything))
    options = parser.parse_args()
    if options.runs < 1 or set(options.planted) - set(everything):
        parser.error("give at least one run, and only names that --help lists")

    print(ROW.format("Planted", "Found", "Median s", "Most s", "Share", "Other answers"))
    with tempfile.TemporaryDirectory(prefix="drawscope-bench-") as folder:
        os.environ.update(DRAWSCOPE_RUNTIME_DIR=folder, LIBGL_ALWAYS_SOFTWARE="1")
        passed = [measure(planted, options.runs, pathlib.Path(folder))
                  for planted in options.planted or everything]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
