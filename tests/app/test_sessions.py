"""Opening a saved session in the window, and moving about in it."""

import re
import shutil
import sqlite3
import subprocess
import sys
import unittest

import support
from support import desktop, ui

CONTROLS = {"button", "checkbox", "radio", "switch", "combo box", "text box", "search box",
            "spin button", "slider", "tab"}

# GTK 4.8 names a widget that has no name after its type.
TYPE_NAME = re.compile(r"^(Gtk|Adw|Panel|Ds)[A-Z]\w+$|^$")


def count_colours(image):
    return len(set(image.convert("RGB").getdata()))


class SessionTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.session = cls.record_demo(frames="2,4")
        cls.events = support.query("events", cls.session)
        cls.draws = [event["event"] for event in cls.events if event["kind"] == "draw"]

    def assert_shows_the_frame(self, workbench):
        panel = workbench.panel("Image")
        workbench.wait(lambda: count_colours(workbench.screenshot(panel)) > 3000, "the picture")

    def test_keys_step_through_the_frame(self):
        workbench = self.open(self.session)
        workbench.wait_state("select-event", self.draws[-1])
        for key, event in [("Left", self.draws[-2]), ("Down", self.draws[-1]), ("Home", 1),
                           ("ctrl+Right", 2), ("End", len(self.events)),
                           ("alt+Left", self.draws[-1])]:
            self.desktop.press(key)
            workbench.wait_state("select-event", event)
        workbench.find(f"Event {self.draws[-1]} of {len(self.events)}", "label")

        # A list that has the focus must not swallow the keys.
        self.desktop.click(workbench.find("Capture 2, frame 4").point())
        workbench.settle()
        self.desktop.press("Left")
        workbench.wait_state("select-event", self.draws[-2])

    def test_captures_and_counters_are_listed(self):
        workbench = self.open(self.session)
        self.assertEqual(workbench.wait_capture(), 2)
        self.desktop.press("alt+1")
        workbench.wait_state("mode", "dashboard")

        counters = workbench.panel("Counters")
        workbench.find(str(len(self.draws)), "label", counters)
        chart = workbench.find("Timing", "image", counters)
        self.desktop.hover(chart.point(0.995))
        # The last frame, unless a slow start has squeezed several into the end of the graph.
        times = support.query("counters", self.session)["times"]
        first = max(sum(time < 0.98 * times[-1] for time in times), 1)
        workbench.find(re.compile(f"^frame [{first}-6] at"), "label", counters)
        workbench.find(re.compile("drawscope-demo, process"), "label", workbench.panel("Console"))

        row = workbench.find("Capture 1, frame 2")
        self.assertGreater(count_colours(workbench.screenshot(row)), 1000)
        self.desktop.click(row.point())
        workbench.wait_state("select-capture", 1)
        workbench.wait_state("mode", "frame")

    def test_bad_files_are_named_and_leave_the_session_open(self):
        text = self.folder / "notes <b>&.txt"
        text.write_text("This is not a session.\n" * 20)
        newer = shutil.copy(self.session, self.folder / "newer.drawscope")
        with sqlite3.connect(newer) as database:
            database.execute("PRAGMA user_version = 999")
        database.close()

        workbench = self.open(self.session)
        for path, cause in [(text, "notes <b>&.txt.*not a"), (newer, "newer version"),
                            (self.folder / "gone.drawscope", "gone.drawscope")]:
            workbench.activate("open-file", path)
            dialog = workbench.window(re.compile("Cannot Open"))
            workbench.find(re.compile(cause), "label", dialog)
            workbench.dismiss(dialog, "Close")
        self.assertEqual(workbench.state("select-capture"), 2)

    def test_open_dialog_and_recent_sessions(self):
        workbench = self.start()
        self.desktop.press("ctrl+o")
        workbench.choose_file("Open Session", self.session)
        workbench.wait_capture()
        workbench.activate("close-session")
        workbench.wait_state("select-capture", 0)
        self.desktop.click(workbench.find("demo.drawscope", "label").point())
        workbench.wait_capture()

    def test_a_dropped_session_is_opened(self):
        workbench = self.start()
        source = subprocess.Popen(
            [sys.executable, support.SOURCE / "tests/app/drag_source.py", self.session],
            env=workbench.env)
        self.addCleanup(desktop.stop, source)
        window = workbench.wait(lambda: self.desktop.find_window(source.pid), "the drag source")
        self.desktop.xdotool("windowmove", "--sync", window, 20, 300)

        # Nothing tells when the other program is ready for the drag, so it may take several.
        def drop():
            workbench.drag((100, 400), (1100, 400))
            return workbench.enabled("close-session")
        workbench.wait(drop, "the drop")
        workbench.wait_capture()

    def test_images_show_with_no_gl_driver(self):
        nothing = str(self.folder / "nothing")
        broken = {"GSK_RENDERER": None, "LIBGL_DRIVERS_PATH": nothing,
                  "__EGL_VENDOR_LIBRARY_FILENAMES": nothing, "__GLX_VENDOR_LIBRARY_NAME": "none"}
        demo = subprocess.run([support.DEMO, "--frames", "1"], env={
            **self.desktop.env, **broken, "GSK_RENDERER": ""}, capture_output=True)
        self.assertNotEqual(demo.returncode, 0, "GL still works")
        self.assert_shows_the_frame(self.open(self.session, env=broken))

    def test_images_show_with_the_gl_renderer(self):
        workbench = self.open(self.session, env={"GSK_RENDERER": "gl"})
        self.assert_shows_the_frame(workbench)
        self.assertNotIn("Failed to realize", workbench.log.read_text())

    def test_every_control_has_a_name(self):
        workbench = self.start()
        unnamed = set()

        def check(root):
            workbench.settle()
            for node in root.walk(skip=lambda node: node.role in CONTROLS):
                if node.role in CONTROLS and TYPE_NAME.match(node.name):
                    unnamed.add(f"{node} in {root}, under {node.parent}")

        check(workbench.root)
        for action, title in ("launch", "Launch a Program"), ("connect", "Connect to a Program"):
            workbench.activate(action)
            dialog = workbench.window(title)
            check(dialog)
            workbench.dismiss(dialog)

        workbench.activate("open-file", self.session)
        workbench.wait_capture()
        panels = [name.removeprefix("panel-") for name in workbench.actions()
                  if name.startswith("panel-")]
        self.assertGreater(len(panels), 10)
        for panel in panels:
            workbench.show_panel(panel)
            workbench.settle()
        check(workbench.root)
        self.assertEqual(sorted(unnamed), [])


if __name__ == "__main__":
    unittest.main()
