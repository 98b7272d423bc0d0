"""However a program loads GL, and however it is started, the capture is the same."""

import os
import re
import shutil
import struct
import subprocess
import unittest

from recording import LOADING, Session, Test, facts, for_each, wait_for
from support import AGENT, CLI, cli, query, unsanitized

# Mesa's cache would itself call the program's impostors of zstd.
NO_ZSTD = {"MESA_SHADER_CACHE_DISABLE": "true"}
IN_CONSTRUCTOR = {"TEST_DRAW_IN_CONSTRUCTOR": "1"}


class Loading(Test):
    def check_scene(self, *command, env=None, empty_frames=0):
        session = self.record_program([LOADING / command[0], *command[1:]],
                                      "--frame", empty_frames + 2, env=env)
        self.assertEqual(session.facts("pixels"), ["255 255 255"])
        self.assertEqual([event["kind"] for event in session.events],
                         ["clear", "draw", "draw", "draw", "present"])
        self.assertPaintsCells(session, 3)
        self.assertEqual(session.uniforms(session.draws[2]), {"tint": [0, 0, 1, 1]})
        self.assertIn("gl_FragColor = tint", session.sources(session.draws[2])["fragment"])
        self.assertEqual(session.draws_per_frame(), [0] * empty_frames + [3, 3])
        return session

    @for_each("linked-glx", "linked-egl", "linked-hardened")
    def test_linked(self, program):
        self.check_scene(program)

    @for_each(("libGL.so.1", "libGL.so.1"), ("libGL.so.1", "get-proc-address"),
              ("libGLX.so.0", "libOpenGL.so.0"), ("libEGL.so.1", "libGLESv2.so.2"),
              ("libEGL.so.1", "get-proc-address"), ("libEGL.so.1", "next"))
    def test_opened(self, window_library, gl_library):
        self.check_scene("opened", window_library, gl_library)

    def test_sdl(self):
        self.check_scene("toolkit", "sdl", env={"SDL_VIDEODRIVER": "x11"})

    def test_glfw(self):
        """GLFW clears and presents a window as it makes it."""
        self.check_scene("toolkit", "glfw", empty_frames=1)

    @for_each("local", "now", "reload")
    def test_plugin(self, mode):
        self.check_scene("plugin-host", LOADING / "libplugin.so", mode)

    def test_plugin_that_draws_in_its_constructor(self):
        self.check_scene("plugin-host", LOADING / "libplugin.so", "local", env=IN_CONSTRUCTOR)

    @unsanitized("the runtime refuses RTLD_DEEPBIND")
    def test_plugin_with_deepbind(self):
        for env in {}, IN_CONSTRUCTOR:
            with self.subTest(env):
                self.check_scene("plugin-host", LOADING / "libplugin.so", "deepbind", env=env)

    @for_each(("libGL.so.1", "libGL.so.1"), ("libEGL.so.1", "libGLESv2.so.2"))
    def test_variables_named_like_gl_functions(self, window_library, gl_library):
        self.check_scene("exported-pointers", window_library, gl_library)

    def test_an_escape_is_explained(self):
        session = self.record_program([LOADING / "opened", "libEGL.so.1", "escape"], "--frame", 2)
        if session.draws:
            self.assertPaintsCells(session, 3)
        else:
            self.assertRegex(session.messages, "route that the agent cannot see")

    @unsanitized("the runtime stands between the program and the loader")
    def test_the_loader_answers_as_it_does_without_the_agent(self):
        answers = self.check_scene("questions", env=NO_ZSTD).facts("answer")
        for expected in ("runpath libprivate.so", "self questions", "next libc.so.6",
                         "weak-glx none", "weak-gl none", "glx none", "libgl none", "gl found",
                         "last-error none"):
            self.assertEqual(answers.count(expected), 2, expected)

    @unsanitized("the runtime has its own malloc")
    def test_nothing_is_allocated_under_the_loaders_lock(self):
        self.check_scene("linked-egl", env={"LD_PRELOAD": str(LOADING / "libstrict-heap.so")})

    def test_a_second_preloaded_library_keeps_working(self):
        session = self.check_scene("questions",
                                   env={**NO_ZSTD, "LD_PRELOAD": str(LOADING / "liboverlay.so")})
        self.assertIn("next-preloaded liboverlay.so", session.facts("answer"))
        self.assertEqual(session.facts("overlay"), ["swap", "swap"])


class Launching(Test):
    def script(self, text):
        path = self.new_path("sh")
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o700)
        return path

    def test_a_script_is_followed_to_its_program(self):
        script = self.script('"$1"\necho done')
        session = self.record_program([script, LOADING / "linked-egl"], "--frame", 2)
        self.assertPaintsCells(session, 3)

    def test_each_child_of_a_launcher_is_listed_and_the_script_is_not(self):
        report = self.new_path("report")
        with self.lifeline() as lifeline:
            script = self.spawn([CLI, "run", "--", self.script('"$@"\nread -r line'),
                                 LOADING / "launcher", *self.command("loop", argument=lifeline)],
                                report, stdin=subprocess.PIPE)
            children = self.wait_until_ready(report, 2)
            wait_for(lambda: len(query("ps", env=self.env)) >= 2, "both agents")
            listed = query("ps", env=self.env)
            self.assertCountEqual([item["pid"] for item in listed], children)
            self.assertEqual({item["name"] for item in listed}, {"gl-cases"})
            self.assertEqual(len({item["port"] for item in listed}), 2)

            self.assertEqual(len(os.listdir(f"/proc/{script.pid}/task")), 1)
            files = [os.readlink(entry) for entry in os.scandir(f"/proc/{script.pid}/fd")
                     if int(entry.name) > 2]
            self.assertEqual([name for name in files if name.startswith("socket:")], [])

            for child in children:
                session = Session(self.new_path("drawscope"))
                cli("record", "-o", session.path, "--pid", child, "--frame", 2, "--frames", 3,
                    env=self.env)
                self.assertEqual(session.info["runs"][0]["pid"], child)
                self.assertPaintsCells(session, 3)
        wait_for(lambda: len(facts(self.read_report(report), "image")) == 2, "the children to end")

    def test_the_children_of_a_launcher_that_exits_are_recorded(self):
        session = self.record_only([LOADING / "launcher", LOADING / "linked-egl"], "--frame", 2)
        self.assertEqual(len({run["pid"] for run in session.info["runs"]}), 2)
        self.assertPaintsCells(session, 3)

    def test_forking_in_mid_frame(self):
        session = self.record("fork_in_frame")
        self.assertEqual(len(session.info["runs"]), 1)
        self.assertPaintsCells(session, 3)

    def test_a_static_program_is_named_as_such(self):
        session = self.record_only([shutil.copy(LOADING / "static-launcher", self.folder / "a")],
                                   "--frame", 1, status=2)
        self.assertRegex(session.result.stderr, "(?i)static")

    def test_a_32_bit_program_is_named_as_such(self):
        """The headers of an i386 program are enough: no such loader or agent is installed."""
        loader = b"/nonexistent/ld-linux.so.2\0"
        program = self.folder / "a"
        program.write_bytes(
            struct.pack("<4s5B7xHHIIIIIHHHHHH", b"\x7fELF", 1, 1, 1, 0, 0, 3, 3, 1, 0, 52, 0, 0,
                        52, 32, 1, 40, 0, 0)
            + struct.pack("<8I", 3, 84, 84, 84, len(loader), len(loader), 4, 1) + loader)
        program.chmod(0o700)
        session = self.record_only([program], "--frame", 1, status=2)
        self.assertIn("32-bit", session.result.stderr)

    def test_a_set_uid_program_is_captured_or_named_as_such(self):
        """Only a program that changes the user shuts the agent out, and only root can make one."""
        program = shutil.copy(LOADING / "linked-egl", self.folder / "a")
        if os.geteuid() == 0:
            os.chown(program, 65534, -1)
        os.chmod(program, 0o4700)
        session = self.record_only([program], "--frame", 2, status=None)
        if session.result.returncode == 0:
            self.assertPaintsCells(session, 3)
        else:
            self.assertRegex(session.result.stderr, "(?i)set-?u(ser-)?id")


@unsanitized("a sanitized agent needs the runtime, and pins no versions")
class Library(unittest.TestCase):
    path = AGENT

    def readelf(self, option):
        return subprocess.run(["readelf", "--wide", option, self.path], capture_output=True,
                              text=True, check=True, env={**os.environ, "LC_ALL": "C"}).stdout

    def test_exports_only_its_two_entry_points(self):
        rows = [line.split() for line in self.readelf("--dyn-syms").splitlines()]
        defined = {row[7].partition("@")[0] for row in rows
                   if len(row) > 7 and row[4] in ("GLOBAL", "WEAK") and row[6] != "UND"}
        self.assertEqual(defined, {"__gmon_start__", "drawscope_get_api"})

    def test_needs_only_the_c_library(self):
        needed = set(re.findall(r"\(NEEDED\).*\[(.*)\]", self.readelf("--dynamic")))
        others = {name for name in needed if not name.startswith("ld-linux")}
        # Before glibc 2.34, dlsym and the thread functions were in libraries of their own.
        self.assertEqual(others, {"libc.so.6", "libdl.so.2", "libpthread.so.0"})

    def test_needs_nothing_newer_than_glibc_2_28(self):
        symbols = re.findall(r"(\w+)@GLIBC_(\S+)", self.readelf("--dyn-syms"))
        self.assertIn("dlsym", [name for name, _ in symbols])
        self.assertEqual([name for name, version in symbols
                          if tuple(map(int, version.split("."))) > (2, 28)], [])
        self.assertNotIn("GLIBC_ABI_DT_RELR", self.readelf("--version-info"))


if __name__ == "__main__":
    unittest.main()
