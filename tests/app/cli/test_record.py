"""`record` launches a program, stores what it was asked to, and ends it."""

import csv
import io
import json
import os
import pty
import shlex
import signal
import sqlite3
import unittest
from contextlib import closing

from recording import DEMO, TestCase, case, is_alive, wait_for
from support import cli, query


def shell(command):
    return shlex.join(map(str, command))


class RecordTest(TestCase):
    def test_captures_the_demo_and_ends_it_at_the_limit(self):
        result = json.loads(self.record("--json", "--target", "local", "--frame", 2, "--frames", 3,
                                        "--", *DEMO).stdout)
        info = self.info()
        self.assertEqual(result["captures"], info["captures"])
        self.assertEqual((info["format_version"], info["frames"]), (1, 3))
        [capture], [run] = info["captures"], info["runs"]
        self.assertEqual((capture["capture"], capture["frame"], capture["complete"]), (1, 2, True))
        self.assertEqual((run["name"], run["ending"]), ("drawscope-demo", "limit"))
        self.assertEqual(run["contexts"][0]["api"], "OpenGL ES")
        self.assertFalse(is_alive(run["pid"]))
        self.assertEqual(self.sessions(), [self.session.name])
        self.assertEqual(query("check", self.session), {"ok": True, "faults": []})

        events = query("events", self.session)
        draws = [event["event"] for event in events if event["kind"] == "draw"]
        uniforms = query("state", self.session, "--event", draws[50])["uniforms"]
        with closing(sqlite3.connect(self.session)) as db:
            self.assertEqual([row[0] for row in db.execute("SELECT event FROM draws")], draws)
            self.assertEqual(db.execute("SELECT value FROM counters WHERE frame = 2 AND "
                                        "counter = 'draw_calls'").fetchall(), [(len(draws),)])
            rows = db.execute("SELECT name, value FROM uniforms WHERE event = ?", [draws[50]])
            self.assertEqual({name: json.loads(value) for name, value in rows}.keys(),
                             {uniform["name"] for uniform in uniforms})
            self.assertEqual(db.execute("SELECT thumbnail_width, thumbnail_height FROM capture")
                             .fetchall(), [(96, 54)])

    def test_captures_each_listed_frame_once(self):
        self.record("--frame", "6,1", "--frame", 2, "--burst", 2, "--level", "state",
                    "--frames", 7, "--", *self.loop)
        self.assertEqual([(c["frame"], c["level"]) for c in self.info()["captures"]],
                         [(frame, "state") for frame in (1, 2, 3, 6, 7)])

    def test_counters_have_a_value_for_each_frame(self):
        self.record("--frame", 3, "--", *case("frames"))
        result = query("counters", self.session)
        values = {counter["id"]: counter["values"] for counter in result["counters"]}
        self.assertEqual(result["frames"], [1, 2, 3, 4, 5])
        self.assertEqual(values["draw_calls"], [1, 2, 3, 4, 0])
        self.assertGreater(values["frame_time"][1], 0)
        self.assertIsNone(values["frame_time"][2])

        rows = list(csv.DictReader(io.StringIO(cli("counters", self.session, "--csv").stdout)))
        self.assertEqual([row["draw_calls"] for row in rows], ["1", "2", "3", "4", "0"])
        self.assertEqual(rows[2]["frame_time"], "")
        self.assertIn("frame_time (ms)", cli("counters", self.session).stdout)
        self.assert_error(cli("counters", self.session, "--surface", 9, status=2), "no surface 9")
        self.assert_error(cli("counters", self.session, "--run", 2, status=2), "no run 2")

    def test_stops_after_the_seconds(self):
        self.record("--seconds", 0.5, "--", *self.loop)
        [run] = self.info()["runs"]
        self.assertFalse(is_alive(run["pid"]))

    def test_passes_output_on_and_logs_it(self):
        script = self.script(f"printf 'one \"\\037\\033[0m\\377\\n'; echo two >&2\n"
                             f"{shell(case('frames'))} >/dev/null; printf three")
        result = self.record("--json", "--", script)
        self.assertEqual(json.loads(result.stdout)["frames"], 5)
        self.assertIn("three", result.stderr)
        log = {(line["source"], line["text"]) for line in self.info()["runs"][0]["log"]}
        self.assertLessEqual({("stdout", 'one "\x1f\x1b[0m\ufffd'), ("stderr", "two"),
                              ("stdout", "three")}, log)
        self.assertNotIn("\x1b", cli("info", "--log", self.session).stdout)

    def test_follows_children_that_outlive_their_launcher(self):
        frames = shell(case("frames"))
        self.record("--frame", 2, "--",
                    self.script(f"{frames} &\n(sleep 0.5; exec setsid {frames}) &"))
        info = self.info()
        self.assertEqual([run["frames"] for run in info["runs"]], [5, 5])
        self.assertEqual(sorted(capture["run"] for capture in info["captures"]), [1, 2])

    def test_appends_and_replaces(self):
        self.record("--frame", 1, "--", *case("frames"))
        self.assert_error(self.record("--", *self.loop, status=2), "exists", "--append", "--force")
        self.record("--append", "--frames", 9, "--", *self.loop)
        self.assertEqual([run["frames"] for run in self.info()["runs"]], [5, 9])
        self.assertEqual(query("counters", self.session)["run"], 1)
        self.record("--force", "--frames", 2, "--", *self.loop)
        self.assertEqual((self.info()["frames"], self.info()["captures"]), (2, []))
        self.assertEqual(self.sessions(), [self.session.name])

    def test_ctrl_c_ends_the_program_and_saves(self):
        recorder = self.start("record", "-o", self.session, "--frame", 1, "--", *self.loop,
                              start_new_session=True)
        pid = self.ready_pid(recorder)
        wait_for(lambda: self.info()["captures"])
        os.killpg(recorder.pid, signal.SIGINT)
        self.assertEqual(recorder.wait(120), 0)
        self.assertFalse(is_alive(pid))
        self.assertTrue(self.info()["captures"][0]["complete"])
        self.assertEqual(self.sessions(), [self.session.name])

    def test_a_killed_recorder_leaves_a_session_and_a_running_program(self):
        recorder = self.start("record", "-o", self.session, "--frame", 2, "--", *self.loop)
        pid = self.ready_pid(recorder)
        seen = wait_for(lambda: (frames := self.info()["frames"]) > 3 and frames)
        recorder.kill()
        recorder.wait()
        self.assertGreaterEqual(self.info()["frames"], seen)
        self.assertIsNone(self.info()["runs"][0]["ending"])
        cli("check", self.session)

        self.record("--append", "--pid", pid, "--frame", 1, "--frames", 1)
        self.assertEqual([capture["complete"] for capture in self.info()["captures"]], [True] * 2)
        self.assertEqual(self.sessions(), [self.session.name])
        self.flag.unlink()
        wait_for(lambda: not is_alive(pid))

    def test_shows_progress_on_a_terminal(self):
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as other_end:
            recorder = self.start("record", "-o", self.session, "--", *self.loop, stderr=other_end)
            shown = bytearray()
            wait_for(lambda: shown.extend(terminal.read(4096)) or b"Recording: frame" in shown)
            recorder.terminate()
            self.assertEqual(recorder.wait(120), 0)


class AttachTest(TestCase):
    def setUp(self):
        super().setUp()
        self.program = self.start("run", "--", *self.loop)
        self.pid = self.ready_pid(self.program)

    def test_lists_records_and_leaves_it_running(self):
        [listed] = query("ps", "local")
        self.assertEqual((listed["pid"], listed["name"]), (self.program.pid, "gl-cases"))
        self.assertIn(listed["port"], range(7876, 7977))
        for _ in range(2):
            self.record("--append", "--pid", self.pid, "--frame", 2, "--frames", 3)
        self.assertEqual([(c["run"], c["frame"]) for c in self.info()["captures"]],
                         [(1, 2), (2, 2)])
        self.assertEqual(self.info()["frames"], 6)
        self.assertIsNone(self.program.poll())

    def test_ignores_the_entry_of_a_killed_program(self):
        self.program.kill()
        self.program.wait()
        self.assertTrue((self.registry / str(self.pid)).exists())
        self.assertEqual(query("ps"), [])
        self.assert_error(self.record("--pid", self.pid, status=2), f"no process {self.pid}")

    def test_says_when_another_host_is_attached(self):
        first = self.start("record", "-o", self.folder / "first", "--pid", self.pid)
        wait_for(lambda: query("ps")[0]["busy"])
        self.assert_error(self.record("--pid", self.pid, status=2), "already attached")
        self.assertEqual(self.sessions(), [])
        self.program.kill()
        self.assertIn("killed", first.communicate(timeout=120)[1])
        self.assertEqual(first.returncode, 2)

    def test_says_when_the_token_is_wrong(self):
        entry = self.registry / str(self.pid)
        entry.write_text(entry.read_text().replace("token=", "token=x"))
        self.assert_error(self.record("--pid", self.pid, status=2), "token")
        self.assertEqual(self.sessions(), [])


if __name__ == "__main__":
    unittest.main()
