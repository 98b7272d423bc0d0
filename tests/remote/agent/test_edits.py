"""Live editing: what an edit does to the picture, and that the program sees nothing else of it."""

import unittest

from recording import Test, api_environment, facts, for_each, picture, wait_for
from support import AGENT, cli, query

RED, GREEN, BLUE, YELLOW, MAGENTA, CYAN, WHITE = range(7)

# What each colour becomes when red and blue change places.
SWAPPED = [BLUE, GREEN, RED, CYAN, MAGENTA, YELLOW, WHITE]
SWAP_TINT = ("color = tint", "color = tint.bgra")


def tinted(frame, cells=3, swapped=False):
    colors = [(frame + cell) % 7 for cell in range(cells)]
    return {cell: SWAPPED[color] if swapped else color for cell, color in enumerate(colors)}


class Editing(Test):
    """Captures a case's five frames: one before editing, three edited, and one reverted."""

    def choose(self, case, api="core4.5", argument=""):
        self.program, self.api = self.command(case, api, argument), api_environment(api)
        self.plain = self.record_only(self.program, "--frame", 2, "--level", "state", env=self.api)

    def shader(self, stage, *changes, event=2):
        source = self.plain.sources({"event": event})[stage]
        for old, new in changes:
            self.assertIn(old, source)
            source = source.replace(old, new)
        self.file = self.new_path("glsl")
        self.file.write_text(source)
        return ["--edit-shader", f"{event}:{stage}={self.file}"]

    def edit(self, *options, revert=True, status=0, pictures_differ=False):
        session = self.record_only(self.program, "--edit-frame", 2, "--frame", "4,5,6", *options,
                                   *(["--revert-frame", 6] if revert else []), env=self.api,
                                   status=status)
        pictures_differ |= not revert and not status
        results = ("fed ", "image ", "cells ") if pictures_differ else "fed "
        self.assertEqual([line for line in session.report if not line.startswith(results)],
                         [line for line in self.plain.report if not line.startswith(results)])
        return session

    def assertFrames(self, session, expected):
        for frame, cells in expected.items():
            image = session.capture(frame).image({"event": "last"})
            self.assertPicture(image, picture(cells), f"frame {frame}")

    def line_of(self, text):
        lines = self.file.read_text().splitlines()
        return next(number for number, line in enumerate(lines, 1) if text in line)


class Shaders(Editing):
    @for_each("gl2.1", "core4.5", "es2.0", "es3.2", ("core4.5", "deleted"))
    def test_uniforms_and_attributes_carry_over_and_stay_current(self, api, argument=""):
        self.choose("edit_uniforms", api, argument)
        session = self.edit(*self.shader("fragment", ("tints[2] *", "tints[2].bgra *")))
        self.assertFrames(session, {1: tinted(1), 2: tinted(2, swapped=True),
                                    4: tinted(4, swapped=True), 5: tinted(5)})

    def test_the_captures_say_what_was_edited(self):
        self.choose("edit_uniforms")
        session = self.edit(*self.shader("fragment", ("tints[2] *", "tints[2].bgra *")))
        edits = query("edits", session.path)
        self.assertEqual([(item["outcome"], item["before"], item["after"])
                          for item in edits["requests"]],
                         [("applied", 1, 2), ("reverted", None, 5)])
        self.assertEqual([(item["role"], [(edit["kind"], edit["name"], edit["events"])
                                          for edit in item["edits"]])
                          for item in edits["captures"]],
                         [("before", []), ("after", [("shader", "fragment", [2, 3, 4])]),
                          *[(None, [("shader", "fragment", [2, 3, 4])])] * 2, ("reverted", [])])
        self.assertIn("Fragment shader edited", cli("edits", session.path).stdout)
        before, after = session.capture(1), session.capture(2)
        self.assertEqual(after.sources({"event": 2})["fragment"], self.file.read_text())
        self.assertEqual(after.draws[0]["program"], before.draws[0]["program"])

    def test_two_stages_change_together_and_use_an_idle_attribute(self):
        self.choose("edit_uniforms", "es3.2")
        session = self.edit(
            *self.shader("vertex", ("vec4 passed", "vec3 passed"), ("= shade", "= unused.rgb")),
            *self.shader("fragment", ("in vec4 passed", "in vec3 passed; uniform float blue"),
                         ("tints[2] * passed", "vec4(passed.rg, blue, 1)")),
            "--edit-constant", "3:blue=1")
        self.assertFrames(session, {2: {0: GREEN, 1: CYAN, 2: GREEN}})
        self.assertIn("Never set by the program: blue", session.result.stderr)

    @for_each(("es2.0", "compile"), ("core4.5", "link"))
    def test_a_faulty_shader_is_refused_at_its_line(self, api, step):
        changes = {"compile": [("color = lit", "nonsense = lit")],
                   "link": [("in vec4 passed", "\nin float passed")]}[step]
        self.choose("edit_uniforms", api)
        session = self.edit(*self.shader("fragment", *changes), revert=False, status=2)
        line = self.line_of(changes[0][1].strip())
        self.assertIn(f"{self.file}:{line}: error: ", session.result.stderr)
        self.assertIn(f"does not {step}", session.result.stderr.splitlines()[-1])
        self.assertFrames(session, {2: tinted(2)})

    def test_an_experiment_runs_on_top_of_an_edit(self):
        self.choose("edit_uniforms")
        session = self.edit(*self.shader("vertex", ("position.xy", "position.xy * 0.5")),
                            "--edit-constant", "3:turn=0,0,0,0", "--experiment", "flat-shader",
                            pictures_differ=True)
        self.assertEqual([[draw["pixels_changed"] for draw in session.capture(frame).draws]
                          for frame in (3, 5)], [[64, 0, 64], [256, 256, 256]])

    def test_block_bindings_follow(self):
        self.choose("edit_block", "es3.2")
        session = self.edit(*self.shader("fragment", SWAP_TINT))
        self.assertFrames(session, {2: {0: RED, 1: RED}, 3: {0: CYAN, 1: CYAN}})

    def test_outputs_and_subroutines_carry_over(self):
        self.choose("edit_outputs")
        session = self.edit(*self.shader(
            "fragment", ("paint();", "paint() + vec4(0, 0, 1, 0);"),
            ("subroutine(Paint) vec4 red",
             "subroutine(Paint) vec4 first() { return vec4(1); } subroutine(Paint) vec4 red")))
        self.assertFrames(session, {2: {0: CYAN, 1: CYAN}, 3: {0: MAGENTA, 1: MAGENTA}})

    @for_each("core4.5", "es3.2")
    def test_a_separable_program_is_edited_in_its_pipeline(self, api):
        self.choose("edit_pipeline", api)
        session = self.edit(*self.shader("fragment", SWAP_TINT),
                            "--edit-constant", "3:tint=1,1,0,1")
        self.assertFrames(session, {2: {0: RED, 1: CYAN}, 4: {0: MAGENTA, 1: CYAN},
                                    5: tinted(5, 2)})

    @for_each("core4.5", "es3.2")
    def test_feedback_records_the_edited_shader(self, api):
        self.choose("edit_feedback", api)
        session = self.edit(*self.shader("vertex", ("fed = number", "fed = -number")))
        self.assertEqual(session.facts("fed"), ["10 12", "-20 -22", "-30 -32", "-40 -42", "50 52"])

    def test_a_compute_shader_keeps_its_storage(self):
        self.choose("edit_compute")
        session = self.edit(*self.shader("compute", ("fed = number", "fed = -number")))
        self.assertEqual(session.facts("fed"), ["1", "-2", "-3", "-4", "5"])

    def test_immediate_mode_and_lists_are_edited(self):
        self.choose("edit_legacy", "gl2.1")
        session = self.edit(*self.shader("fragment", SWAP_TINT), "--hide-draw", 3)
        self.assertFrames(session, {3: {0: CYAN, 2: YELLOW}, 5: tinted(5)})


class Overrides(Editing):
    def choose(self, case, api="core4.5", argument=""):
        self.program, self.api = self.command(case, api, argument), api_environment(api)
        self.plain = self.record_only(self.program, env=self.api)

    @for_each(("es2.0", "draw"), ("core4.5", "program"))
    def test_a_constant_is_overridden(self, api, scope):
        changed = dict.fromkeys([1] if scope == "draw" else range(3), WHITE)
        self.choose("edit_uniforms", api)
        session = self.edit("--edit-constant", "3:tints[2]=1,1,1,1", "--edit-scope", scope)
        self.assertFrames(session, {3: {**tinted(3), **changed}, 5: tinted(5)})

    @for_each("core4.5", "es3.2")
    def test_a_member_of_a_block_is_overridden_in_one_draw(self, api):
        self.choose("edit_block", api)
        session = self.edit("--edit-constant", "2:added=1,0,0,0")
        self.assertFrames(session, {2: {0: MAGENTA, 1: BLUE}})
        self.assertEqual(session.capture(2).uniforms({"event": 2})["added"], [1, 0, 0, 0])

    @for_each("gl2.1", "core4.5", "es2.0", "es3.2")
    def test_blend_depth_and_cull_state_are_overridden(self, api):
        self.choose("edit_state", api)
        settings = ["3:blend=on", "3:dst_rgb=one", "3:equation_alpha=func_add",
                    "5:depth_func=always", "6:cull_face=on", "6:front_face=cw"]
        session = self.edit(*[word for setting in settings for word in ("--edit-state", setting)])
        self.assertFrames(session, {2: {0: YELLOW, 1: YELLOW}, 5: {0: GREEN, 1: BLUE, 2: MAGENTA}})

    def test_a_hidden_draw_is_found_as_the_frame_changes(self):
        self.choose("edit_changing", "es2.0")
        session = self.edit("--hide-draw", 4, revert=False)
        self.assertFrames(session, {2: [0, 1, 3], 3: [1, 3], 4: [0, 1, 3], 5: [0, 1, 3]})
        verdict = cli("why", session.path, "--capture", 2, "--event", 4, status=None)
        self.assertIn("A live edit", verdict.stdout)
        difference = query("diff", f"{session.path}:1", f"{session.path}:2", status=1)
        self.assertEqual([(item["b"], [change["path"] for change in item["differences"]])
                          for item in difference["changed"]], [(4, ["skipped"])])

    def test_a_hidden_draw_is_found_in_streamed_geometry(self):
        self.choose("edit_changing", argument="streamed")
        session = self.edit("--hide-draw", 4, revert=False)
        self.assertFrames(session, {frame: [0, 1, 3] for frame in (2, 3, 4, 5)})

    def test_an_edit_that_does_not_fit_is_refused_whole(self):
        self.choose("edit_uniforms")
        for edit, cause in (("1:lit=1", "not a draw"), ("2:dark=1", "no active constant"),
                            ("2:turn=1,2", "number of components"), ("2:image=-1", "cannot hold")):
            session = self.edit("--hide-draw", 2, "--edit-constant", edit, revert=False, status=2)
            self.assertIn(cause, session.result.stderr)
        self.assertFrames(session, {2: tinted(2)})


class Hosts(Editing):
    def test_edits_end_when_their_host_goes(self):
        report = self.new_path("report")
        with self.lifeline() as lifeline:
            self.spawn(self.command("loop", argument=lifeline), report, {"LD_PRELOAD": str(AGENT)})
            pid, = self.wait_until_ready(report)
            edited, later = self.new_path("drawscope"), self.new_path("drawscope")
            cli("record", "-o", edited, "--pid", pid, "--edit-frame", 1, "--hide-draw", 2,
                "--frames", 2, env=self.env)
            cli("record", "-o", later, "--pid", pid, "--frame", 1, "--frames", 1, env=self.env)
        self.assertEqual([[event["pixels_changed"] for event in query("events", path)[1:4]]
                          for path in (edited, later)], [[0, 256, 256], [256, 256, 256]])
        wait_for(lambda: facts(self.read_report(report), "cells"), "the program's end")

    def test_options_that_make_no_sense_are_named(self):
        for options, cause in ((["--hide-draw", 2], "--edit-frame"),
                               (["--edit-frame", 1], "at least one"),
                               (["--edit-state", "2:blend"], "EVENT:NAME=VALUE"),
                               (["--edit-state", "2:fog=on"], "depth_test"),
                               (["--edit-state", "2:cull_mode=up"], "front_and_back"),
                               (["--edit-constant", "2:tint=red"], "not a number"),
                               (["--edit-shader", "2:pixel=x"], "fragment"),
                               (["--edit-shader", "2:vertex=/dev/null"], "not shader source"),
                               (["--edit-frame", 3, "--revert-frame", 4], "--revert-frame")):
            result = cli("record", "-o", self.new_path("drawscope"), *options, "true", status=2)
            self.assertIn(cause, result.stderr)


if __name__ == "__main__":
    unittest.main()
