"""Sessions outlast kills, full disks, damage and odd places.

Each kill lands at a seeded moment, and what is asserted holds wherever it lands. DRAWSCOPE_KILLS
sets how many there are of each kind, for a longer search.
"""

import contextlib
import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
import unittest

import support
from recording import TestCase, case, is_alive, wait_for
from support import cli, query

SEEDS = range(int(os.environ.get("DRAWSCOPE_KILLS", 2)))
MANY_CAPTURES = ["--frame", 1, "--burst", 200]


def sql(session, statement):
    with contextlib.closing(sqlite3.connect(session)) as database, database:
        return database.execute(statement).fetchall()


def finished(session):
    return {capture["uuid"] for capture in query("info", session)["captures"]
            if capture["complete"]}


def notes(session):
    return {note["text"] for note in json.loads(cli("note", "list", session, "--json").stdout)}


class KillTest(TestCase):
    def kill_while_recording(self, seed, victim):
        chance = random.Random(seed)
        self.session = self.folder / f"{seed}.drawscope"
        self.flag.touch()
        self.record("--", *case("frames"))
        cli("note", "add", self.session, "--text", "before the kill")
        recorder = self.start("record", "-o", self.session, "--append", *MANY_CAPTURES, "--",
                              *self.loop)
        pid = self.ready_pid(recorder)
        time.sleep(chance.uniform(0, 0.4))
        frames, captures = self.info()["frames"], finished(self.session)
        time.sleep(chance.uniform(0, 0.05))
        os.kill(pid if victim == "program" else recorder.pid, signal.SIGKILL)
        recorder.wait(120)
        self.flag.unlink()
        wait_for(lambda: not is_alive(pid))

        cli("check", self.session)
        self.assertGreaterEqual(self.info()["frames"], frames)
        self.assertLessEqual(captures, finished(self.session))
        self.assertEqual(notes(self.session), {"before the kill"})
        for capture in self.info()["captures"]:
            self.assertTrue(capture["complete"] or capture["reason"], capture)

    def test_the_recorder_is_killed(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.kill_while_recording(seed, "recorder")

    def test_the_program_is_killed(self):
        for seed in SEEDS:
            with self.subTest(seed=seed):
                self.kill_while_recording(seed, "program")

    def test_a_session_opens_from_the_moment_it_exists(self):
        for seed in SEEDS:
            session = self.folder / f"{seed}.drawscope"
            recorder = self.start("record", "-o", session, "--", "true")
            while not session.exists() and recorder.poll() is None:
                time.sleep(0.0002)
            time.sleep(random.Random(seed).uniform(0, 0.002) * (seed > 0))
            recorder.kill()
            recorder.wait()
            if session.exists():
                cli("check", session)

    def test_a_killed_merge_or_extract_leaves_the_old_file_or_the_new(self):
        ours, theirs = self.folder / "ours.drawscope", self.folder / "theirs.drawscope"
        cli("record", "-o", ours, "--frame", 1, "--", *case("frames"))
        cli("record", "-o", theirs, "--frame", "1,2,3", "--", *case("frames"))
        old, other = finished(ours), finished(theirs)
        commands = [(["merge", self.session, theirs], old | other),
                    (["extract", theirs, "--capture", "1,2,3", "--force", "-o", self.session],
                     other)]
        for command, new in commands:
            shutil.copy(ours, self.session)
            start = time.monotonic()
            cli(*command)
            seconds = time.monotonic() - start
            self.assertEqual(finished(self.session), new)
            for seed in SEEDS:
                shutil.copy(ours, self.session)
                process = self.start(*command)
                time.sleep(random.Random(seed).uniform(0.3, 1) * seconds)
                process.kill()
                process.wait()
                cli("check", self.session)
                self.assertIn(finished(self.session), [old, new])


class PlaceTest(TestCase):
    def test_a_full_disk_ends_the_recording_and_harms_nothing(self):
        self.record("--frame", 1, "--", *case("frames"))
        cli("note", "add", self.session, "--text", "before the disk filled")
        captures = finished(self.session)
        recorder = self.start("record", "-o", self.session, "--append", "--", *self.loop)
        self.ready_pid(recorder)
        size = self.session.stat().st_size
        resource.prlimit(recorder.pid, resource.RLIMIT_FSIZE, (size, size))
        _, errors = recorder.communicate(timeout=120)

        self.assertEqual(recorder.returncode, 2, errors)
        self.assertIn(self.session.name, errors.splitlines()[-1])
        cli("check", self.session)
        self.assertEqual(finished(self.session), captures)
        self.assertEqual(notes(self.session), {"before the disk filled"})

    def test_any_name_will_do(self):
        folder = self.folder / "кадры 帧 ?mode=ro#%41" / os.fsdecode(b"\xff 'a\"")
        folder.mkdir(parents=True)
        session, extract = folder / "إطار 1.drawscope", folder / "file:x?y.drawscope"
        for locale in "C", "C.UTF-8":
            env = {"LC_ALL": locale}
            cli("record", "-o", session, "--force", "--frame", 1, "--", *case("frames"), env=env)
            cli("extract", session, "--capture", 1, "--force", "-o", extract, env=env)
            cli("note", "add", extract, "--text", locale, env=env)
            cli("merge", session, extract, env=env)
            cli("check", session, env=env)
            self.assertEqual(notes(session), {locale})
            self.assertEqual(set(folder.iterdir()), {session, extract})

    def test_a_copy_without_its_log_says_what_is_missing(self):
        recorder = self.start("record", "-o", self.session, "--frame", 1, "--", *self.loop)
        pid = self.ready_pid(recorder)
        wait_for(lambda: finished(self.session))
        self.assertEqual(cli("info", self.session).stderr, "")
        recorder.kill()
        recorder.wait()
        self.flag.unlink()
        wait_for(lambda: not is_alive(pid))

        copy = shutil.copy(self.session, self.folder / "copy.drawscope")
        self.assertIn("copy.drawscope-wal", cli("info", copy, status=None).stderr)
        shutil.copy(f"{self.session}-wal", f"{copy}-wal")
        self.assertEqual(cli("info", copy).stderr, "")
        cli("note", "add", copy, "--text", "whole")
        self.assertEqual(cli("info", copy).stderr, "")
        self.assertEqual(finished(copy), finished(self.session))

    def test_a_new_session_ignores_the_log_of_a_deleted_one(self):
        self.record("--frame", "1,2", "--", *case("frames"))
        subprocess.run(["sqlite3", self.session, "PRAGMA journal_mode = WAL",
                        ".dbconfig no_ckpt_on_close on", "UPDATE capture SET frame = 7"],
                       check=True, capture_output=True)
        self.session.unlink()
        self.record("--frame", 3, "--", *case("frames"))
        cli("check", self.session)
        self.assertEqual([capture["frame"] for capture in self.info()["captures"]], [3])

    def test_a_damaged_blob_spoils_no_other_image(self):
        def image(capture, event):
            path = self.folder / "image.png"
            result = cli("image", self.session, "--capture", capture, "--event", event, "-o", path,
                         status=None)
            return path.read_bytes() if result.returncode == 0 else result.stderr

        program = [support.DEMO, "--offscreen", "--deterministic", "--size", "32x32",
                   "--frames", 2]
        self.record("--frame", 1, "--level", "pass", "--", *program)
        *_, (other,), (last,) = sql(self.session, "SELECT DISTINCT event FROM tile_row JOIN draws "
                                                  "USING (event) WHERE after ORDER BY event")
        whole = image(1, last), image(1, other)
        self.assertEqual([type(picture) for picture in whole], [bytes] * 2)
        sql(self.session, "UPDATE blob SET data = zeroblob(length(data)) WHERE hash IN "
                          f"(SELECT pack FROM tile_row WHERE event = {last} AND after)")
        self.assertRegex(image(1, last), "Blob [0-9a-f]{32} is damaged")
        self.assertEqual(image(1, other), whole[1])

        self.record("--append", "--frame", 1, "--level", "pass", "--", *program)
        self.assertEqual([image(1, last), image(2, last)], [whole[0]] * 2)


class LimitTest(TestCase):
    def test_a_draw_in_too_many_debug_groups_is_in_the_64th(self):
        self.record("--frame", 2, "--", *case("deep_groups", 65))
        self.assertEqual(sql(self.session, "SELECT debug_group FROM draws"),
                         [("depth 64",), (None,)])

    def test_a_long_line_is_split(self):
        program = self.script("printf '%16385s\\n' x; exec \"$@\"")
        self.record("--", program, *case("frames"))
        self.assertEqual(sql(self.session, "SELECT length(text) FROM log WHERE source = 'stdout' "
                                           "ORDER BY id LIMIT 2"), [(16384,), (1,)])


if __name__ == "__main__":
    unittest.main()
