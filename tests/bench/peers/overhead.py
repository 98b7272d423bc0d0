"""What each tool adds to the frame time of a program that does nothing but call GL."""

import re

import support
from bench.peers.running import Failure, run, say
from bench.peers.table import Result

SECONDS = 0.25
ROUNDS = 11
PEER_ROUNDS = 5
WORKLOADS = ["Empty draws", "Tiny draws"]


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


def time_frames(name, command, library, _):
    """For each workload: the mean elapsed time of a frame, and the program's processor time."""
    output = run(*command, support.PROGRAMS / "gl-cases", "call_bound", "--api", "core3.3",
                 "--window", "glx", "--no-callback", "--argument", SECONDS)
    times = re.findall(r"^frame (\S+) (\S+)$", output, re.MULTILINE)
    if len(times) != len(WORKLOADS) or library not in output:
        raise Failure(f"{name} did not get into the program")
    return [[*map(float, pair)] for pair in times]


def measure(folder):
    tools = list_tools(folder)
    runs = {name: [] for name in tools}
    say("Timing a call-bound program with each tool in turn")
    for turn in range(ROUNDS):
        for name, tool in tools.items():
            if turn < PEER_ROUNDS or name == "bare" or tool[2]:
                runs[name].append(time_frames(name, *tool))

    # The best run, since with or without a tool llvmpipe runs at half speed in some processes.
    def compare(name, workload, clock, limit):
        ours, bare = (min(times[workload][clock] for times in runs[each])
                      for each in (name, "bare"))
        return Result(f"{WORKLOADS[workload]}: {['frame', 'processor'][clock]} time, {name}", ours,
                      bare, "bare", limit)

    for workload in reversed(range(len(WORKLOADS))):
        for name, (_, _, limit) in list(tools.items())[1:]:
            yield compare(name, workload, 0, limit)
            if limit:
                yield compare(name, workload, 1, None)
