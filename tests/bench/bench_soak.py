"""Runs the demo live in the workbench, captures it now and then, and watches both processes grow.

The first third of the run fills the caches. Growth is the median of the last third less that of the
second. It exits 1 if either process gained more memory than the noise allows, a file or a thread.
"""

import argparse
import pathlib
import statistics
import sys
import tempfile
import time

import support
from support import ui
from support.desktop import Desktop

# Each figure, and how much of a rise is noise.
FIGURES = {"MiB": 4, "files": 0.5, "threads": 2}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="dev bench soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=30, help="default: %(default)s")
    parser.add_argument("--every", type=float, default=60, metavar="SECONDS",
                        help="between captures (default: %(default)s)")
    parser.add_argument("--fps", type=int, default=5, help="of the demo (default: %(default)s)")
    options = parser.parse_args()
    if not 0 < 3 * options.every <= 60 * options.minutes:
        parser.error("the run must be long enough for three captures")
    return options


def measure(pid):
    """Memory is what the process has written to: pages of files come and go with the kernel."""
    folder = pathlib.Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (folder / "status").read_text().splitlines())
    kibibytes = sum(int(status[name].split()[0]) for name in ("RssAnon", "RssShmem", "VmSwap"))
    return kibibytes / 1024, len(list((folder / "fd").iterdir())), int(status["Threads"])


def soak(workbench, options):
    """Returns the samples of each process, taken just before each capture but the first."""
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
        time.sleep(max(0, start + number * options.every - time.monotonic()))
        for name, pid in pids.items():
            samples[name].append(measure(pid))
        print(f"{number:7}" + "".join("{:16.1f}{:7}{:9}".format(*taken[-1])
                                      for taken in samples.values()), flush=True)
    info = support.query("info", session)
    complete = sum(capture["complete"] for capture in info["captures"])
    if complete != count:
        sys.exit(f"Only {complete} of {count} captures are complete")
    print(f"{info['frames']} frames and {count} captures")
    return samples


def judge(name, samples):
    third = len(samples) // 3
    growth = [statistics.median(values[-third:]) - statistics.median(values[third:-third])
              for values in zip(*samples)]
    steady = all(rise <= noise for rise, noise in zip(growth, FIGURES.values()))
    print(f"{name}:", ", ".join(f"{rise:+.1f} {unit}" for rise, unit in zip(growth, FIGURES)),
          "(steady)" if steady else "(GROWING)")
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
