"""In a German locale people read German, and scripts read what they read anywhere."""

import subprocess
import unittest

import support

ENGLISH = {"LC_ALL": "C.UTF-8", "LANGUAGE": ""}
PROSE = {"name", "title", "description", "unavailable", "summary", "evidence", "message", "remedy"}


def without_prose(value):
    if isinstance(value, dict):
        return {key: None if key in PROSE else without_prose(item) for key, item in value.items()}
    return [without_prose(item) for item in value] if isinstance(value, list) else value


class TranslationTest(support.TestCase):
    def test_only_prose_is_translated(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"],
                       check=True)
        german = {"LC_ALL": "de_DE.UTF-8", "LANGUAGE": "", "LOCPATH": str(self.folder)}
        session = self.folder / "run.drawscope"

        recorded = support.cli("record", "-o", session, "--frame", 2, "--level", "state", "--",
                               support.DEMO, "--offscreen", "--deterministic", "--size", "64x36",
                               "--frames", 4, env=german)
        self.assertRegex(recorded.stdout, r"Lauf 1: .* 4 Frames in \d+\.\d\d s")
        self.assertIn("Es gibt keinen Befehl »nonsense«",
                      support.cli("nonsense", status=2, env=german).stderr)

        # These reach the host in English, from the agent.
        self.assertIn("Aufrufe, die Texturen binden.",
                      support.cli("catalogue", session, env=german).stdout)
        self.assertIn("Auf Level »state« werden keine Bilder aufgezeichnet.",
                      support.cli("pixel", session, "--event", 40, "--at", "1,1", status=2,
                                  env=german).stderr)

        depth = self.folder / "depth.drawscope"
        support.cli("record", "-o", depth, "--frame", 2, "--", support.PROGRAMS / "gl-cases",
                    "depth_only", "--api", "es2.0", "--argument", "texture",
                    env={"DRAWSCOPE_NO_EXTENSIONS": "1", "MESA_GLES_VERSION_OVERRIDE": "2.0"})
        draw, = support.query("events", depth, "--filter", "kind:draw")
        probe = support.query("pixel", depth, "--event", draw["event"], "--attachment", "depth",
                              "--at", "20,5", env=german)
        self.assertIn("Die Tiefe ist genähert", probe["note"])

        for command, *options in (["info"], ["catalogue"], ["counters"], ["statistics"], ["advise"],
                                  ["constant", "--event", 40], ["why", "--event", 40]):
            with self.subTest(command):
                self.assertEqual(
                    without_prose(support.query(command, session, *options, env=german)),
                    without_prose(support.query(command, session, *options, env=ENGLISH)))


if __name__ == "__main__":
    unittest.main()
