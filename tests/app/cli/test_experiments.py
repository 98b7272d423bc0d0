"""Choosing experiments on the command line, and finding them again in the session."""

import unittest

import support
from support import cli, query

SMALL_DEMO = [support.DEMO, "--offscreen", "--size", "64x36"]


class ExperimentsTest(support.TestCase):
    def setUp(self):
        super().setUp()
        self.path = self.folder / "run.drawscope"
        (self.folder / "agents").mkdir(0o700)
        self.env = {"DRAWSCOPE_RUNTIME_DIR": str(self.folder / "agents")}

    def test_they_are_listed(self):
        listed = {item["name"]: item for item in query("experiments")}
        self.assertLessEqual({"textures-2x2", "flat-shader", "scissor-1x1", "null-draws",
                              "no-blend", "wireframe", "overdraw"}, set(listed))
        self.assertTrue(listed["gl-version"]["launch_only"])
        self.assertTrue(listed["gl-version"]["needs_value"])
        self.assertFalse(listed["flat-shader"]["needs_value"])
        self.assertIn("flat-shader[=330]", cli("experiments").stdout)

    def test_they_are_stored_with_the_run_and_its_captures(self):
        result = cli("record", "-o", self.path, "--frame", 2, "--frames", 2, "--level", "state",
                     "--experiment", "no-blend,hide-program=3", "--experiment", "program-colors",
                     "--fixed-step", 20, "--", *SMALL_DEMO, env=self.env)
        summary = "Blending off · Colour by program · Hide a program (3) · Fixed step of 20 ms"
        self.assertIn(f"From frame 1: {summary}", result.stdout)
        self.assertIn(f"Capture 1 was taken with: {summary}", result.stdout)

        info = query("info", self.path)
        (change,), (capture,) = info["runs"][0]["conditions"], info["captures"]
        for conditions in change, capture:
            self.assertEqual([(item["name"], item["value"]) for item in conditions["experiments"]],
                             [("no-blend", None), ("program-colors", None), ("hide-program", "3")])
            self.assertEqual(conditions["clock"],
                             {"speed": 1, "paused": False, "fixed_step_ms": 20})
        self.assertGreater(len({entry["color"] for entry in capture["legend"]}), 1)

    def test_a_wrong_choice_is_refused_before_anything_runs(self):
        cases = {"sparkle": "no such experiment", "": "no such experiment",
                 "no-blend=1": "takes no value", "hide-program": "number of a program",
                 "overdraw,program-colors": "cannot be shown together",
                 "slow-gpu=2,slow-gpu=3": "two values"}
        for text, reason in cases.items():
            result = cli("record", "-o", self.path, "--experiment", text, "--", "true", status=2)
            self.assertIn(reason, result.stderr)
        result = cli("record", "-o", self.path, "--pid", 1, "--experiment", "gl-version=3.0",
                     env=self.env, status=2)
        self.assertIn("from the program’s launch", result.stderr)
        self.assertFalse(self.path.exists())


if __name__ == "__main__":
    unittest.main()
