"""The event list, scrubber, calls, image viewer, history, verdict and advice, in the real window.

What the window shows is checked against the command line, on the same capture.
"""

import re
import unittest

from PIL import Image, ImageChops

import support
from support import ui

WIDTH, HEIGHT = 160, 90


def same_pixels(a, b):
    return a.size == b.size and not ImageChops.difference(a.convert("RGB"),
                                                          b.convert("RGB")).getbbox()


class FrameDebuggerTest(ui.TestCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.session = cls.record_demo("--fault", "missing-object,gl-error,tiny-batches",
                                      size=f"{WIDTH}x{HEIGHT}")
        cls.events = support.query("events", cls.session)
        cls.last_draw = cls.find_events("kind:draw")[-1]
        cls.sun = cls.find_events("kind:draw group:Sun")[-1]
        cls.globe = cls.find_events('kind:draw group:"Glass globe"')[0]

    @classmethod
    def find_events(cls, text):
        return [event["event"] for event in support.query("events", cls.session, "--filter", text)]

    def setUp(self):
        super().setUp()
        self.desktop.hover((0, 0))
        self.workbench = self.open(self.session)

    def export(self, event, *which):
        path = self.folder / "expected.png"
        path.unlink(missing_ok=True)
        support.cli("image", self.session, "--event", event, *which, "-o", path)
        return Image.open(path).copy()

    def press(self, *keys):
        for key in keys:
            self.desktop.press(key)
            self.workbench.settle(quiet=3)

    def wait_event(self, event):
        self.workbench.wait_state("select-event", event)

    def click_row(self, pattern, role, panel):
        """A list scrolls for some frames after it is filled, and reuses its rows' widgets."""
        self.workbench.find(re.compile(pattern), role, panel)
        self.workbench.settle(quiet=15)
        self.desktop.click(self.workbench.find(re.compile(pattern), role, panel).point())

    def focus_image_at_full_size(self):
        self.viewer = self.workbench.panel("Image")
        self.canvas = self.workbench.find("Image Canvas", within=self.viewer)
        # A click picks nothing until there is a picture.
        self.workbench.find("Click a pixel for its history", "label", self.viewer)
        self.workbench.settle()
        self.desktop.click(self.canvas.point(), button=2)
        self.press("Escape", "1")
        self.workbench.find("100%", "label", self.viewer)

    def image_box(self, zoom=1):
        """An image that is smaller than the canvas is centred in it."""
        x, y, width, height = self.canvas.box
        left, top = x + (width - WIDTH * zoom) // 2, y + (height - HEIGHT * zoom) // 2
        return left, top, left + WIDTH * zoom, top + HEIGHT * zoom

    def point_at(self, x, y, zoom=1):
        left, top, _, _ = self.image_box(zoom)
        return left + x * zoom, top + y * zoom

    def wait_picture(self, expected, zoom=1):
        expected = expected.resize((WIDTH * zoom, HEIGHT * zoom), Image.NEAREST)
        self.workbench.wait(
            lambda: same_pixels(self.desktop.grab().crop(self.image_box(zoom)), expected),
            "the expected picture")

    def test_image_viewer_shows_the_stored_pixels(self):
        self.focus_image_at_full_size()
        final = self.export(self.last_draw)
        self.wait_picture(final)

        self.press("plus", "plus")
        self.wait_picture(final, zoom=2)
        for x, y in (0, 0), (97, 31), (WIDTH - 1, HEIGHT - 1):
            self.desktop.hover(self.point_at(x, y, zoom=2))
            self.workbench.find(f"{x}, {y}", "label", self.viewer)
            digits = bytes(final.convert("RGB").getpixel((x, y))).hex().upper()
            self.workbench.find(re.compile("#" + digits), "label", self.viewer)

        self.press("1", "y")
        self.wait_picture(final.transpose(Image.FLIP_TOP_BOTTOM))
        self.desktop.hover(self.point_at(5, 0))
        self.workbench.find(f"5, {HEIGHT - 1}", "label", self.viewer)
        self.press("y", "shift+g")
        self.wait_picture(final.getchannel("G"))
        self.press("shift+g", "o")
        changed = self.events[self.last_draw - 1]["pixels_changed"]
        self.workbench.find(re.compile(f" {changed} pixels changed|changed no pixel"), "label",
                            self.viewer)

        self.press("ctrl+e")
        self.workbench.choose_file("Export Image", self.folder / "out.png")
        self.workbench.wait((self.folder / "out.png").exists, "the export")
        self.workbench.settle()
        self.assertTrue(same_pixels(Image.open(self.folder / "out.png"), final))

    def test_a_mip_of_an_input_texture_gives_its_texel(self):
        self.workbench.select_event(self.sun)
        self.focus_image_at_full_size()
        self.workbench.find("0 u_albedo", within=self.viewer).activate()
        self.desktop.click(self.workbench.find("Mip Level", within=self.viewer).point())
        self.workbench.settle()
        self.press("Down", "Return")

        mip = self.export(self.sun, "--texture", 0, "--level", 1)
        x, y, width, height = self.canvas.box
        self.desktop.click(self.canvas.point(), button=2)
        self.press("Escape", "1")
        self.desktop.hover((x + (width - mip.width) // 2 + 9, y + (height - mip.height) // 2 + 20))
        self.workbench.find("9, 20", "label", self.viewer)
        digits = bytes(mip.convert("RGB").getpixel((9, 20))).hex().upper()
        self.workbench.find(re.compile("#" + digits), "label", self.viewer)

    def test_picking_a_pixel_lists_its_history_and_jumps(self):
        self.workbench.select_event(self.sun)
        self.focus_image_at_full_size()
        x, y = WIDTH // 2, HEIGHT * 3 // 4
        self.desktop.click(self.point_at(x - 1, y))
        # The first pick brings up the history, and the canvas then takes the focus back.
        panel = self.workbench.panel("Pixel History")
        self.workbench.find(re.compile(f"^{x - 1}, {y} in "), "label", panel)
        self.workbench.wait(lambda: self.canvas.has("focused"), "the canvas to have the focus")
        self.press("shift+Right")

        scene = self.events[self.sun - 1]["pass"]
        pass_end = max(event["event"] for event in self.events if event["pass"] == scene)
        history = support.query("history", self.session, "--event", pass_end, "--at", f"{x},{y}")
        self.assertGreater(len(history), 1)
        self.workbench.find(re.compile(f"^{x}, {y} in "), "label", panel)
        self.workbench.find(f"{len(history)} changes", "label", panel)

        change = [change for change in history if change["event"] <= self.sun][-1]
        self.click_row(f"^{change['event']}  ", "label", panel)
        self.wait_event(change["event"])

    def test_event_list_filters_and_drives_the_selection(self):
        panel = self.workbench.panel("Events")
        search = self.workbench.find("Filter Events", within=panel)
        matches = self.find_events("group:Sun")
        self.press("ctrl+f")
        self.desktop.type("group:Sun")
        self.workbench.find(f"{len(matches)} of {len(self.events)} events", "label", panel)
        self.click_row(f"^{self.sun} Sun", None, panel)
        self.wait_event(self.sun)

        self.press("ctrl+b", "alt+Right", "F2")
        self.wait_event(self.sun)
        self.workbench.find(re.compile(f"^{self.sun} .*bookmarked"), within=panel)

        search.text = "no-such-thing"
        self.workbench.find("No event matches the filter.", "label", panel)
        search.text = ""
        self.workbench.select_event(self.globe)

        def is_selected():
            row = panel.lookup(re.compile(f"^{self.globe} Glass globe"))
            return row and row.parent.has("selected")
        self.workbench.wait(is_selected, "the list to follow")

        self.workbench.find("Sort by Primitives", "button", panel).activate()
        most = max(self.events, key=lambda event: event.get("primitives") or 0)["event"]
        listing = self.workbench.find("Event List", within=panel)
        x, y, width, _ = listing.box

        def is_on_top():
            row = listing.lookup(re.compile(f"^{most} gl"))
            return row and abs(row.box[1] - y) < 10
        self.workbench.wait(is_on_top, "the largest draw to come first")
        self.workbench.settle()
        self.desktop.click((x + width // 2, y + 10))
        self.wait_event(most)

    def test_scrubber_drags_and_plays(self):
        scrubber = self.workbench.find("Frame Position", "slider")
        x, y, width, height = scrubber.box
        middle = y + height // 2
        self.desktop.xdotool("mousemove", x + width // 2, middle, "mousedown", 1,
                             "mousemove", x - 30, middle, "mouseup", 1)
        self.wait_event(1)
        self.workbench.select_event(self.last_draw - 4)
        self.press("F5")
        self.wait_event(len(self.events))

    def test_verdict_advice_and_calls_name_the_faults(self):
        self.workbench.select_event(self.sun)
        self.workbench.show_panel("verdict")
        panel = self.workbench.panel("Visibility")
        self.workbench.find("Not Visible", "label", panel)
        self.workbench.find(re.compile("depth test"), "label", panel)
        self.workbench.select_event(self.globe)
        self.workbench.find("Visible", "label", panel)

        advice = {item["id"]: item for item in support.query("advise", self.session)}
        failed = advice["gl-error"]["events"][0]
        self.workbench.show_panel("advice")
        panel = self.workbench.panel("Advice")
        self.workbench.find(advice["gl-error"]["message"], "label", panel)
        self.workbench.find(re.compile(f"^Event {failed}: "), "link", panel).activate()
        self.wait_event(failed)

        calls = self.workbench.panel("Calls")
        self.workbench.find("Errors", within=calls).activate()
        self.workbench.find("1 call, 1 error", "label", calls)
        self.workbench.find("GL_INVALID_ENUM", "label", calls)


if __name__ == "__main__":
    unittest.main()
