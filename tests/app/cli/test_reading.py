"""The reading subcommands and the analyses, on captures of the demo."""

import pathlib
import struct
import tempfile
import unittest

from PIL import Image

from support import DEMO, TestCase, cli, query

CAUSES = ["no-vertices", "clipped", "culled", "scissored", "depth-failed", "stencil-failed",
          "discarded", "masked", "blended-away", "overwritten", "target-unused"]
ADVICE = ["redundant-state", "tiny-batches", "no-change", "duplicate-draw", "incomplete-texture",
          "no-mipmaps", "readback", "compile", "gl-error"]
WIDTH, HEIGHT = 640, 360


class DemoCapture(TestCase):
    """Records the second frame of the demo once, for all the tests of a class."""

    faults = []
    level = "draw"

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="drawscope-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.session = pathlib.Path(scratch.name) / "demo.drawscope"
        switches = ["--fault", ",".join(cls.faults)] if cls.faults else []
        cli("record", "-o", cls.session, "--frame", 2, "--frames", 2, "--level", cls.level,
            "--", DEMO, "--offscreen", "--deterministic", "--size", f"{WIDTH}x{HEIGHT}", *switches)
        cls.events = query("events", cls.session)

    def ask(self, subcommand, *arguments):
        return query(subcommand, self.session, *arguments)

    def draws_in(self, group):
        return [event["event"] for event in self.events if event["kind"] == "draw"
                and group in [entry["name"] for entry in event["groups"]]]


class CleanDemo(DemoCapture):
    def test_raises_no_advice(self):
        self.assertEqual(self.ask("advise"), [])

    def test_has_no_invisible_draw(self):
        verdicts = self.ask("why")
        self.assertGreater(len(verdicts), 200)
        self.assertEqual([v for v in verdicts if v["visibility"] == "invisible"], [])

    def test_passes_are_named_and_feed_each_other(self):
        passes = {entry["name"]: entry for entry in self.ask("passes")}
        self.assertLessEqual({passes["Shadow map"]["pass"], passes["Reflection"]["pass"]},
                             {feed["pass"] for feed in passes["Scene"]["fed_by"]})
        self.assertEqual(passes["Shadow map"]["fed_by"], [])
        feeding = sorted({feed["pass"] for feed in passes["Scene"]["fed_by"]})
        self.assertRegex(cli("passes", self.session).stdout,
                         f"Scene .*  {', '.join(map(str, feeding))}  ")

    def test_image_pixel_and_history_agree(self):
        path = self.folder / "final.png"
        cli("image", self.session, "--event", "last", "-o", path)
        with Image.open(path) as image:
            self.assertEqual(image.size, (WIDTH, HEIGHT))
            expected = list(image.convert("RGB").getpixel((300, 100)))
        value = self.ask("pixel", "--event", "last", "--at", "300,100")["value"]
        self.assertEqual([round(255 * channel) for channel in value[:3]], expected)

        halos = self.draws_in("Halos and fireflies")[-1]
        history = self.ask("history", "--event", halos, "--at", "320,120")
        self.assertGreater(len(history), 1)
        for change in history:
            at = ["--event", change["event"], "--at", "320,120"]
            self.assertEqual(self.ask("pixel", *at)["value"], change["after"])
            self.assertEqual(self.ask("pixel", *at, "--before")["value"], change["before"])

    def test_the_changed_overlay_matches_the_recorded_count(self):
        sun = self.draws_in("Sun")[-1]
        recorded = next(output["pixels_changed"] for output in self.events[sun - 1]["outputs"]
                        if output["name"] == "color0")
        self.assertGreater(recorded, 0)
        found = self.ask("image", "--event", sun, "--overlay", "changed", "--statistics")
        self.assertEqual(found["overlay_pixels"], recorded)
        self.assertGreater(found["maximum"][0], 1)
        self.assertEqual(sum(found["histogram"][0]), WIDTH * HEIGHT)

    def test_filters_and_sorting(self):
        found = self.ask("events", "--filter", "kind:draw depth_test=true blend=true", "--sort",
                         "primitives", "--descending")
        self.assertEqual(sorted(event["event"] for event in found),
                         self.draws_in("Glass globe") + self.draws_in("Halos and fireflies"))
        self.assertGreaterEqual(found[0]["primitives"], found[1]["primitives"])

    def test_state_and_constants_show_the_same_uniforms(self):
        first, second = self.draws_in("Terrace")[:2]
        state = self.ask("state", "--event", second)
        self.assertEqual([shader["stage"] for shader in state["shaders"]], ["vertex", "fragment"])
        uniforms = {uniform["name"]: uniform for uniform in state["uniforms"]}
        self.assertEqual(uniforms["view_projection"]["block"], "Frame")

        across = {use["event"]: use for use in self.ask("constant", "--name", "u_model")}
        self.assertEqual(across[second]["value"], uniforms["u_model"]["value"])
        self.assertTrue(across[second]["changed"])
        material = self.ask("constant", "--event", second, "--name", "u_material")
        self.assertEqual(len(material["members"]), 3)

        changes = self.ask("state", "--event", second, "--changes")
        self.assertEqual(changes["previous"], first)
        self.assertIn("constants[default].members[u_model].value",
                      [change["path"] for change in changes["changes"]])

    def test_geometry_matches_the_buffers(self):
        at = ["--event", self.draws_in("Sun")[-1]]
        geometry = self.ask("geometry", *at, "--rows", "0-8")
        ranges = {entry["role"]: entry for entry in self.ask("buffer", *at)}
        indices = self.ask("buffer", *at, "--range", ranges["index"]["range"], "--rows", "0-8")
        self.assertEqual([[[row["index"]]] for row in geometry["vertices"]], indices["rows"])

        names = [attribute["name"] for attribute in geometry["attributes"]]
        position = geometry["vertices"][4]["values"][names.index("a_position")]
        self.assertAlmostEqual(sum(axis * axis for axis in position), 1, places=4)
        data = next(entry for entry in self.ask("state", *at)["vertex_input"]["attributes"]
                    if entry["name"] == "a_position")["data"]
        cli("blob", self.session, data["blob"], "-o", self.folder / "vertices")
        self.assertIn(struct.pack("<3f", *position), (self.folder / "vertices").read_bytes())

    def test_tables_name_what_they_list(self):
        sun = self.draws_in("Sun")[-1]
        for arguments, expected in [
            (["events"], "Shadow map"), (["calls", "--event", sun], "GL_TRIANGLES"),
            (["state", "--event", sun], "mat4 u_model"), (["passes"], "Reflection"),
            (["resources"], "Camera"), (["geometry", "--event", sun], "a_position"),
            (["buffer", "--event", sun], "Frame"), (["constant", "--event", sun], "uniform Frame"),
            (["why", "--event", sun], "Evidence"), (["advise"], "No advice"),
            (["history", "--event", sun, "--at", "5,5"], "glDraw"),
        ]:
            with self.subTest(arguments=arguments):
                self.assertIn(expected, cli(arguments[0], self.session, *arguments[1:]).stdout)

    def test_bad_input_is_one_line_that_names_the_cause(self):
        size = self.session.stat().st_size
        for arguments, expected in [
            (["state"], "--event"), (["state", "--event", 99999], "99999"),
            (["events", "--capture", 2], "capture"), (["events", "--filter", "dpeth=1"], "dpeth"),
            (["pixel", "--at", f"{WIDTH},0"], "outside"), (["pixel", "--at", "1;2"], "1;2"),
            (["pixel", "--at", "1,2", "--attachment", "color7"], "color0"),
            (["pixel", "--at", "1,2", "--texture", 9], "unit 9"),
            (["pixel", "--at", "1,2", "--level", 3], "level 3"),
            (["why", "--event", "last"], "not a draw"), (["image", "-o", self.session], "itself"),
            (["image", "-o", self.folder / "absent" / "a.png"], "absent"),
        ]:
            with self.subTest(arguments=arguments):
                result = cli(arguments[0], self.session, "--json", *arguments[1:], status=2)
                self.assertEqual(result.stdout, "")
                self.assertEqual(len(result.stderr.splitlines()), 1)
                self.assertIn(expected, result.stderr)
        self.assertEqual(self.session.stat().st_size, size)


class FaultyDemo(DemoCapture):
    faults = ["missing-object", *CAUSES, *ADVICE]

    def causes_of(self, group):
        verdict = self.ask("why", "--event", self.draws_in(group)[-1])
        self.assertEqual(verdict["visibility"], "invisible")
        return verdict["causes"]

    def test_each_hidden_draw_is_explained(self):
        for fault in CAUSES:
            # Recorded results cannot tell no opacity from the very colour that was there.
            expected = [(fault, True)] if fault != "blended-away" else [(fault, False),
                                                                        ("no-change", False)]
            with self.subTest(fault=fault):
                self.assertEqual([(cause["id"], cause["certain"])
                                  for cause in self.causes_of(fault)], expected)

    def test_the_covering_draw_is_named(self):
        self.assertEqual(self.causes_of("overwritten")[0]["event"], self.draws_in("Cover")[-1])

    def test_the_missing_sun_is_traced_to_the_glass(self):
        cause, = self.causes_of("Sun")
        self.assertEqual((cause["id"], cause["certain"], cause["event"]),
                         ("depth-failed", True, self.draws_in("Glass globe")[-1]))

    def test_each_waste_is_advised_on_and_linked(self):
        advice = self.ask("advise")
        self.assertEqual(sorted(item["id"] for item in advice), sorted(ADVICE))
        self.assertEqual(advice[0]["id"], "gl-error")
        for item in advice:
            with self.subTest(fault=item["id"]):
                planted = {event["event"] for event in self.events
                           if item["id"] in [group["name"] for group in event["groups"]]}
                self.assertTrue(planted & set(item["events"]))
                if item["id"] not in ("no-change", "redundant-state"):
                    self.assertLessEqual(set(item["events"]), planted)

    def test_the_trace_flags_errors_and_redundant_calls(self):
        errors = self.ask("calls", "--errors")
        self.assertEqual([(call["call"], call["error"]) for call in errors],
                         [("glEnable", "GL_INVALID_ENUM")])
        redundant = self.ask("calls", "--redundant", "--event", *self.draws_in("redundant-state"))
        self.assertGreaterEqual(len(redundant), 117)


class DemoReadByPass(DemoCapture):
    faults = ["culled", "depth-failed"]
    level = "pass"

    def test_a_verdict_says_only_what_the_state_proves(self):
        culled = self.ask("why", "--event", *self.draws_in("culled"))
        self.assertEqual([cause["id"] for cause in culled["causes"]], ["culled"])
        hidden = self.ask("why", "--event", *self.draws_in("depth-failed"))
        self.assertEqual((hidden["visibility"], hidden["causes"]), ("unknown", []))

    def test_an_image_that_was_not_read_is_an_error(self):
        for subcommand in ("pixel", "history"):
            result = cli(subcommand, self.session, "--event", self.draws_in("Sun")[-1], "--at",
                         "1,1", status=2)
            self.assertIn("pass", result.stderr)


if __name__ == "__main__":
    unittest.main()
