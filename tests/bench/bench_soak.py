"""Runs the demo live in the workbench, captures it now and then, and watches both processes grow.

Between two captures, each figure is the least of many readings, which leaves out the frame in
flight. Growth is the median of the slopes between all pairs of captures after the first five. It
exits 1 if that is above its limit: over the default run, 1 MiB, half a file or one thread.
"""

import argparse
import itertools
import pathlib
import statistics
import sys
import tempfile
import time

import support
from support import ui
from support.desktop import Desktop

WARM_UP = 5
# Each figure, and the most that it may rise for each capture.
LIMITS = {"MiB": 0.04, "files": 0.02, "threads": 0.04}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="dev bench soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="default: %(default)s")
    parser.add_argument("--every", type=float, default=60, metavar="SECONDS",
                        help="between captures (default: %(default)s)")
    parser.add_argument("--fps", type=int, default=5, help="of the demo (default: %(default)s)")
    options = parser.parse_args()
    if not 0 < 2 * WARM_UP * options.every <= 60 * options.minutes:
        parser.error(f"the run must be long enough for {2 * WARM_UP} captures")
    return options


def measure(pid):
    """Memory is what the process has written to: pages of files come and go with the kernel."""
    folder = pathlib.Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    kibibytes = sum(int(status[name].split()[0]) for name in ("RssAnon", "RssShmem", "VmSwap"))
    return kibibytes / 1024, len(list((folder / "fd").iterdir())), int(status["Threads"])


def measure_until(deadline, pids):
    """The least of each figure of each process, read about four times a second."""
    readings = [[measure(pid) for pid in pids]]
    while time.monotonic() < deadline:
        time.sleep(0.23)
        readings.append([measure(pid) for pid in pids])
    return [tuple(map(min, zip(*taken))) for taken in zip(*readings)]


def soak(workbench, options):
    """Returns the samples of each process: one after each capture."""
    workbench.wait(lambda: workbench.enabled("capture"), "the demo to draw")
    session, = workbench.home.glob("data/drawscope/recordings/*/*.drawscope")
    demo = workbench.wait(lambda: support.query("info", session)["runs"])[0]["pid"]
    pids = {"workbench": workbench.process.pid, "demo": demo}
    samples = {name: [] for name in pids}
    count = int(60 * options.minutes / options.every)
    start = time.monotonic()

    print("capture" + "".join(f"{name:>12} MiB, files, threads" for name in pids))
    for number in range(1, count + 1):
        workbench.activate("capture")
        workbench.wait_state("select-capture", number)
        # The window has yet to load all that it shows of the capture.
        time.sleep(max(0, start + (number - 0.5) * options.every - time.monotonic()))
        for name, least in zip(pids, measure_until(start + number * options.every, pids.values())):
            samples[name].append(least)
        print(f"{number:7}" + "".join("{:16.1f}{:7}{:9}".format(*taken[-1])
                                      for taken in samples.values()), flush=True)
    info = support.query("info", session)
    complete = sum(capture["complete"] for capture in info["captures"])
    if complete != count:
        sys.exit(f"Only {complete} of {count} captures are complete")
    print(f"{info['frames']} frames and {count} captures")
    return samples


def judge(name, samples):
    judged = samples[WARM_UP:]
    steady = True
    for values, (unit, limit) in zip(zip(*judged), LIMITS.items()):
        slope = statistics.median((values[j] - values[i]) / (j - i)
                                  for i, j in itertools.combinations(range(len(values)), 2))
        steady &= slope <= limit
        print(f"{name}: {values[0]:.1f} to {values[-1]:.1f} {unit}, {slope:+.3f} a capture "
              f"(limit {limit}): {'steady' if slope <= limit else 'GROWING'}")
    return steady


def main():
    options = parse_arguments()
    with Desktop((1366, 768)) as desktop, \
            tempfile.TemporaryDirectory(prefix="drawscope-bench-") as home:
        workbench = ui.Workbench(desktop, home, support.DEMO, "--offscreen", "--size", "160x90",
                                 "--fps", options.fps)
        try:
            samples = soak(workbench, options)
        finally:
            workbench.close()
    return 0 if all([judge(name, taken) for name, taken in samples.items()]) else 1


if __name__ == "__main__":
    sys.exit(main())
