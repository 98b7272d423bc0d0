"""Runs programs, and the two readers."""

import json
import random
import statistics
import subprocess
import sys

import support

BUILT = support.BUILD / "tests/bench/peers"
RENDERDOC_SIDE = [sys.executable, "-m", "bench.peers.renderdoc_side"]
PLACES = [place / 1000 for place in random.Random(1).sample(range(1000), 31)]
TIMEOUT = 600
READ_ROUNDS = 9


class Failure(Exception):
    """A figure could not be measured."""


def say(text):
    print("==", text, file=sys.stderr, flush=True)


def last_lines(text):
    return " / ".join(text.strip().splitlines()[-3:])


def run(*command, **options):
    """Returns what the command printed."""
    try:
        result = subprocess.run([*map(str, command)], capture_output=True, text=True,
                                errors="replace", timeout=TIMEOUT, **options)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Failure(error) from None
    if result.returncode:
        raise Failure(f"{command[0]} exited {result.returncode}: {last_lines(result.stderr)}")
    return result.stdout


def read(*command):
    figures = json.loads(run(*command, *PLACES).splitlines()[-1])
    return {**figures, "select": statistics.median(figures["select"])}


def read_sessions(paths):
    """For each: the seconds to `open`, `load`, `select` and take a `history`; `draws`; `memory`.

    Each is so short that one run is at the mercy of the machine, so they take turns, for medians.
    """
    rounds = [[read(BUILT / "bench-reader", path) for path in paths] for _ in range(READ_ROUNDS)]
    return [{name: statistics.median(figures[name] for figures in runs) for name in runs[0]}
            for runs in zip(*rounds)]


def read_renderdoc(path):
    return read(*RENDERDOC_SIDE, "read", path)
