"""What each tool adds to the frame time of a program that does nothing but call GL."""

import re
import statistics

import support
from bench.peers.running import Failure, run, say
from bench.peers.table import Result

FRAMES = 500
ROUNDS = 9


def list_tools(folder):
    """For each: its command, the library that it must get into the program, and its target."""
    return {
        "bare": ([], "libGLX", None),
        "agent loaded": ([support.CLI, "run", "--"], "libdrawscope-agent", 1.05),
        "recording counters": ([support.CLI, "record", "--force", "-o",
                                folder / "counters.drawscope", "--"], "libdrawscope-agent", 1.10),
        "MangoHud": (["mangohud", "--dlsym"], "libMangoHud", None),
        "RenderDoc": (["renderdoccmd", "capture", "--wait-for-exit"], "librenderdoc", None),
        "apitrace": (["apitrace", "trace", "-o", folder / "calls.trace"], "glxtrace", None),
    }


def time_frames(name, command, library):
    """The mean elapsed time of a frame, and its mean processor time in the program."""
    output = run(*command, support.PROGRAMS / "gl-cases", "call_bound", "--api", "core3.3",
                 "--window", "glx", "--no-callback", "--argument", FRAMES)
    times = re.search(r"^frame seconds (\S+) (\S+)$", output, re.MULTILINE)
    if not times or library not in output:
        raise Failure(f"{name} did not get into the program")
    return float(times[1]), float(times[2])


def measure(folder):
    tools = list_tools(folder)
    say(f"Timing a call-bound program, {ROUNDS} times with each tool")
    rounds = [{name: time_frames(name, *tool[:2]) for name, tool in tools.items()}
              for _ in range(ROUNDS)]

    def median(name, clock):
        return statistics.median(times[name][clock] for times in rounds)

    for clock, title in enumerate(["frame time", "processor time"]):
        for name, (_, _, limit) in list(tools.items())[1:]:
            if limit or not clock:
                yield Result(f"Call-bound {title}, {name}", median(name, clock),
                             median("bare", clock), "bare", None if clock else limit)
