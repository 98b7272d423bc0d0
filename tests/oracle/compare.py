"""Compares one frame of a trace with Drawscope's capture of its replay."""

import concurrent.futures
import dataclasses
import math
import os
import re
from collections import Counter
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray
from PIL import Image

from oracle import OracleError
from oracle.apitrace import Draw, Trace, depth_in_state
from support import cli, query

Pixels = NDArray[numpy.float64]


@dataclasses.dataclass
class Report:
    tally: Counter[str] = dataclasses.field(default_factory=Counter)
    mismatches: list[str] = dataclasses.field(default_factory=list)


def capture(trace: Trace, frame: int, session: Path) -> None:
    result = cli("record", "-o", session, "--force", "--frame", frame, "--frames", frame, "--",
                 *trace.replay_command(), status=None, timeout=None)
    if result.returncode != 0:
        raise OracleError(f"Drawscope could not capture the replay:\n{result.stderr[-2000:]}")


def read_png(path: Path) -> tuple[Pixels, int]:
    """Returns rows of pixels of channels from 0 to 1, and the file's bits per channel."""
    with path.open("rb") as file:
        bits = file.read(25)[24]
    with Image.open(path) as image:
        # Pillow keeps 16 bits only for grey images.
        scale = 65535 if image.mode.startswith("I") else 255
        return numpy.atleast_3d(numpy.asarray(image) / scale), bits


def describe_difference(ours: Pixels, theirs: Pixels, tolerance: float) -> str | None:
    if ours.shape[:2] != theirs.shape[:2]:
        return (f"is {ours.shape[1]}x{ours.shape[0]}, "
                f"but {theirs.shape[1]}x{theirs.shape[0]} for apitrace")
    channels = min(ours.shape[2], theirs.shape[2])
    wrong = (abs(ours[..., :channels] - theirs[..., :channels]) > tolerance).any(axis=2)
    if not wrong.any():
        return None
    y, x = numpy.argwhere(wrong)[0]
    return (f"differs in {wrong.sum()} pixels; at {x},{y} it is {ours[y, x].round(5).tolist()}, "
            f"but {theirs[y, x].round(5).tolist()} for apitrace")


def flatten(value: Any) -> list[float]:
    if isinstance(value, list):
        return [number for item in value for number in flatten(item)]
    return [math.nan if value is None else float(value)]


def same_numbers(ours: list[float], theirs: list[float]) -> bool:
    # apitrace prints seven significant digits.
    return len(ours) == len(theirs) and numpy.allclose(ours, theirs, 1e-6, 1e-37, equal_nan=True)


def spread(count: int, wanted: int | None) -> set[int]:
    """Picks indices evenly, the first and the last among them."""
    if wanted is None or wanted >= count:
        return set(range(count))
    return set(numpy.linspace(0, count - 1, wanted).round().astype(int).tolist())


class DrawCheck:
    """The checks of one draw."""

    def __init__(self, session: Path, event: int, draw: Draw, folder: Path) -> None:
        self.session = session
        self.event = event
        self.draw = draw
        self.folder = folder
        self.report = Report()

    @property
    def state(self) -> Any:
        return query("state", self.session, "--event", self.event)

    def mismatch(self, text: str) -> None:
        self.report.mismatches.append(
            f"event {self.event} (call {self.draw.number}, {self.draw.call}): {text}")

    def compare_image(self, attachment: str, theirs: Pixels, step: float) -> None:
        """`step` is the precision of the coarser side, allowed where one side had to round."""
        path = self.folder / f"event-{self.event}-{attachment}.png"
        result = cli("image", self.session, "--event", self.event, "--attachment", attachment,
                     "-o", path, status=None)
        if result.returncode != 0:
            self.mismatch(f"no {attachment} image: {result.stderr.strip()}")
            return
        ours, bits = read_png(path)
        difference = describe_difference(ours, theirs, 0 if bits == 8 else 1.01 * step)
        if difference:
            self.mismatch(f"{attachment} {difference}")
        else:
            path.unlink()

    def check_snapshots(self, snapshots: dict[str, Path]) -> None:
        if not snapshots:
            self.report.tally["draws of which apitrace gives no image"] += 1
        targets = self.state.get("raster_operations", {}).get("targets", [])
        for name, path in snapshots.items():
            attachment = {"z": "depth", "s": "stencil"}.get(name)
            if attachment is None:
                index = int(name.removeprefix("mrt"))
                attachment = targets[index]["attachment"] if index < len(targets) else name
            self.compare_image(attachment, read_png(path)[0], 1 / 255)
            self.report.tally[f"{attachment.rstrip('0123456789')} images"] += 1

    def check_state(self, state: dict[str, Any]) -> None:
        self.report.tally["draws whose state was dumped"] += 1
        self.check_uniforms(state.get("uniforms", {}))
        depth = depth_in_state(state)
        if depth is not None:
            self.compare_image("depth", numpy.atleast_3d(depth.astype(float)), 1 / 65535)
            self.report.tally["depth images at 16 bits"] += 1

    def check_uniforms(self, dumped: dict[str, Any]) -> None:
        theirs: dict[str, list[float]] = {}
        for name, value in dumped.items():
            if not name.startswith("gl_"):
                theirs.setdefault(re.sub(r"\[\d+\]$", "", name), []).extend(flatten(value))
        for uniform in self.state["uniforms"]:
            name = uniform["name"]
            if name in theirs:
                ours, expected = flatten(uniform["value"]), theirs.pop(name)
                self.report.tally["uniforms"] += 1
                if not same_numbers(ours, expected):
                    self.mismatch(f"uniform {name} is {ours}, but {expected} for apitrace")
            elif "block" in uniform:
                self.report.tally["block members that apitrace does not dump"] += 1
            elif not name.startswith(("gl_", "program.")):
                self.mismatch(f"uniform {name} is unknown to apitrace")
        for name in theirs:
            self.mismatch(f"uniform {name} was not captured")


def compare(trace: Trace, frame: int, session: Path, folder: Path, images: int | None,
            states: int | None) -> Report:
    """Checks the pixels of `images` draws and the uniforms of `states` draws (None: of all)."""
    draws = trace.frames[frame - 1]
    if not draws:
        raise OracleError(f"frame {frame} has no draws; choose another with --frame")
    events = [event for event in query("events", session) if event["kind"] == "draw"]
    report = Report(Counter(draws=len(draws)))
    if len(events) != len(draws):
        report.mismatches.append(f"{len(events)} draws were captured; apitrace has {len(draws)}")
        return report
    snapshots = trace.snapshots([draws[i] for i in sorted(spread(len(draws), images))], folder)
    sampled = spread(len(draws), states)

    def check(index: int) -> Report:
        draw, event = draws[index], events[index]
        checks = DrawCheck(session, event["event"], draw, folder)
        if event["call"] != draw.call:
            checks.mismatch(f"captured as {event['call']}")
        if draw.number in snapshots:
            checks.check_snapshots(snapshots[draw.number])
        if index in sampled:
            checks.check_state(trace.state(draw))
        return checks.report

    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for part in pool.map(check, range(len(draws))):
            report.tally += part.tally
            report.mismatches += part.mismatches
    return report
