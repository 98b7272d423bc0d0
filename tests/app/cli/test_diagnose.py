"""Diagnosing from the command line. Whether the verdict is right is for tests/bench to show."""

import contextlib
import json
import sqlite3
import unittest

import recording
from recording import DEMO, wait_for
from support import cli, query

EXPERIMENTS = ["textures-2x2", "flat-shader", "scissor-1x1", "calls-only", "null-draws",
               "no-blend", "no-vsync"]
VERDICTS = ["cpu", "driver", "vertex", "fragment", "texture", "framebuffer", "present", "unclear"]


class DiagnoseTest(recording.TestCase):
    def counter(self, session, name):
        counters = query("counters", session)["counters"]
        return next(counter["values"] for counter in counters if counter["id"] == name)

    def test_a_running_program_is_diagnosed_and_left_as_it_was(self):
        program = self.start("run", "--", *DEMO)
        wait_for(lambda: query("ps"))
        result = query("diagnose", "-o", self.session, "--pid", program.pid, "--seconds", 1,
                       "--from-frame", 5)

        self.assertIn(result["bottleneck"], VERDICTS)
        self.assertEqual([item["experiment"] for item in result["evidence"]], EXPERIMENTS)
        for item in result["evidence"]:
            self.assertTrue(item["low"] <= item["gain"] <= item["high"], item)
        self.assertTrue(result["reasoning"] and result["advice"])
        self.assertGreaterEqual(result["rounds"], 3)
        self.assertGreaterEqual(result["first_frame"], 5)

        self.assertEqual(result.pop("file"), str(self.session))
        self.assertEqual(query("diagnoses", self.session), [result])
        self.assertIn("Bottleneck: " + result["bottleneck"], cli("diagnoses", self.session).stdout)
        with contextlib.closing(sqlite3.connect(self.session)) as database:
            stored = database.execute("SELECT bottleneck, rounds FROM diagnoses").fetchall()
        self.assertEqual(stored, [(result["bottleneck"], result["rounds"])])

        primitives = self.counter(self.session, "primitives")
        times = self.counter(self.session, "frame_time")
        self.assertEqual({time for time, count in zip(times, primitives) if count == 0}, {None})
        later = self.folder / "later.drawscope"
        wait_for(lambda: cli("record", "-o", later, "--force", "--pid", program.pid, "--frames", 3,
                             status=None).returncode == 0)
        self.assertEqual(self.counter(later, "primitives"), primitives[:3])
        self.assertEqual(query("diagnoses", later), [])

    def test_a_program_that_ends_at_once_gets_no_verdict_and_leaves_no_file(self):
        result = cli("diagnose", "--json", "--", *DEMO, "--frames", 2, status=None,
                     env={"TMPDIR": str(self.folder)})
        self.assert_error(result, "before the experiments could begin")
        self.assertEqual(result.stdout, "")
        self.assertEqual(list(self.folder.glob("drawscope-*")), [])

    def test_an_interrupted_diagnosis_keeps_its_rounds(self):
        process = self.start("diagnose", "--json", "-o", self.session, "--", *DEMO)
        wait_for(lambda: self.session.exists() and self.has_begun())
        process.terminate()
        result = json.loads(process.communicate(timeout=120)[0])
        self.assertEqual(process.returncode, 0)
        self.assertEqual([item["rounds"] for item in query("diagnoses", self.session)],
                         [result["rounds"]])

    def has_begun(self):
        with contextlib.suppress(sqlite3.Error), contextlib.closing(
                sqlite3.connect(self.session.as_uri() + "?mode=ro", uri=True)) as database:
            return database.execute("SELECT 1 FROM report WHERE topic = 'trials'").fetchone()

    def test_bad_options_are_named(self):
        for arguments, word in ([["--seconds", "0", "--", "true"], "--seconds"],
                                [["--append", "--", "true"], "-o FILE"], [[], "--pid"]):
            self.assert_error(cli("diagnose", *arguments, status=None), word)


if __name__ == "__main__":
    unittest.main()
