"""What apitrace knows about a program: its draws, and the images and state after each."""

import base64
import contextlib
import dataclasses
import json
import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray

from oracle import OracleError

PRESENT = r"glXSwapBuffers|eglSwapBuffers\w*"
DRAW = (r"gl(?:Multi)?Draw(?:Arrays|Elements|RangeElements|TransformFeedback|Tex[sifx])\w*"
        r"|glCallLists?|glDrawPixels|glRect[sifd]v?|glEvalMesh[12]")
BRACKET = r"glBegin|glEnd|glNewList|glEndList"


@dataclasses.dataclass(frozen=True)
class Draw:
    number: int  # of the call that completes it
    call: str


def run(*command: object) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        raise OracleError(f"{' '.join(words)[:200]} failed:\n{result.stderr[-2000:]}")
    return result.stdout


class Trace:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.frames: list[list[Draw]] = []
        self.retracer = "glretrace"
        dump = run("apitrace", "dump", "--color=never", "--multiline=no", "--arg-names=no",
                   f"--grep=^({PRESENT}|{DRAW}|{BRACKET})$", path)
        draws: list[Draw] = []
        compiling = immediate = False
        for number, call in re.findall(r"^(\d+) (\w+)\(", dump, re.MULTILINE):
            if re.fullmatch(PRESENT, call):
                self.frames.append(draws)
                self.retracer = "eglretrace" if call.startswith("egl") else "glretrace"
                draws = []
            elif call in ("glNewList", "glEndList"):
                compiling = call == "glNewList"
            elif compiling:
                continue
            elif call == "glBegin":
                immediate = True
            elif call == "glEnd":
                immediate = False
                draws.append(Draw(int(number), "glBegin"))
            elif not immediate:
                draws.append(Draw(int(number), call))

    @classmethod
    def record(cls, program: list[str], path: Path, apis: list[str], seconds: float) -> "Trace":
        """Traces with each window system in turn, until one sees the program present."""
        output = b""
        for api in apis:
            path.unlink(missing_ok=True)
            with subprocess.Popen(["apitrace", "trace", "--api", api, "-o", str(path), *program],
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  start_new_session=True) as process:
                output = finish(process, seconds)
            if path.exists() and path.stat().st_size > 0 and (trace := cls(path)).frames:
                return trace
        raise OracleError(f"apitrace saw {program[0]} present no frame within {seconds:g} s:\n"
                          + output[-2000:].decode(errors="replace"))

    def replay_command(self, *options: str) -> list[str]:
        return [self.retracer, "--headless", "--benchmark", *options, str(self.path)]

    def snapshots(self, draws: list[Draw], folder: Path) -> dict[int, dict[str, Path]]:
        """Maps a call number to its images: `mrt0`, `mrt1`… by draw buffer, `z` and `s`."""
        calls = folder / "calls.txt"
        calls.write_text("".join(f"{draw.number}\n" for draw in draws))
        run(*self.replay_command("--mrt", "--snapshot-alpha", f"--snapshot-prefix={folder}/call-",
                                 f"--snapshot=@{calls}"))
        images: dict[int, dict[str, Path]] = {draw.number: {} for draw in draws}
        for path in sorted(folder.glob("call-*.png")):
            _, number, name = path.stem.split("-")
            images[int(number)][name] = path
        return images

    def state(self, draw: Draw) -> dict[str, Any]:
        text = run(*self.replay_command(f"--dump-state={draw.number}"))
        # Mesa prints warnings before it, and its strings hold raw line breaks.
        state: dict[str, Any] = json.loads(text[text.index("{"):], strict=False)
        return state


def finish(process: "subprocess.Popen[bytes]", seconds: float) -> bytes:
    """Returns the output of a process group's leader, ending the group if time runs out."""
    try:
        return process.communicate(timeout=seconds)[0]
    except subprocess.TimeoutExpired:
        # apitrace writes out what it has on an interrupt. Games may then hang.
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=3)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return process.communicate()[0]


def depth_in_state(state: dict[str, Any]) -> NDArray[numpy.float32] | None:
    """The depth attachment as floats, where the state holds one as a single PFM image."""
    for name, image in state.get("framebuffer", {}).items():
        if name in ("GL_DEPTH_COMPONENT", "GL_DEPTH_ATTACHMENT") and image["__depth__"] == 1:
            data = base64.b64decode(image["__data__"])
            shape = image["__height__"], image["__width__"]
            if data.startswith(b"Pf"):
                return numpy.frombuffer(data[-4 * shape[0] * shape[1]:], "<f4").reshape(shape)
    return None
