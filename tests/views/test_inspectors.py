"""The pipeline, shader, constants, geometry, buffer and resource panels, in the real window."""

import pathlib
import re
import tempfile
import unittest

import support
from support import ui

SCENE = support.BUILD / "tests/views/inspected-scene"
PICKED_COLOR = (255, 120, 0)


def get_property(node, interface, name):
    return node.desktop.call(node.owner, node.path, "org.freedesktop.DBus.Properties.Get", "ss",
                             f"org.a11y.atspi.{interface}", name)[0]


def description(node):
    return get_property(node, "Accessible", "Description")


def count_pixels(image, wanted):
    return sum(count for count, color in image.convert("RGB").getcolors(1 << 24) if wanted(color))


def is_picked(color):
    return all(abs(a - b) < 8 for a, b in zip(color, PICKED_COLOR))


def is_face(color):
    return color[2] - color[0] > 30


class Inspectors(ui.TestCase):
    size = (1920, 1080)

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        folder = cls.desktop.enter_context(tempfile.TemporaryDirectory(prefix="drawscope-test-"))
        cls.session = pathlib.Path(folder) / "scene.drawscope"
        support.cli("record", "-o", cls.session, "--frame", 2, "--", SCENE, "inspected",
                    "--api", "gl4.5", env={**cls.desktop.env, "DRAWSCOPE_RUNTIME_DIR": folder})
        events = support.query("events", cls.session)

        def numbers(kind):
            return [event["event"] for event in events if event["kind"] == kind]

        cls.fixed, cls.shape, cls.blended, cls.staged, cls.assembly = numbers("draw")
        cls.clear, cls.dispatch, cls.blit = (numbers(kind)[-1]
                                             for kind in ("clear", "dispatch", "blit"))

    def inspect(self, title, event, **options):
        # A tooltip under a resting pointer would take a later click.
        self.desktop.hover((self.size[0] // 2, self.size[1] - 1))
        self.workbench = self.open(self.session, **options)
        self.workbench.select_event(event)
        self.workbench.show_panel(title.lower())
        self.panel = self.workbench.panel(title)

    def find(self, name, role=None):
        return self.workbench.find(name, role, within=self.panel)

    def press(self, name):
        self.workbench.wait(lambda: next((node for node in self.panel.walk() if node.name == name
                                          and node.role != "label"), None), name).activate()

    def shows(self, *texts, without=()):
        """Waits until the panel has all of `texts` as labels or cells, and none of `without`."""
        seen = []

        def check():
            seen[:] = [" ".join(cell.split()) for text in self.panel.texts()
                       for cell in text.split("│")]
            return set(texts) <= set(seen) and not set(without) & set(seen)

        try:
            self.workbench.wait(check, f"{texts} without {without}")
        except AssertionError as error:
            raise AssertionError(f"{error}; the panel shows {seen}") from None

    def click_on_word(self, source, word):
        """Homes in on the word by where each click leaves the cursor, and returns the point."""
        def locate(offset):
            before = source.text[:offset]
            return len(before.rpartition("\n")[2]), before.count("\n")

        column, line = locate(source.text.index(word) + len(word) // 2)
        x, y = source.point(0.1, 0.1)
        for _ in range(20):
            self.desktop.click((x, y))
            self.workbench.settle(quiet=15)
            at_column, at_line = locate(get_property(source, "Text", "CaretOffset"))
            if at_line == line and abs(at_column - column) <= 1:
                return x, y
            x += 7 * (column - at_column) if at_line == line else 0
            y += 13 * (line - at_line)
        self.fail(f"No click reached {word}")

    def test_pipeline_shows_state_and_marks_changes(self):
        self.inspect("Pipeline", self.shape)
        self.press("Raster Operations")
        self.shows("Depth Test", "LESS", without=["On pass"])
        self.press("Show unused state")
        self.shows("On pass")
        self.press("Show unused state")

        self.workbench.select_event(self.blended)
        self.shows("GEQUAL", "src × SRC_ALPHA + dst", "On pass")
        self.assertEqual(description(self.find("GEQUAL")), "Changed from LESS")
        self.assertEqual(description(self.find("ALWAYS, ref 0, mask 0xFF")), "")
        self.assertEqual(description(self.find("Geometry")), "Not used by this event")
        self.assertEqual(description(self.find("Rasterizer")), "Changed since the previous draw")
        self.assertEqual(description(self.find("Vertex Input")), "")
        self.press("Rasterizer")
        self.shows("40×24 at 8, 4")

        self.workbench.select_event(self.fixed)
        self.press("Vertex")
        self.shows("None: the stage runs in fixed function.", "0.125", "Light 1", "1, 0.5, 0.25, 1")
        self.press("Fragment")
        self.shows("Alpha Test", "GREATER", "0.375", "Fog")

        self.workbench.select_event(self.staged)
        self.press("Geometry")
        self.shows("Most vertices out", "7")
        self.press("Stream Output")
        self.shows("gl_Position")
        self.workbench.select_event(self.dispatch)
        self.shows("3, 1, 1", "Totals")
        self.workbench.select_event(self.clear)
        self.shows("glClear", "0.25, 0.5, 0.75, 1")
        self.workbench.select_event(self.blit)
        self.shows("Source", "Backdrop", "dstX1", "16")

    def test_shader_shows_uniform_values_logs_and_matches(self):
        self.inspect("Shader", self.shape)
        self.press("Fragment")
        source = self.find("Shader source")
        self.workbench.wait(lambda: "uniform float u_gain;" in source.text, "the source")

        self.desktop.click(source.point(0.9, 0.6))
        self.desktop.press("ctrl+f")
        self.desktop.type("u_gain")
        self.shows("1 of 2", "0.4375")
        self.workbench.select_event(self.blended)
        self.shows("0.8125", without=["0.4375"])

        self.desktop.press("Escape")
        x, y = self.click_on_word(source, "u_gain")
        self.desktop.press("ctrl+Home")
        self.shows(without=["0.8125"])
        self.desktop.hover((x + 1, y))
        self.workbench.find("0.8125")

        self.press("Compile log")
        self.find(re.compile("unwritten.*uninitialized"))
        self.workbench.select_event(self.assembly)
        self.find(re.compile("ARB assembly"))
        self.assertIn("!!ARBfp1.0", source.text)
        self.workbench.select_event(self.fixed)
        self.shows("Fixed Function")

    def test_constants_are_a_tree_with_flags(self):
        self.inspect("Constants", self.shape)
        self.find("Filter constants").text = "u_"
        self.shows("0.4375", "NaN", "infinite", "never set", "Backdrop", "power",
                   without=["0.03125"])
        self.find("Colour swatch")
        self.find("Filter constants").text = "weights"
        self.shows("u_weights", without=["u_gain"])
        self.press("Expand or collapse")
        self.shows("[5]", "0.03125")

        self.find("Filter constants").text = ""
        self.workbench.select_event(self.blended)
        self.shows("0.8125", "0.03125")
        self.assertEqual(description(self.find("u_gain")), "Changed")
        self.assertEqual(description(self.find("u_weights")), "")

        self.find("Filter constants").text = "camera"
        self.shows("Camera", "vec4, offset 64", "0.0625", without=["u_gain"])
        self.find("Filter constants").text = "gain"
        self.shows("u_gain", without=["Camera"])
        self.desktop.click(self.find("u_gain").point())
        self.desktop.press("Return")
        self.shows("0.4375", "0.8125", "In 2 draws · 1 change")
        self.desktop.click(self.find(re.compile(r"0\.4375")).point())
        self.workbench.wait_state("select-event", self.shape)

    def test_geometry_lists_vertices_and_highlights_the_picked_one(self):
        self.inspect("Geometry", self.shape)
        self.shows("TRIANGLES · 9 indices", "0 0.875 0", "-0.75 -0.5 0.5", "0.2 0.2 0.2 1")
        preview = self.find("Mesh preview")

        def count(wanted):
            return count_pixels(self.workbench.screenshot(preview), wanted)

        self.workbench.wait(lambda: count(is_face) > 5000, "the solid mesh")
        self.press("Solid")
        self.workbench.wait(lambda: 200 < count(is_face) < 5000, "the wireframe")
        self.assertEqual(count(is_picked), 0)
        self.desktop.click(self.find(re.compile(r"│ +0\.625")).point())
        self.workbench.wait(lambda: count(is_picked) > 50, "the picked vertex")

    def test_geometry_without_opengl_keeps_its_table(self):
        self.inspect("Geometry", self.shape, env={"GDK_DEBUG": "gl-disable"})
        self.find(re.compile("The preview needs OpenGL"))
        self.shows("0 0.875 0")

    def test_links_lead_to_buffers_and_resources(self):
        self.inspect("Pipeline", self.shape)
        self.press("Vertex Input")
        self.press("Shape <vertices>")
        self.panel = self.workbench.panel("Buffer")
        self.shows("0.625 -0.5 0.5")
        self.find("Layout").text = "pad12, u8x4 color"
        self.shows("color", "51 51 51 255")
        self.find("Layout").text = "vec5"
        self.find(re.compile("vec5"), "label")
        self.press("Hex")
        self.shows("00 00 40 BF 00 00 00 BF 00 00 00 3F FF 00 00 FF")

        self.workbench.select_event(self.dispatch)
        self.press("All buffers of the event")
        self.press("After")
        self.shows("FE CA 00 00 FE CA 00 00 FE CA 00 00")

        self.workbench.show_panel("resources")
        self.panel = self.workbench.panel("Resources")
        self.shows("Backdrop", "Shape indices", "Shape program")
        self.find("Search resources").text = "backdrop 80x48"
        self.shows("Backdrop", without=["Shape indices"])
        self.desktop.click(self.find("Backdrop").point())
        self.desktop.click(self.find("glBegin").point())
        self.workbench.wait_state("select-event", self.fixed)
        self.press("Passes")
        self.shows("Feeds", "Sampled", "Backdrop")

        self.press("List")
        self.find("Search resources").text = "shape program"
        self.shows("Shape program", without=["Shape indices", "Feeds"])
        self.desktop.click(self.find("Shape program").point())
        self.desktop.press("Return")
        self.panel = self.workbench.panel("Shader")
        self.shows("Shape program")
        self.workbench.wait_state("select-event", self.shape)


if __name__ == "__main__":
    unittest.main()
