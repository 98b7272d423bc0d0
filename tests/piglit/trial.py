"""Runs one test alone or under capture, and judges the session that it leaves."""

import contextlib
import dataclasses
import json
import os
import re
import resource
import signal
import subprocess
from pathlib import Path
from typing import Any

from piglit.catalogue import ROOT, Test
from support import CLI

ALONE_CPU_SECONDS = 1.5
ALONE_SECONDS = 30
CAPTURED_SECONDS = 600  # the largest tests make 58,000 draws

# A test that only queries GL still passes, but has no frame to capture and so leaves no session.
NO_EVENTS = "pass, with no events"

DRAW_CALL = re.compile(r"gl(Multi(Mode)?)?Draw(Arrays|Elements|Range|TransformFeedback|Tex|Pixels)"
                       r"|glRect|glEvalMesh|glCallList")


@dataclasses.dataclass
class Outcome:
    kind: str  # "pass", NO_EVENTS, or the kind of failure
    detail: str = ""
    draws: int = 0

    @property
    def failed(self) -> bool:
        return self.kind not in ("pass", NO_EVENTS)


class Unsound(Exception):
    """Holds the kind of failure and its detail."""


def execute(command: list[str], seconds: float) -> tuple[int | None, str, str]:
    """Returns the exit status, or None if time ran out, and both outputs."""
    env = {**os.environ, "PIGLIT_SOURCE_DIR": str(ROOT), "PIGLIT_PLATFORM": "mixed_glx_egl"}
    with subprocess.Popen(command, cwd=ROOT, env=env, text=True, errors="replace",
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          start_new_session=True) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
            return process.returncode, output, errors
        except subprocess.TimeoutExpired:
            return None, "", ""
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def verdict(output: str) -> str:
    results = re.findall(r'PIGLIT: \{"result": "(\w+)"', output)
    return str(results[-1]) if results else "no result"


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_alone(test: Test) -> str:
    """Returns piglit's verdict, or why the test is of no use here."""
    if not os.access(test.command[0], os.X_OK):
        return "not installed"
    before = children_cpu_seconds()
    status, output, _ = execute(test.command, ALONE_SECONDS)
    if status is None or children_cpu_seconds() - before > ALONE_CPU_SECONDS:
        return "slow"
    return "crash" if status != 0 and verdict(output) == "pass" else verdict(output)


def ask(subcommand: str, session: Path) -> Any:
    status, output, errors = execute([str(CLI), subcommand, "--json", str(session)],
                                     CAPTURED_SECONDS)
    if status != 0:
        raise Unsound(f"`{subcommand}` fails", errors.strip() or output.strip())
    return json.loads(output)


def count_draws(calls: list[dict[str, Any]]) -> int:
    """Counts the calls that are draws: those that no list swallows and no glBegin encloses."""
    draws = 0
    compiling = in_primitive = False
    for call in calls:
        name = call["call"]
        if name in ("glNewList", "glEndList"):
            if "error" not in call:
                compiling = call["arguments"].get("mode") == "GL_COMPILE"
        elif compiling:
            continue
        elif name == "glBegin":
            in_primitive = True
        elif name == "glEnd":
            draws += in_primitive
            in_primitive = False
        elif not in_primitive and DRAW_CALL.match(name):
            draws += 1
    return draws


def judge(session: Path, status: int, complaint: str) -> int:
    """Returns the number of draws in a sound session."""
    ask("check", session)
    info = ask("info", session)
    counted = sum(value or 0 for counter in ask("counters", session)["counters"]
                  if counter["id"] == "draw_calls" for value in counter["values"])
    if not info["captures"]:
        raise Unsound("no capture", complaint)
    if status != 0:
        raise Unsound("`record` fails", complaint)
    capture = info["captures"][-1]
    if not capture["complete"]:
        raise Unsound("incomplete capture", capture["reason"])

    draws = [event for event in ask("events", session) if event["kind"] == "draw"]
    called = count_draws(ask("calls", session))
    if not len(draws) == called == counted:
        raise Unsound("draws disagree", f"{len(draws)} events, {called} calls, {counted:g} counted")
    if draws:
        status_of_state, _, errors = execute([str(CLI), "state", "--json", str(session), "--event",
                                              str(draws[-1]["event"])], CAPTURED_SECONDS)
        if status_of_state != 0:
            raise Unsound("`state` fails", errors.strip())
    return len(draws)


def record_command(test: Test, session: Path) -> list[str]:
    """With exit as the delimiter, one capture holds all the frames of all the surfaces."""
    return [str(CLI), "record", "--force", "-o", str(session), "--frame", "1",
            "--delimiter", "exit", "--", *test.command]


def run_captured(test: Test, session: Path) -> Outcome:
    session.unlink(missing_ok=True)
    status, output, errors = execute(record_command(test, session), CAPTURED_SECONDS)
    if status is None:
        return Outcome("time ran out")
    complaint = errors.strip().rpartition("\n")[2]
    if verdict(output + errors) == "no result":
        return Outcome("the test died", complaint)
    if verdict(output + errors) != "pass":
        return Outcome("the test no longer passes", " | ".join((errors + output).splitlines()[:3]))
    if not session.exists() and re.search("after 0 frames|never used OpenGL", complaint):
        return Outcome(NO_EVENTS)
    try:
        return Outcome("pass", draws=judge(session, status, complaint))
    except Unsound as failure:
        return Outcome(*failure.args)
