"""Drawscope agrees with apitrace, and the oracle notices when it does not."""

import os
import re
import subprocess
import sys
import unittest

from oracle.apitrace import Trace
from oracle.compare import capture
from support import BUILD, DEMO, TestCase

SCENE = BUILD / "tests/oracle/desktop-scene"


class OracleTest(TestCase):
    def oracle(self, *arguments, status, env=None):
        result = subprocess.run([sys.executable, "-m", "oracle", *map(str, arguments)],
                                capture_output=True, text=True, env={**os.environ, **(env or {})})
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result.stdout + result.stderr

    def tally(self, output):
        return {what: int(count) for count, what in re.findall(r"^ +(\d+) (.+)$", output, re.M)}

    def trace(self, *arguments):
        path = self.folder / "-".join([*arguments, "scene.trace"])
        return Trace.record([str(SCENE), *arguments], path, ["gl"], 120)

    def plant(self, difference):
        """Checks the plain scene's trace against a capture of a slightly different scene."""
        session = self.folder / "planted.drawscope"
        capture(self.trace(difference), 2, session)
        return self.oracle("--frame", 2, "--session", session, self.trace().path, status=1)

    def test_desktop_scene_agrees_in_full(self):
        output = self.oracle("--frame", 2, "--states", "all", "--seconds", 120, "--", SCENE,
                             status=0)
        self.assertEqual(self.tally(output), {
            "draws": 4, "color images": 6, "depth images": 2, "stencil images": 2,
            "draws whose state was dumped": 4, "uniforms": 12, "depth images at 16 bits": 2,
            "mismatches": 0})

    def test_demo_agrees(self):
        # apitrace cannot read half-float targets on OpenGL ES, so the demo is kept to 8 bits.
        hidden = "-GL_EXT_color_buffer_half_float -GL_EXT_color_buffer_float"
        tally = self.tally(self.oracle(
            "--frame", 2, "--states", 6, "--seconds", 300, "--", DEMO, "--deterministic",
            "--frames", 2, "--size", "160x90", status=0, env={"MESA_EXTENSION_OVERRIDE": hidden}))
        self.assertGreater(tally["color images"], 200)
        self.assertGreater(tally["uniforms"], 20)

    def test_notices_one_step_of_one_channel(self):
        self.assertRegex(self.plant("texel"), r"1 mismatches\n.*glBegin\): color0 differs in")

    def test_notices_a_uniform_that_no_pixel_shows(self):
        self.assertRegex(self.plant("uniform"), r"2 mismatches\n.*uniform u_limit is \[2.00")

    def test_notices_a_small_change_of_depth(self):
        self.assertRegex(self.plant("depth"), r"1 mismatches\n.*glBegin\): depth differs in")

    def test_notices_an_extra_draw(self):
        self.assertIn("5 draws were captured; apitrace has 4", self.plant("draw"))

    def test_names_what_keeps_it_from_checking(self):
        self.assertIn("no program", self.oracle("--", self.folder / "absent", status=2))
        self.assertIn("no frame", self.oracle("--", "true", status=2))
        self.assertIn("after frame 3", self.oracle("--frame", 4, self.trace().path, status=2))


if __name__ == "__main__":
    unittest.main()
