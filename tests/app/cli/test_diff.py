"""`drawscope-cli diff`, on frames that Mesa really drew."""

import os
import random
import unittest

from PIL import Image

import support
from support.scripted import Draw, Trial, frame, record

# The first seed, for trying others than those that CI runs.
SEED = int(os.environ.get("DRAWSCOPE_TEST_SEED", "1"))
LEFT, MIDDLE, RIGHT = Draw(x=-0.9), Draw(mesh=3, texture=1), Draw(shader=1, texture=2, x=0.6)
IN_MIDDLE = "44,21"


class DiffTest(support.TestCase):
    def record(self, *frames, options=(), name="frames"):
        self.session = record(self.folder / f"{name}.drawscope", frames, *options)
        return self.session

    def diff(self, a=1, b=2, *options, status=1):
        return support.query("diff", f"{self.session}:{a}", f"{self.session}:{b}", *options,
                             status=status)

    def differences(self, result):
        return [(pair["a"], pair["b"], difference["path"])
                for pair in result["changed"] for difference in pair["differences"]]

    def check_trials(self, camera):
        trials = {}
        for seed in range(SEED, SEED + 24):
            generator = random.Random(seed)
            trials[seed] = Trial(generator, generator.randint(30, 45), generator.randint(1, 5),
                                 variety=generator.choice([1, 2, 64]))
        self.record(*(script for trial in trials.values()
                      for script in (frame(*trial.a), frame(*trial.b, objects=1, camera=camera))),
                    options=("--level", "pass"))
        for index, (seed, trial) in enumerate(trials.items()):
            with self.subTest(seed=seed):
                result = self.diff(2 * index + 1, 2 * index + 2, "--only", "events")
                common = ["uniforms.camera"] if camera else []
                self.assertEqual(trial.find_mistakes(result, common), [])
                self.assertEqual([line["path"] for line in result["common"]], common)

    def test_planted_edits_are_reported_exactly(self):
        self.check_trials(camera=0)

    def test_planted_edits_are_reported_exactly_while_the_camera_moves(self):
        self.check_trials(camera=0.05)

    def test_repeated_draws_and_constants_that_all_change_stay_aligned(self):
        crowd = [Draw(x=step / 10 - 1) for step in range(16)]
        shifted = [draw._replace(x=draw.x + 0.01) for draw in crowd]
        self.record(frame(*[LEFT] * 5), frame(LEFT, LEFT._replace(tint=0.5), *[LEFT] * 3),
                    frame(*crowd), frame(*shifted[:6], *shifted[7:]))
        result = self.diff()
        self.assertEqual((result["added"], result["removed"], self.differences(result)),
                         ([], [], [(3, 3, "uniforms.tint")]))
        result = self.diff(3, 4)
        self.assertEqual((result["added"], result["removed"], result["moved"]), ([], [8], []))

    def test_an_edited_shader_that_drops_its_inputs_is_a_change(self):
        draws = [LEFT, LEFT._replace(y=0.5), MIDDLE, MIDDLE._replace(y=0.5)]
        self.record(frame(*draws, RIGHT),
                    frame(*(draw._replace(shader=4) for draw in draws), RIGHT))
        result = self.diff()
        self.assertEqual((result["added"], result["removed"]), ([], []))
        self.assertEqual([(pair["a"], pair["b"]) for pair in result["changed"]],
                         [(event, event) for event in range(2, 6)])
        self.assertIn({"path": "uniforms.tint", "kind": "constant", "a": [1], "b": None,
                       "common": True}, result["changed"][0]["differences"])

    def test_the_levels_of_a_mipmap_are_compared_one_by_one(self):
        session = self.folder / "mipmaps.drawscope"
        support.cli("record", "-o", session, "--frame", 2, "--", support.PROGRAMS / "gl-cases",
                    "generated_mipmap",
                    env={"DRAWSCOPE_RUNTIME_DIR": str(self.folder / "registry")})
        self.assertIsNone(support.query("diff", session, session)["first_difference"])

    def test_names_units_and_offsets_are_no_difference_across_sessions(self):
        first = self.record(frame(LEFT, MIDDLE, RIGHT), name="first:1")
        second = self.record(frame(LEFT), frame(LEFT, MIDDLE, RIGHT, objects=1))
        result = support.query("diff", first, second)
        self.assertEqual([result[key] for key in ("added", "removed", "changed", "failed")],
                         [[]] * 4)
        self.assertEqual((result["same"], result["first_difference"], result["image"]["psnr"]),
                         (5, None, "Infinity"))

    def test_only_the_event_whose_own_input_differs_is_changed(self):
        def scene(*draws, shown=1, **options):
            return frame("target 2", "clear 0.5", "target 1", "clear 0", *draws, "target 0",
                         f"show {shown}", **options)
        self.record(scene(LEFT, MIDDLE), scene(LEFT, MIDDLE._replace(tint=0.25), objects=1),
                    scene(LEFT._replace(tint=0.5), MIDDLE._replace(shader=2)),
                    scene(LEFT, MIDDLE, shown=2), frame(LEFT), frame(LEFT, grey=0.5))

        result = self.diff()
        self.assertEqual(result["changed"], [{"a": 5, "b": 5, "differences": [
            {"path": "uniforms.tint", "kind": "constant", "a": [1], "b": [0.25],
             "common": False}]}])
        self.assertEqual([result["first_difference"][key] for key in ("a", "cause", "output")],
                         [5, "inputs", "color0"])
        self.assertEqual(result["first_difference"]["differing_pixels"],
                         result["image"]["differing_pixels"])

        self.assertEqual(self.diff(1, 3)["first_difference"]["a"], 4)
        found = self.diff(1, 3, "--at", IN_MIDDLE)["first_difference"]
        self.assertEqual((found["a"], found["differences"][0]["kind"]), (5, "shader"))
        self.assertIsNone(self.diff(1, 3, "--at", "79,0")["first_difference"])
        text = support.cli("diff", f"{self.session}:1", f"{self.session}:3", status=1).stdout
        self.assertRegex(text, r"- +color\.b = 0\.1;\n.*\+ +color\.b = 0\.5;")

        self.assertEqual(self.differences(self.diff(1, 4)),
                         [(6, 6, "textures[picture].rendered_by")])
        self.assertEqual(self.differences(self.diff(5, 6)),
                         [(1, 1, "raster_operations.clear_color")])

    def test_each_cause_of_a_first_difference_is_named(self):
        cover = MIDDLE._replace(texture=4, mesh=5)
        self.record(frame(MIDDLE, LEFT, RIGHT, cover), frame(MIDDLE, RIGHT, cover),
                    frame(LEFT, RIGHT, cover, MIDDLE), frame("upload 1 0.25", MIDDLE),
                    frame("upload 1 0.75", MIDDLE))
        causes = [(found["a"], found["b"], found["cause"])
                  for pair in [(1, 2), (2, 1), (1, 3), (4, 5)]
                  for found in [self.diff(*pair)["first_difference"]]]
        self.assertEqual(causes, [(3, None, "removed"), (None, 3, "added"), (2, 5, "moved"),
                                  (2, 2, "upload")])
        self.assertEqual(self.differences(self.diff(4, 5)), [(3, 3, "textures[picture].pixels")])

    def test_a_move_that_changes_no_pixel_is_not_the_first_difference(self):
        self.record(frame(LEFT, MIDDLE, RIGHT), frame(MIDDLE, RIGHT, LEFT))
        result = self.diff()
        self.assertEqual((result["moved"], result["first_difference"], result["failed"]),
                         ([{"a": 2, "b": 4}], None, ["events"]))

    def test_tolerances_and_allowances_decide_the_exit_status(self):
        self.record(frame(LEFT, MIDDLE), frame(LEFT, MIDDLE._replace(tint=0.99)))
        heat_map = self.folder / "heat.png"
        image = self.diff(1, 2, "--heat-map", heat_map)["image"]
        count, psnr = image["differing_pixels"], image["psnr"]
        with Image.open(heat_map) as picture:
            marked = sum(red != blue for red, _, blue in picture.convert("RGB").getdata())
        self.assertEqual(marked, count)
        for options, failed in [
                ("", ["events", "pixels"]),
                ("--tolerance 3/255", ["events"]),
                ("--float-tolerance 0.02", ["pixels"]),
                ("--float-tolerance 0.02 --tolerance 3/255", []),
                (f"--only pixels --max-pixels {count}", []),
                (f"--only pixels --max-pixels {count - 1}", ["pixels"]),
                ("--only pixels --max-pixels 5%", []),
                (f"--only pixels --min-psnr {psnr - 0.1}", []),
                (f"--only pixels --min-psnr {psnr + 0.1}", ["pixels"])]:
            with self.subTest(options):
                result = self.diff(1, 2, *options.split(), status=int(bool(failed)))
                self.assertEqual(result["failed"], failed)

    def test_budgets_hold_the_counters_of_two_runs(self):
        light = self.record(*[frame(*[LEFT] * 10)] * 3, name="light")
        heavy = self.record(*[frame(*[LEFT] * 12)] * 3, name="heavy")
        for budget, limit, status in [("draw_calls=+10%", 11, 1), ("draw_calls:p95=+20%", 12, 0),
                                      ("draw_calls=+1", 11, 1), ("draw_calls:max=12", 12, 0)]:
            with self.subTest(budget):
                result = support.query("diff", light, heavy, "--only", "counters", "--budget",
                                       budget, status=status)
                self.assertEqual([result["budgets"][0][key] for key in ("a", "b", "limit")],
                                 [10, 12, limit])
        self.assertRegex(support.cli("diff", light, heavy, "--budget", "draw_calls=+0",
                                     status=1).stdout, r"draw_calls:median .*\+20\.0 %.*exceeded")

    def test_captures_without_images_compare_their_state(self):
        self.record(frame(LEFT), frame(LEFT._replace(tint=0.5)), options=("--level", "state"))
        self.assertEqual(self.differences(self.diff()), [(2, 2, "uniforms.tint")])
        self.assertEqual(self.diff(1, 1, status=0)["failed"], [])

    def test_bad_input_is_an_error_that_names_the_cause(self):
        session = self.record(frame(LEFT))
        for arguments, words in [
                ([f"{session}:7"], "7"), ([f"{session}:0"], "FILE:K"), (["absent"], "absent"),
                ([session, "--tolerance", "1/0"], "--tolerance"),
                ([session, "--only", "x"], "--only"),
                ([session, "--budget", "draw_calls"], "not a budget"),
                ([session, "--budget", "draw_calls:p42=1"], ":p95"),
                ([session, "--budget", "unheard_of=1"], "not measured"),
                ([session, "--budget", "draw_calls=1", "--only", "pixels"], "no effect"),
                ([session, "--at", "500,0"], "outside"),
                ([session, "--heat-map", session], "overwritten")]:
            with self.subTest(arguments[1:]):
                result = support.cli("diff", session, *arguments, status=2)
                self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1))
                self.assertIn(words, result.stderr)

    def test_two_runs_with_a_fixed_step_are_the_same(self):
        sessions = [self.folder / f"{name}.drawscope" for name in ("a", "b")]
        for session in sessions:
            support.cli("record", "-o", session, "--fixed-step", 16, "--frame", "3,4",
                        "--frames", 5, "--", support.DEMO, "--offscreen", "--size", "96x54",
                        env={"DRAWSCOPE_RUNTIME_DIR": str(self.folder / "registry")})
        support.cli("diff", *sessions, "--budget", "draw_calls=+0")
        result = support.query("diff", f"{sessions[0]}:1", sessions[1], status=1)
        self.assertEqual((result["added"], result["removed"], result["moved"]), ([], [], []))
        self.assertTrue(result["common"])


if __name__ == "__main__":
    unittest.main()
