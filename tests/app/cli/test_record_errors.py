"""A recording that cannot be made says why, and destroys nothing."""

import os
import pathlib
import shutil
import sqlite3
import struct
import unittest
from contextlib import closing

from recording import TestCase, case
from support import cli, query

PT_INTERP = 3


class ProgramTest(TestCase):
    def assert_refused(self, program, *words):
        result = self.record("--", *program, status=2)
        self.assert_error(result, *words)
        self.assertEqual(self.sessions(), [])

    def altered_program(self, alter):
        image = bytearray(pathlib.Path(shutil.which("true")).read_bytes())
        alter(image)
        path = self.folder / "program"
        path.write_bytes(image)
        path.chmod(0o700)
        return path

    def test_missing(self):
        self.assert_refused(["no-such-program"], "no-such-program", "not found")
        self.assert_refused([self.folder / "gone"], "gone", "not found")
        script = self.script("")
        script.write_text("#!/no/such/shell\n")
        self.assert_refused([script], "interpreter", "/no/such/shell")

    def test_not_executable(self):
        self.assert_refused([self.flag], "not executable")
        self.assert_refused([self.folder], "is a folder")

    def test_never_uses_gl(self):
        self.assert_refused(["true"], "never used OpenGL")
        self.assert_refused(["sh", "-c", "exit 7"], "status 7", "never used OpenGL")

    def test_another_architecture(self):
        def make_arm(image):
            image[4] = 1
            struct.pack_into("<H", image, 18, 40)
        self.assert_refused([self.altered_program(make_arm)], "32-bit", "ARM")

    def test_static(self):
        def drop_interpreter(image):
            start, size, count = struct.unpack_from("<Q14xHH", image, 32)
            for at in range(start, start + size * count, size):
                if struct.unpack_from("<I", image, at) == (PT_INTERP,):
                    struct.pack_into("<I", image, at, 0)
        self.assert_refused([self.altered_program(drop_interpreter)], "statically linked")

    def test_set_uid(self):
        program = "su"
        if os.getuid() == 0:
            program = self.altered_program(lambda image: None)
            os.chown(program, 65534, 65534)
            program.chmod(0o4700)
        self.assert_refused([program, "--version"], "set-uid")

    def test_crash_keeps_the_capture_so_far(self):
        self.assert_error(self.record("--frame", 2, "--", *case("crash"), status=2),
                          "crashed", "SIGSEGV")
        [capture] = self.info()["captures"]
        self.assertEqual((capture["complete"], capture["last_call"]), (False, "glLineWidth"))
        self.assertIn("the last call was glLineWidth", cli("info", self.session).stdout)
        cli("check", self.session)

    def test_exits_with_a_failure(self):
        self.assert_error(self.record("--", "sh", "-c", '"$@"; exit 3', "sh", *case("frames"),
                                      status=2), "exited with status 3")
        self.assertEqual(self.info()["frames"], 5)

    def test_ends_before_the_frame(self):
        self.assert_error(self.record("--frame", "4,6", "--", *case("frames"), status=2),
                          "after 5 frames", "frame 6")
        self.assertEqual([capture["frame"] for capture in self.info()["captures"]], [4])

    def test_never_presents(self):
        program = case("frames", "finish")
        self.assert_error(self.record("--frame", 3, "--", *program, status=2), "--delimiter")
        self.record("--force", "--frame", 3, "--delimiter", "finish", "--", *program)

    def test_has_no_agent(self):
        self.assert_error(self.record("--pid", os.getpid(), status=2), "does not have the agent")


class FileTest(TestCase):
    def test_force_keeps_the_old_file_unless_it_succeeds(self):
        self.session.write_text("precious")
        for program in ("no-such-program", "true"):
            self.record("--force", "--", program, status=2)
            self.assertEqual(self.sessions(), [self.session.name])
        partial = self.folder / "a session.partial-1.drawscope"
        self.assert_error(self.record("--force", "--frame", 2, "--", *case("crash"), status=2),
                          "SIGSEGV", str(partial))
        self.assertEqual(self.session.read_text(), "precious")
        self.assertEqual(len(query("info", partial)["captures"]), 1)

    def test_names_a_file_that_cannot_be_used(self):
        self.session.write_text("These words are not a session")
        for command in ("info", "counters", "check"):
            self.assert_error(cli(command, self.session, status=2), "not a Drawscope session")
        self.assert_error(self.record("--append", "--", "true", status=2), "not a Drawscope")
        self.assert_error(cli("record", "-o", self.folder / "no/where", "--", "true", status=2),
                          "Cannot write")

    def test_check_exits_1_on_damage_and_2_on_a_newer_format(self):
        self.record("--frame", 1, "--", *case("frames"))
        with closing(sqlite3.connect(self.session, isolation_level=None)) as db:
            db.execute("UPDATE blob SET data = x'00' WHERE rowid = 1")
            self.assertRegex(query("check", self.session, status=1)["faults"][0], "is damaged")
            db.execute("PRAGMA user_version = 99")
            self.assert_error(cli("check", self.session, status=2), "newer version", "99")
            db.execute("PRAGMA user_version = 1")
        os.truncate(self.session, self.session.stat().st_size // 2)
        self.assertIn("damaged", cli("check", self.session, status=1).stdout)


class OptionsTest(TestCase):
    def test_names_the_bad_option(self):
        for options in ("--frame 0", "--frame 1,,2", "--frame=", "--frames -1", "--seconds nan",
                        "--level all", "--delimiter swap", "--events 9-3 --frame 1", "--burst 2",
                        "--budget 5X --frame 1", "--frames 2 --frame 3", "--append --force",
                        "--pid 1", "--nonsense"):
            with self.subTest(options):
                result = self.record(*options.split(), "--", "true", status=2)
                self.assert_error(result, options.replace("=", " ").split()[0])
                self.assertEqual((result.stdout, result.stderr.count("\n")), ("", 1))
        self.assertEqual(self.sessions(), [])

    def test_names_what_is_missing(self):
        self.assert_error(cli(status=2), "--help")
        self.assert_error(cli("recrod", status=2), "recrod")
        self.assert_error(cli("record", "--", "true", status=2), "-o FILE")
        self.assert_error(cli("info", status=2), "FILE")
        self.assert_error(cli("ps", "elsewhere", status=2), "elsewhere")
        self.assert_error(cli("run", "--listen", "name", "--", "true", status=2), "numeric")

    def test_help_and_version(self):
        self.assertIn("record", cli("--help").stdout)
        self.assertIn("--frame", cli("record", "--help").stdout)
        self.assertRegex(cli("--version").stdout, r"^drawscope-cli \d+\.\d+")

    def test_leaves_the_programs_arguments_alone(self):
        words = ["--json", "--", "-o", "a b"]
        for separator in (["--"], []):
            self.assertEqual(cli("run", *separator, "printf", "%s|", *words).stdout,
                             "|".join(words) + "|")


if __name__ == "__main__":
    unittest.main()
