"""Measures Drawscope beside RenderDoc, apitrace and MangoHud, and prints each figure as a ratio.

It exits 1 if a figure misses its target or could not be measured.
"""

import argparse
import contextlib
import os
import pathlib
import re
import sys
import tempfile
import time

import support
from bench.peers import overhead, scaling
from bench.peers.games import GAMES, Game
from bench.peers.running import Failure, say
from bench.peers.table import Result, Unmeasured, markdown, megabytes
from support import network
from support.desktop import Desktop


def stall(level, limit):
    def measure(game):
        yield Result(f"captured frame, level {level}", game.stalls[level], game.stalls["RenderDoc"],
                     "RenderDoc", limit)
    return measure


def reading(what, key, speedup):
    def measure(game):
        yield Result(what, game.reading[key], game.renderdoc_reading[key], "RenderDoc",
                     1 / speedup, speedup=True)
    return measure


def opening(game):
    for what, key in ("open, to a first image", "open"), ("open, to every event", "load"):
        yield Result(what, game.reading[key], game.renderdoc_reading["open"], "RenderDoc", 1 / 20,
                     speedup=True)


def apitrace(game):
    if game.name == "openarena":  # SuperTuxKart would add two minutes
        yield Result("open, to a first image", game.reading["open"], game.apitrace_image,
                     "apitrace", None, speedup=True)


def size(game):
    yield Result("file size", game.session.stat().st_size, game.renderdoc_file.stat().st_size,
                 "RenderDoc", 0.6 if game.name == "supertuxkart" else 1, megabytes)


def agent_memory(game):
    yield Result("agent's extra memory", game.draw_stall.memory, 300e6, "limit", 1, megabytes)


def workbench_memory(game):
    yield Result("workbench's memory", game.workbench_memory, 400e6, "limit", 1, megabytes)


GAME_ROWS = {
    "draw-stall": stall("draw", 1),
    "pass-stall": stall("pass", 0.5),
    "open": opening,
    "apitrace": apitrace,
    "select": reading("select a draw", "select", 20),
    "history": reading("history of a pixel", "history", 100),
    "size": size,
    "agent-memory": agent_memory,
    "workbench-memory": workbench_memory,
}
ROWS = ["overhead", *GAME_ROWS, "scaling"]


def parse_size(text):
    if not re.fullmatch(r"[1-9]\d*x[1-9]\d*", text):
        raise argparse.ArgumentTypeError("it should be such as 1280x720")
    return text.split("x")


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, metavar="ROW",
                        help=f"measure only this; may be repeated: {', '.join(ROWS)}")
    parser.add_argument("--program", action="append", choices=GAMES, help="run only this game")
    parser.add_argument("--size", type=parse_size, default="1280x720",
                        help="of the games (default: %(default)s)")
    parser.add_argument("--markdown", type=pathlib.Path, default=support.BUILD / "bench.md",
                        metavar="FILE", help="where the table is written (default: %(default)s)")
    parser.add_argument("--keep", type=os.path.abspath, metavar="FOLDER",
                        help="leave the captures and logs here")
    return parser.parse_args()


def prepare(stack, keep):
    """Gives everything that follows a scratch home and a desktop of its own."""
    scratch = pathlib.Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ds-bench-")))
    for name in "home", "agents", "x11":
        (scratch / name).mkdir(mode=0o700)
    # In a private network, an X server cannot tell which of the sockets there are in use.
    os.makedirs("/tmp/.X11-unix", exist_ok=True)
    network.cover("/tmp/.X11-unix", scratch / "x11")
    for name in list(os.environ):
        if name.startswith("XDG_") or name in ("WAYLAND_DISPLAY", "DRAWSCOPE_TOKEN"):
            del os.environ[name]
    os.environ.update(HOME=str(scratch / "home"), DRAWSCOPE_RUNTIME_DIR=str(scratch / "agents"),
                      SDL_VIDEODRIVER="x11", SDL_AUDIODRIVER="dummy", ALSOFT_DRIVERS="null")
    desktop = stack.enter_context(Desktop((1920, 1080)))
    os.environ.update({name: desktop.env[name] for name in ("DISPLAY", "DBUS_SESSION_BUS_ADDRESS")})
    folder = pathlib.Path(keep or scratch)
    folder.mkdir(parents=True, exist_ok=True)
    return folder, desktop


def collect(row, results, prefix=""):
    collected = []
    try:
        collected.extend(results)
    except (Failure, AssertionError) as failure:
        say(f"{prefix}{row}: {failure}")
        collected.append(Unmeasured(row, str(failure)))
    for result in collected:
        result.what = prefix + result.what
    return collected


def main():
    options = parse_arguments()
    network.enter()
    rows, results = options.row or ROWS, []
    start, load = time.monotonic(), os.getloadavg()[0]
    with contextlib.ExitStack() as stack:
        folder, desktop = prepare(stack, options.keep)
        if "overhead" in rows:
            results += collect("overhead", overhead.measure(folder))
        for name in options.program or GAMES:
            game = Game(name, options.size, folder, desktop)
            for row in filter(rows.__contains__, GAME_ROWS):
                results += collect(row, GAME_ROWS[row](game), f"{game.title}: ")
        if "scaling" in rows:
            results += collect("scaling", scaling.measure(folder))

    text = (f"{markdown(results)}\nOn {os.cpu_count()} processors, with a load of {load:.1f} at "
            f"the start. The run took {time.monotonic() - start:.0f} s.\n")
    print(text, end="")
    options.markdown.write_text(text)
    return 0 if all(result.met for result in results) else 1


if __name__ == "__main__":
    sys.exit(main())
