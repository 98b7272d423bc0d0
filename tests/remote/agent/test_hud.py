"""The heads-up display: seen in screenshots of real windows, and driven by real key presses."""

import itertools
import signal
import subprocess
import unittest

from PIL import ImageGrab

from recording import Session, Test, api_environment, for_each, wait_for
from support import CLI, PROGRAMS, cli, query

YELLOW = (255, 255, 0)
CONTEXTS = (("gl1.4", "glx", ""), ("gl2.1", "x11", ""), ("core3.3", "glx", "multisample"),
            ("core4.5", "x11", ""), ("es1.1", "x11", ""), ("es2.0", "x11", "multisample"),
            ("es3.2", "glx", ""), ("es3.2", "x11", "multisample"))

# The heights of panels, in a window that is too small for them to be scaled.
STRIP, KEYBOARD, HELP, HISTOGRAM, NO_HOST, CAPTURED = 51, 22, 156, 126, 58, 44
ONE_COUNTER, NO_PLOT = 101, 30
ONE_LINE, TWO_LINES = 30, 44
GRAPHS = [143, ONE_COUNTER, 129]
PLAIN = [STRIP, KEYBOARD, *GRAPHS]


class HudTest(Test):
    """Has an X server of its own, where no other test's window or key can get in the way."""

    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "640x640x24",
                                   "-nolisten", "tcp", "-noreset"], text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.communicate)
        cls.addClassCleanup(server.terminate)
        cls.display = ":" + server.stdout.readline().strip()

    def setUp(self):
        super().setUp()
        self.env.update(DISPLAY=self.display, SDL_VIDEODRIVER="x11")

    def screen(self):
        return ImageGrab.grab(xdisplay=self.display)

    @staticmethod
    def flags(window, multisample):
        return ["--window", window, *(["--multisample"] if multisample else [])]


class Drawing(HudTest):
    @for_each(*CONTEXTS)
    def test_shows_text_on_a_translucent_panel(self, api, window, multisample):
        def shown():
            image = self.screen().crop((0, 0, 80, 48))
            return image if image.getpixel((2, 2)) == YELLOW != image.getpixel((12, 30)) else None

        with self.lifeline() as lifeline:
            command = self.command("yellow", api, lifeline, self.flags(window, multisample))
            process = self.spawn([CLI, "run", "--hud", "--", *command], env=api_environment(api))
            image = wait_for(shown, "the display")
        self.assertEqual(process.wait(120), 0)
        self.assertClose(image.getpixel((12, 30)), (55, 57, 24), 3, "yellow through the panel")
        self.assertGreater(sum(blue > 200 for _, _, blue in image.getdata()), 30, "white text")

    @for_each(*CONTEXTS)
    def test_is_absent_from_captures_counts_and_state(self, api, window, multisample):
        session = self.record("accumulate", api, flags=self.flags(window, multisample),
                              options=("--hud", "--frame", 3))
        self.assertEqual([event["kind"] for event in session.events], ["draw", "present"])
        self.assertPicture(session.image(session.events[-1]), range(3))
        self.assertEqual(session.counter("draw_calls")[:5], [1, 1, 1, 1, 0])
        self.assertNotIn("heads-up", session.messages)

    def test_changes_no_call_and_no_count(self):
        def record(*options):
            session = self.record_only(self.command("accumulate", flags=("--window", "glx")),
                                       "--frame", 3, *options)
            return [call["call"] for call in session.calls], {
                item["id"]: item["values"] for item in session.counters["counters"]
                if item["category"] in ("work", "creation", "batches")
                or item["source"] in ("tracked objects", "pipeline statistics")}

        chosen = ("--counter", "fragment_invocations,vertices_submitted")
        plain = record(*chosen)
        self.assertEqual(plain[1]["triangles"][:2], [2, 2])
        self.assertEqual(record("--hud", *chosen), plain)


class Keys(HudTest):
    def start(self, toolkit, *arguments, env=None):
        self.output = self.new_path("keys")
        with self.output.open("w") as output:
            process = self.spawn([CLI, *arguments, "--", PROGRAMS / "keyboard", toolkit], env=env,
                                 stdout=output, stderr=subprocess.STDOUT)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        self.xdotool("mousemove", 500, 500)
        return process

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self.environment(""), check=True)

    def panels(self):
        """Their heights from the top down, or None before the program has drawn."""
        image = self.screen()
        if image.getpixel((2, 2)) != YELLOW:
            return None
        column = (image.getpixel((100, y)) != YELLOW for y in range(image.height))
        return [len(list(run)) for covered, run in itertools.groupby(column) if covered]

    def expect(self, panels, *keys):
        if keys:
            self.xdotool("key", *keys)
        try:
            wait_for(lambda: self.panels() == panels, "the panels", 60)
        except AssertionError:
            self.assertEqual(self.panels(), panels)

    def received(self, last):
        """What the program has been given, without repeats, once `last` has arrived."""
        wait_for(lambda: last in self.read_report(self.output), last)
        return list(dict.fromkeys(line for line in self.read_report(self.output) if len(line) == 2))

    @for_each("xlib", "sdl", "glfw")
    def test_activation_key_switches_the_keyboard(self, toolkit):
        self.start(toolkit, "run", "--hud")
        self.expect(PLAIN)
        self.xdotool("key", "h")
        self.assertEqual(self.received("-h"), ["+h", "-h"])
        self.expect(PLAIN)

        self.xdotool("keydown", "w", "key", "shift+F12", "keyup", "w")
        self.expect([STRIP, KEYBOARD, HISTOGRAM, *GRAPHS], "x", "b")
        self.xdotool("keydown", "y", "key", "shift+F12", "keyup", "y", "key", "z")
        self.assertEqual(self.received("-z"), ["+h", "-h", "+w", "-w", "+z", "-z"])

    def test_hot_keys_without_a_host(self):
        self.start("xlib", "run", "--hud-key", "ctrl+alt+P", "--hud-counter", "triangles,nothing")
        graphs = [ONE_COUNTER, NO_PLOT]
        self.expect([STRIP, KEYBOARD, *graphs])
        self.expect([STRIP, KEYBOARD, HELP, *graphs], "ctrl+alt+p", "F1")
        self.expect([STRIP, KEYBOARD, HISTOGRAM, *graphs], "F1", "b")
        self.expect([STRIP, KEYBOARD, *graphs], "b")
        self.expect([KEYBOARD], "h")
        self.expect([], "ctrl+alt+p")
        self.expect([STRIP, KEYBOARD, NO_HOST, *graphs], "ctrl+alt+p", "h", "c")

    def test_experiments_have_keys_and_stay_listed_while_the_display_is_hidden(self):
        self.start("xlib", "run", "--hud-counter", "triangles")
        self.expect([STRIP, KEYBOARD, ONE_COUNTER])
        self.expect([STRIP, TWO_LINES, KEYBOARD, ONE_COUNTER], "shift+F12", "ctrl+t", "ctrl+1")
        self.expect([STRIP, ONE_LINE, KEYBOARD, ONE_COUNTER], "ctrl+1")
        self.expect([STRIP, TWO_LINES, KEYBOARD, ONE_COUNTER], "ctrl+v")
        self.expect([TWO_LINES], "h", "shift+F12")
        self.expect([KEYBOARD], "shift+F12", "x")

    def test_capture_key_adds_to_the_recording(self):
        session = Session(self.new_path("drawscope"))
        process = self.start("xlib", "record", "-o", session.path, "--hud")
        self.expect(PLAIN)
        self.expect([STRIP, KEYBOARD, CAPTURED, *GRAPHS], "shift+F12", "c")
        wait_for(lambda: any(item["complete"] for item in query("info", session.path)["captures"]),
                 "the capture")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(120), 0)
        self.assertEqual(len(session.captures), 1)
        image = session.image(session.events[-1]).crop((0, 0, 500, 640)).convert("RGB")
        self.assertEqual(image.getcolors(), [(500 * 640, YELLOW)])

    def test_a_host_shows_it_only_while_attached(self):
        program = self.start("xlib", "run")
        self.expect([])
        host = self.spawn([CLI, "record", "-o", self.new_path("drawscope"), "--pid", program.pid,
                           "--hud-counter", "draw_calls"], stdout=subprocess.DEVNULL)
        self.expect([STRIP, KEYBOARD, ONE_COUNTER])
        self.expect([STRIP, KEYBOARD, HISTOGRAM, ONE_COUNTER], "shift+F12", "b")
        host.send_signal(signal.SIGINT)
        self.expect([])
        self.xdotool("key", "a")
        self.assertEqual(self.received("-a"), ["+a", "-a"])

    def test_environment_shows_it_and_a_bad_key_is_explained(self):
        self.start("xlib", "run", env={"DRAWSCOPE_HUD": "1", "DRAWSCOPE_HUD_KEY": "Hyper"})
        self.expect(PLAIN)
        self.expect([KEYBOARD], "shift+F12", "h")
        self.assertIn('"Hyper", which is not a key', self.output.read_text())

    def test_bad_keys_are_refused(self):
        self.assertIn("Ctrl+", cli("run", "--hud-key", "Ctrl+", "--", "true", status=2).stderr)
        self.assertIn("already running", cli("record", "-o", self.new_path("drawscope"), "--pid", 1,
                                             "--hud-key", "F9", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
