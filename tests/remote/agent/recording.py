"""Records the programs of tests/programs, and reads the sessions back through the CLI.

Every program that is recorded here also runs bare, and must report the same image, state, errors
and debug messages both times.
"""

import contextlib
import difflib
import functools
import itertools
import json
import math
import os
import struct
import subprocess
import time

from PIL import Image

import support
from support import PROGRAMS, cli, query

CASES = PROGRAMS / "gl-cases"
LOADING = PROGRAMS / "loading"
WIDTH, HEIGHT, CELL = 80, 48, 16
COLORS = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1), (1, 0, 1, 1), (0, 1, 1, 1),
          (1, 1, 1, 1)]
QUAD = [(-1, -1), (1, -1), (-1, 1), (1, 1)]

# "-plain" makes the agent ignore optional extensions.
GLES2 = ("es2.0", "es2.0-plain")
GLES3 = ("es3.2", "es3.2-plain")
MODERN = ("core4.5", *GLES3)
EVERY_API = ("gl2.1", *MODERN, *GLES2)

SCALARS = {"GL_FLOAT": "f", "GL_DOUBLE": "d", "GL_BYTE": "b", "GL_UNSIGNED_BYTE": "B",
           "GL_SHORT": "h", "GL_UNSIGNED_SHORT": "H", "GL_INT": "i", "GL_UNSIGNED_INT": "I"}


def color(cell):
    return COLORS[cell % len(COLORS)]


def color_bytes(cell):
    return tuple(255 * channel for channel in color(cell))


def middle(cell):
    return cell % 5 * CELL + CELL // 2, cell // 5 * CELL + CELL // 2


def picture(cells):
    """The window with each of `cells`, a list or a map from cell to colour number, painted."""
    image = Image.new("RGBA", (WIDTH, HEIGHT), (0, 0, 0, 255))
    for cell in cells:
        x, y = cell % 5 * CELL, cell // 5 * CELL
        number = cells[cell] if isinstance(cells, dict) else cell
        image.paste(color_bytes(number), (x, y, x + CELL, y + CELL))
    return image


def api_environment(api):
    """Mesa gives the newest version that it has, unless it is told to hold back."""
    name, _, plain = api.partition("-")
    env = {"DRAWSCOPE_NO_EXTENSIONS": "1"} if plain else {}
    if name.startswith("es") and name not in ("es1.1", "es3.2"):
        env["MESA_GLES_VERSION_OVERRIDE"] = name[2:]
    elif not name.startswith("es") and name[-3:] != "4.5":
        env["MESA_GL_VERSION_OVERRIDE"] = name[-3:] + ("COMPAT" if "gl3" <= name else "")
    return env


def for_each(*variants):
    """Makes a test of its own, within a Test, for each variant: a value, or a tuple of them."""
    def mark(method):
        method.variants = variants
        return method
    return mark


def crossed(*lists):
    return tuple(itertools.product(*lists))


def wait_for(condition, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


def facts(report, key):
    """The values of a report's lines that have that key."""
    return [line[len(key) + 1:] for line in report if line.startswith(key + " ")]


class Session:
    """One capture of a session file, the last by default. Events are their JSON objects."""

    def __init__(self, path, capture=None):
        self.path = path
        self.chosen = ["--capture", capture] if capture else []
        self.report = []
        self.result = None
        self._states = {}

    def capture(self, number):
        return Session(self.path, number)

    def facts(self, key):
        return facts(self.report, key)

    @functools.cached_property
    def info(self):
        return query("info", self.path)

    @property
    def captures(self):
        return self.info["captures"]

    @property
    def messages(self):
        """All that the agent and the host had to tell the user."""
        lines = [line["text"] for run in self.info["runs"] for line in run["log"]
                 if line["source"] not in ("stdout", "stderr", "gl", "debug")]
        return "\n".join(lines + [text for item in self.captures for text in item["notices"]])

    @functools.cached_property
    def events(self):
        return query("events", self.path, *self.chosen)

    def of_kind(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    @property
    def draws(self):
        return self.of_kind("draw")

    @functools.cached_property
    def calls(self):
        return query("calls", self.path, *self.chosen)

    @functools.cached_property
    def counters(self):
        return query("counters", self.path)

    def counter(self, name):
        return next(item for item in self.counters["counters"] if item["id"] == name)["values"]

    def draws_per_frame(self):
        """Leaves out the last frame if it only holds the program's look at its own picture."""
        values = self.counter("draw_calls")
        return values[:-1] if values and values[-1] == 0 else values

    def at(self, event):
        return [self.path, *self.chosen, "--event", event["event"]]

    def state(self, event):
        if event["event"] not in self._states:
            self._states[event["event"]] = query("state", *self.at(event))
        return self._states[event["event"]]

    def uniforms(self, event):
        return {item["name"]: item["value"] for item in self.state(event)["uniforms"]}

    def sources(self, event):
        return {item["stage"]: item["source"] for item in self.state(event)["shaders"]}

    @staticmethod
    def flags(which):
        return [word for name, value in which.items() for word in (f"--{name}", value)]

    def image(self, event, **which):
        path = self.path.with_suffix(".png")
        cli("image", *self.at(event), *self.flags(which), "-o", path)
        with Image.open(path) as image:
            loaded = image.convert("RGBA")
        path.unlink()
        return loaded

    def probe(self, event, point=(0, 0), **which):
        return query("pixel", *self.at(event), *self.flags(which), "--at", "%d,%d" % point)

    def pixel(self, event, point=(0, 0), **which):
        return tuple(self.probe(event, point, **which)["value"])

    def why_missing(self, event, **which):
        return cli("pixel", *self.at(event), *self.flags(which), "--at", "0,0", status=2).stderr

    def blob(self, node):
        path = self.path.with_suffix(".bin")
        cli("blob", self.path, node["blob"], "-o", path)
        data = path.read_bytes()
        path.unlink()
        return data

    def numbers(self, binding, code, count, field="data"):
        """The first numbers of a bound range of a buffer."""
        start = binding["offset"] - binding["data_offset"]
        return struct.unpack_from(f"{count}{code}", self.blob(binding[field]), start)

    def attribute(self, event, name):
        attributes = self.state(event)["vertex_input"]["attributes"]
        return next(item for item in attributes if item["name"] == name)

    def elements(self, event, name, numbers):
        attribute = self.attribute(event, name)
        data = self.blob(attribute["data"])
        layout = f"{attribute['components']}{SCALARS[attribute['type']]}"
        starts = [attribute["offset"] + number * attribute["stride"] - attribute["data_offset"]
                  for number in numbers]
        assert min(starts) >= 0, f"the data of {name} starts after its first element"
        return [struct.unpack_from(layout, data, start) for start in starts]

    def vertices(self, event, name="position"):
        """An attribute's value for each vertex that a draw fetched, over all its sub-draws."""
        source = self.state(event)["vertex_input"]
        indices, numbers = source.get("indices"), []
        for draw in source["draws"]:
            span = range(draw["first"], draw["first"] + draw["count"])
            if indices:
                values = self.numbers(indices, SCALARS[indices["type"]], span.stop)
                span = [values[i] + draw["base_vertex"] for i in span
                        if values[i] != indices.get("restart_index")]
            numbers += span
        return self.elements(event, name, numbers)


class Test(support.TestCase):
    maxDiff = None

    def __init_subclass__(cls):
        for name, method in list(vars(cls).items()):
            if hasattr(method, "variants"):
                delattr(cls, name)
                for variant in method.variants:
                    values = variant if isinstance(variant, tuple) else (variant,)
                    label = "_".join(str(value) for value in values if value != "")
                    label = "".join(c if c.isalnum() else "_" for c in label)
                    setattr(cls, f"{name}_{label}", functools.partialmethod(method, *values))

    def shortDescription(self):
        return None

    def setUp(self):
        super().setUp()
        self.serial = itertools.count(1)
        runtime = self.folder / "agents"
        runtime.mkdir(0o700)
        self.env = {"DRAWSCOPE_RUNTIME_DIR": str(runtime), "LP_NUM_THREADS": "2"}

    def use_driver(self, library, **variables):
        """Puts one of the vendor libraries of tests/programs in the place of Mesa's EGL."""
        vendor = self.folder / "vendor.json"
        vendor.write_text(json.dumps({"file_format_version": "1.0.0",
                                      "ICD": {"library_path": str(PROGRAMS / library)}}))
        self.env.update(__EGL_VENDOR_LIBRARY_FILENAMES=str(vendor), **variables)

    def new_path(self, suffix):
        return self.folder / f"{next(self.serial)}.{suffix}"

    def environment(self, report, env=None):
        return {**os.environ, **self.env, "TEST_REPORT": str(report), **(env or {})}

    @staticmethod
    def read_report(path):
        return path.read_text(errors="replace").splitlines() if path.exists() else []

    def run_bare(self, command, env=None, status=0):
        report = self.new_path("report")
        result = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                                env=self.environment(report, env), timeout=300)
        self.assertEqual(result.returncode, status, f"with no agent: {result.stderr}")
        return self.read_report(report), result

    def record_only(self, command, *options, env=None, status=0):
        """For the few programs whose run is meant to differ under capture."""
        session, report = Session(self.new_path("drawscope")), self.new_path("report")
        session.result = cli("record", "-o", session.path, *options, "--", *command,
                             env=self.environment(report, env), status=status)
        session.report = self.read_report(report)
        return session

    def record_program(self, command, *options, env=None, errors=False, complete=True):
        bare, _ = self.run_bare(command, env)
        if not errors:
            self.assertEqual(facts(bare, "error") + facts(bare, "complaint"), [], "with no agent")
        session = self.record_only(command, *options, env=env)
        difference = list(difflib.unified_diff(bare, session.report, "bare", "captured", n=0,
                                               lineterm=""))
        if difference:
            self.fail("the capture disturbed the program:\n" + "\n".join(difference[:40]))
        cli("check", session.path)
        if complete:
            self.assertEqual([item["reason"] for item in session.captures if not item["complete"]],
                             [])
        return session

    @staticmethod
    def command(case, api="core4.5", argument="", flags=()):
        return [CASES, case, "--api", api.partition("-")[0], "--argument", argument, *flags]

    def record(self, case, api="core4.5", argument="", *, flags=(), options=("--frame", 2),
               env=None, **more):
        return self.record_program(self.command(case, api, argument, flags), *options,
                                   env={**api_environment(api), **(env or {})}, **more)

    def spawn(self, command, report=None, env=None, **options):
        """Starts a process that lasts no longer than the test."""
        process = subprocess.Popen([str(word) for word in command], text=True,
                                   env=self.environment(report or os.devnull, env), **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    @contextlib.contextmanager
    def lifeline(self):
        """A file for a looping case to watch: it ends when this block does."""
        path = self.new_path("lifeline")
        path.touch()
        try:
            yield path
        finally:
            path.unlink()

    def wait_until_ready(self, report, count=1):
        wait_for(lambda: len(facts(self.read_report(report), "ready")) >= count, "the program")
        return [int(pid) for pid in facts(self.read_report(report), "ready")]

    def assertPicture(self, image, expected, message=""):
        if not isinstance(expected, Image.Image):
            expected = picture(expected)
        self.assertEqual(image.size, expected.size, message)
        if image.tobytes() != expected.tobytes():
            wrong = [(x, y) for y in range(image.height) for x in range(image.width)
                     if image.getpixel((x, y)) != expected.getpixel((x, y))]
            self.fail(f"{message}: {len(wrong)} wrong pixels; {wrong[0]} is "
                      f"{image.getpixel(wrong[0])}, not {expected.getpixel(wrong[0])}")

    def assertPaintsCells(self, session, count, events=None):
        """The Nth draw changed cell N to colour N, and nothing else."""
        events = session.draws if events is None else events
        self.assertEqual([event.get("pixels_changed") for event in events], [CELL * CELL] * count)
        self.assertEqual([event["changed_bounds"] for event in events],
                         [[cell % 5 * CELL, cell // 5 * CELL, CELL, CELL] for cell in range(count)])
        for cell in sorted({0, count - 1}):
            self.assertPicture(session.image(events[cell]), range(cell + 1), f"after draw {cell}")

    def assertClose(self, actual, expected, tolerance=1e-6, message=""):
        close = len(actual) == len(expected) and all(
            math.isclose(a, b, rel_tol=1e-6, abs_tol=tolerance) for a, b in zip(actual, expected))
        self.assertTrue(close, f"{message}: {list(actual)} is not {list(expected)}")
