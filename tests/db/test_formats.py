"""A session of each format that was ever released still opens whole.

The fixtures never change. Each is frame 2 of `gl-cases scene`, which paints three cells.
"""

import unittest

from support import SOURCE, TestCase, cli, query

FORMAT_1 = SOURCE / "tests/db/fixtures/format-1.drawscope"


class Format1Test(TestCase):
    def test_is_sound_and_left_unchanged(self):
        before = FORMAT_1.read_bytes()
        cli("check", FORMAT_1)
        self.assertEqual(FORMAT_1.read_bytes(), before)

    def test_has_its_run_and_counters(self):
        info = query("info", FORMAT_1)
        self.assertEqual((info["format_version"], info["runs"][0]["name"]), (1, "gl-cases"))
        self.assertEqual([(c["frame"], c["complete"]) for c in info["captures"]], [(2, True)])
        counters = {c["id"]: c["values"] for c in query("counters", FORMAT_1)["counters"]}
        self.assertEqual(counters["draw_calls"], [0, 3])

    def test_has_the_calls_state_and_pixels_of_each_draw(self):
        draws = [event for event in query("events", FORMAT_1) if event["kind"] == "draw"]
        calls = [call["call"] for call in query("calls", FORMAT_1)]
        self.assertEqual((len(draws), calls.count("glStencilFunc")), (3, 3))
        for cell, draw in enumerate(draws, 1):
            state = query("state", FORMAT_1, "--event", draw["event"])
            self.assertIn("uniform float depth", state["shaders"][0]["source"])
            values = {uniform["name"]: uniform["value"] for uniform in state["uniforms"]}
            self.assertEqual(values["depth"], [cell / 4])
            x, y = draw["changed_bounds"][:2]
            self.assertEqual(query("pixel", FORMAT_1, "--event", draw["event"], "--attachment",
                                   "stencil", "--at", f"{x},{y}")["value"], [cell])


if __name__ == "__main__":
    unittest.main()
