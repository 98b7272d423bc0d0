"""Captures one frame of a game with each tool. Each figure is measured when it is first wanted."""

import contextlib
import dataclasses
import functools
import os
import re
import signal
import statistics
import subprocess
import time

import support
from bench.peers import running
from bench.peers.running import Failure, say
from support.ui import Workbench

# The engine itself, since RenderDoc does not follow the script that starts it.
OPENARENA = """/usr/lib/ioquake3/ioquake3 +set com_basegame baseoa
    +set fs_basepath /usr/lib/openarena +set com_homepath .openarena +set com_legacyprotocol 71
    +set com_protocol 71 +set r_mode -1 +set r_customwidth {0} +set r_customheight {1}
    +set r_fullscreen 0 +set s_initsound 0 +set net_enabled 0 +set com_introplayed 1
    +set com_hunkMegs 512 +set cl_renderer opengl2 +set timedemo 1 +demo demo088-test1"""
SUPERTUXKART = """/usr/games/supertuxkart --windowed --screensize={0}x{1} --no-sound
    --disable-polling --seed=1 -R --track=cocoa_temple --numkarts=20 --enable-dynamic-lights
    --shadows=512 --enable-glow --enable-bloom --enable-ssao --enable-mlaa
    --disable-texture-compression --disable-hd-textures --anisotropic=0"""

# Each game's title, command, and the frame to capture: the four before it must show the scene.
GAMES = {"openarena": ("OpenArena", OPENARENA, 60),
         "supertuxkart": ("SuperTuxKart", SUPERTUXKART, 31)}
STALL_ROUNDS = 3


@dataclasses.dataclass
class Stall:
    """A capture as the probe saw it. Tools also work in the frames on either side of it."""

    seconds: float
    memory: int

    @classmethod
    def read(cls, log, frame):
        lines = [None, *([*map(float, line.split())] for line in log.read_text().splitlines())]
        times = {n: lines[n][0] - lines[n - 1][0] for n in range(frame - 4, frame + 2)}
        normal = statistics.median(times[n] for n in range(frame - 4, frame - 1))
        around = range(frame - 1, frame + 2)
        return cls(sum(times[n] for n in around) - 2 * normal,
                   1024 * (max(lines[n][2] for n in around) - lines[frame - 2][1]))


def remembered(method):
    """As cached_property, but it remembers a Failure too, so that no game is run in vain twice."""
    @functools.cache
    def attempt(self):
        try:
            return method(self)
        except Failure as failure:
            return failure

    def get(self):
        if isinstance(attempt(self), Failure):
            raise attempt(self)
        return attempt(self)
    return property(get)


class Game:
    def __init__(self, name, size, folder, desktop):
        self.name, self.desktop = name, desktop
        self.title, command, self.frame = GAMES[name]
        self.command = command.format(*size).split()
        self.folder = folder / name
        self.folder.mkdir(exist_ok=True)

    def _play(self, name, tool, is_finished=None):
        """Runs the game under a tool, which ends by itself or is ended once it `is_finished`."""
        say(f"{self.title}: making {name}")
        probe_log, output = self.folder / f"{name}.frames", self.folder / f"{name}.log"
        (self.folder / name).unlink(missing_ok=True)
        probe_log.write_text("")
        deadline = time.monotonic() + running.TIMEOUT

        def has_frames():
            return probe_log.read_text().count("\n") > self.frame

        with output.open("w") as log:
            process = subprocess.Popen(
                [*map(str, tool), *self.command], stdin=subprocess.DEVNULL, stdout=log, stderr=log,
                start_new_session=True, env={**os.environ, "FRAME_PROBE_LOG": str(probe_log),
                                             "LD_PRELOAD": str(running.BUILT / "frame-probe.so")})
        try:
            while process.poll() is None and not (is_finished and has_frames() and is_finished()):
                if time.monotonic() > deadline:
                    raise Failure(f"{name} took more than {running.TIMEOUT} s")
                time.sleep(0.2)
            if process.returncode or not has_frames():
                raise Failure(running.last_lines(output.read_text(errors="replace")))
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return Stall.read(probe_log, self.frame)

    def _record(self, level):
        name = f"{level}.drawscope"
        return self._play(name, [support.CLI, "record", "-o", self.folder / name, "--level", level,
                                 "--frame", self.frame, "--frames", self.frame + 2, "--"])

    def _record_with_renderdoc(self):
        path = self.folder / "frame.rdc"
        return self._play(path.name, [*running.RENDERDOC_SIDE, "capture", path, self.frame],
                          path.exists)

    @remembered
    def draw_stall(self):
        return self._record("draw")

    @remembered
    def renderdoc_stall(self):
        return self._record_with_renderdoc()

    @remembered
    def stalls(self):
        """The median seconds at each level and with RenderDoc, which take turns."""
        rounds = [(self.draw_stall, self.renderdoc_stall, self._record("pass"))]
        rounds += [(self._record("draw"), self._record_with_renderdoc(), self._record("pass"))
                   for _ in range(STALL_ROUNDS - 1)]
        return {name: statistics.median(stall.seconds for stall in stalls)
                for name, stalls in zip(("draw", "RenderDoc", "pass"), zip(*rounds))}

    @property
    def session(self):
        return self.draw_stall and self.folder / "draw.drawscope"

    @property
    def renderdoc_file(self):
        return self.renderdoc_stall and self.folder / "frame.rdc"

    @remembered
    def reading(self):
        return running.read_sessions([self.session])[0]

    @remembered
    def renderdoc_reading(self):
        path = self.renderdoc_file
        say(f"{self.title}: replaying with RenderDoc")
        figures = running.read_renderdoc(path)
        if abs(figures["draws"] / self.reading["draws"] - 1) > 0.1:
            raise Failure(f"the frames differ: RenderDoc's has {figures['draws']} draws, and "
                          f"Drawscope's {self.reading['draws']}")
        return figures

    @remembered
    def apitrace_image(self):
        """The seconds that apitrace takes to give the image of the frame."""
        trace = self.folder / "game.trace"
        frames = self.folder / f"{trace.name}.frames"
        # It writes in blocks, and the last is lost when it is ended.
        self._play(trace.name, ["apitrace", "trace", "-o", trace],
                   lambda: frames.read_text().count("\n") > self.frame + 10)
        calls = running.run("apitrace", "dump", "--color=never", "--calls=frame", trace)
        presents = re.findall(r"^(\d+) (?:glX|egl)SwapBuffers", calls, re.MULTILINE)
        if len(presents) < self.frame:
            raise Failure(f"apitrace recorded only {len(presents)} frames")
        start = time.monotonic()
        running.run("glretrace", "--headless", "-s", self.folder / "apitrace-", "-S",
                    presents[self.frame - 1], trace)
        return time.monotonic() - start

    @remembered
    def workbench_memory(self):
        """The most that is resident, with GTK's default renderer, while ten events are visited."""
        events = support.query("info", self.session)["captures"][0]["events"]
        say(f"{self.title}: opening the workbench")
        workbench = Workbench(self.desktop, self.folder, self.session, env={"GSK_RENDERER": None})
        with contextlib.closing(workbench):
            workbench.wait_capture()
            for place in running.PLACES[:10]:
                workbench.select_event(1 + int(place * events))
                workbench.settle()
            with open(f"/proc/{workbench.process.pid}/status") as status:
                return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])
