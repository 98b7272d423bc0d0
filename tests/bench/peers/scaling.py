"""How time and memory grow with ten times the draws, and with a hundred times the captures."""

import random
import statistics
import time

import support
from bench.peers import running
from bench.peers.table import Result, megabytes, seconds
from support.scripted import frame, random_draw

DRAWS = 600
SAME = 1.25  # two timings of the same few milliseconds differ by this much
RUNS = 3


def record(folder, draws, captures, runs):
    """The session, with the time and memory that recording took."""
    generator = random.Random(1)
    script, session = folder / "frames.txt", folder / f"{draws}x{captures}.drawscope"
    script.write_text("".join(frame(*(random_draw(generator, 64) for _ in range(draws)))
                              for _ in range(captures)))
    times = []
    for _ in range(runs):
        start = time.monotonic()
        running.run("/usr/bin/time", "-f", "%M", "-o", folder / "peak", support.CLI, "record",
                    "--force", "-o", session, "--frame", 2, "--burst", captures, "--",
                    support.PROGRAMS / "gl-cases", "scripted", "--argument", script)
        times.append(time.monotonic() - start)
    return {"session": session, "record": statistics.median(times),
            "record memory": 1024 * int((folder / "peak").read_text())}


def measure(folder):
    running.say("Recording generated frames")
    recorded = [record(folder, DRAWS, 1, RUNS), record(folder, 10 * DRAWS, 1, RUNS),
                record(folder, DRAWS, 100, 1)]
    readings = running.read_sessions([each["session"] for each in recorded])
    base, large, many = ({**each, **reading} for each, reading in zip(recorded, readings))
    for title, work, grown in [("6,000 draws", 10, large), ("100 captures", 100, many)]:
        for what, key, limit, unit in [("time to record", "record", work, seconds),
                                       ("memory to record", "record memory", work, megabytes),
                                       ("open, to a first image", "open", SAME, seconds),
                                       ("open, to every event", "load", work, seconds),
                                       ("select a draw", "select", work, seconds),
                                       ("memory to read", "memory", work, megabytes)]:
            yield Result(f"{title}: {what}", grown[key], base[key], f"one of {DRAWS}", limit, unit)
