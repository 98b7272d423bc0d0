"""Programs that would notice an agent. Recording one compares it with a bare run."""

import json
import unittest

from recording import CELL, GLES2, GLES3, MODERN, Test, color, crossed, facts, for_each, middle

INVALID_ENUM, INVALID_VALUE, INVALID_OPERATION = "0x500", "0x501", "0x502"


class Bindings(Test):
    def test_texture_names_that_the_program_picks(self):
        session = self.record("own_names", "gl2.1")
        self.assertPaintsCells(session, 6)
        self.assertEqual(session.pixel(session.draws[5], texture=0), color(5))

    @for_each(*MODERN)
    def test_pack_and_unpack_settings(self, api):
        session = self.record("pixel_store", api)
        self.assertPaintsCells(session, 3)
        texture = session.image(session.draws[1], texture=0)
        self.assertEqual((texture.size, set(texture.getdata())), ((3, 2), {(0, 255, 0, 255)}))

    def test_pixel_transfer_settings(self):
        session = self.record("pixel_transfer", "gl2.1")
        self.assertPaintsCells(session, 2)
        self.assertEqual(session.pixel(session.draws[0], attachment="depth"), (1,))

    @for_each("core4.5", "es3.2")
    def test_another_framebuffer_bound_for_reading(self, api):
        session = self.record("read_framebuffer", api)
        self.assertPaintsCells(session, 2)
        blit, = session.of_kind("blit")
        self.assertPicture(session.image(blit), {0: 0, 1: 1, 11: 6})
        self.assertEqual(len(session.of_kind("readback")), 1)

    @for_each("core4.5", "es2.0-plain")
    def test_a_deleted_program_that_is_still_current(self, api):
        session = self.record("deleted_program", api)
        self.assertPaintsCells(session, 2)
        self.assertIn("color = tint", session.sources(session.draws[1])["fragment"])

    @for_each("core4.5", "es3.2")
    def test_a_mapping_of_another_buffer(self, api):
        self.assertPaintsCells(self.record("mapped_elsewhere", api), 2)


class Errors(Test):
    def check_errors(self, session):
        self.assertEqual(session.facts("error"), [INVALID_VALUE, INVALID_ENUM, INVALID_OPERATION])
        self.assertEqual([event.get("error") for event in session.draws],
                         [None, None, "GL_INVALID_ENUM", None])
        failed = [call for call in session.calls if "error" in call]
        self.assertEqual([(call["call"], call["error"]) for call in failed],
                         [("glDrawArrays", "GL_INVALID_ENUM"), ("glLineWidth", "GL_INVALID_VALUE"),
                          ("glUniform1i", "GL_INVALID_OPERATION")])
        self.assertPaintsCells(session, 3, [item for item in session.draws if "error" not in item])

    @for_each("gl2.1", "core4.5", "es3.2", *GLES2)
    def test_with_a_debug_callback(self, api):
        session = self.record("errors", api, errors=True)
        self.assertEqual(len(session.facts("complaint")), 4)
        self.check_errors(session)

    @for_each("gl2.1", "es2.0-plain")
    def test_with_debug_output_off(self, api):
        self.check_errors(self.record("errors", api, flags=["--no-callback"], errors=True))

    @for_each("core4.5", "es2.0")
    def test_with_a_debug_log(self, api):
        session = self.record("errors", api, "log", flags=["--no-callback"], errors=True)
        self.assertEqual(len(session.facts("logged")), 4)
        self.check_errors(session)


class Queries(Test):
    @for_each(*MODERN)
    def test_the_programs_own(self, api):
        session = self.record("own_queries", api)
        desktop = api == "core4.5"
        self.assertEqual(session.facts("query"),
                         ["512", "4", "8", "0"] if desktop else ["1", "4", "0"])
        self.assertPaintsCells(session, 3)
        blocked, _, free = (event.get("statistics", {}) for event in session.draws)
        for name in ("samples_passed", "any_samples_passed", "vertices_submitted"):
            self.assertNotIn(name, blocked, "a blocked figure is unavailable")
        if desktop:
            self.assertEqual((free["samples_passed"], free["vertices_submitted"]), (256, 4))
        else:
            self.assertTrue(free["any_samples_passed"])

    def test_a_query_buffer(self):
        session = self.record("query_buffer")
        self.assertEqual(session.facts("query"), ["256"])
        self.assertPaintsCells(session, 3)
        self.assertEqual(session.draws[1]["statistics"]["samples_passed"], 256)

    @for_each("core4.5", "es3.2")
    def test_conditional_rendering(self, api):
        session = self.record("conditional_render", api)
        first, skipped, last = session.draws
        self.assertPaintsCells(session, 2, [first, last])
        self.assertEqual(skipped["pixels_changed"], 0)
        self.assertTrue(session.state(skipped)["rasterizer"]["conditional_render"])
        self.assertEqual(session.pixel(skipped, texture=0), color(3))

    @for_each(*MODERN)
    def test_transform_feedback(self, api):
        session = self.record("transform_feedback", api)
        self.assertEqual(session.facts("query"), ["2"])
        first, second = (session.state(event)["stream_output"] for event in session.draws)
        self.assertTrue(first["active"])
        self.assertIn("scaled", json.dumps(first["varyings"]))
        doubled, tripled = (-2, -2, 2, -2, -2, 2), (-3, -3, 3, -3, -3, 3)
        self.assertEqual(session.numbers(first["buffers"][0], "f", 12, "data_after"),
                         doubled + (0,) * 6)
        self.assertEqual(session.numbers(second["buffers"][0], "f", 12, "data_after"),
                         doubled + tripled)


class Lists(Test):
    def test_compiling_and_calling(self):
        session = self.record("display_lists", "gl2.1")
        self.assertEqual([event["call"] for event in session.draws],
                         ["glCallList", "glCallList", "glCallLists", "glBegin"])
        self.assertEqual(len(session.of_kind("clear")), 1, "a compiled clear is no event")
        self.assertPaintsCells(session, 3, session.draws[:3])
        self.assertEqual(session.draws[3]["images"], "none", "nothing is read inside a list")
        self.assertPicture(session.image(session.of_kind("list")[0]), range(4))
        self.assertEqual(session.counter("draw_calls")[1], 4)

    def test_a_query_inside_a_list(self):
        session = self.record("query_in_list", "gl2.1")
        self.assertEqual(session.facts("query"), ["256"])
        self.assertPaintsCells(session, 1)

    def test_lists_and_begin_inside_one_another(self):
        session = self.record("begin_in_list", "gl2.1")
        self.assertPaintsCells(session, 1, session.draws[:1])
        self.assertPicture(session.image(session.events[-1]), range(2))


class ProgramBinaries(Test):
    def record_binary(self, name, api, *options, record=None):
        """Mesa offers binaries only while it has a shader cache."""
        env = {"MESA_SHADER_CACHE_DIR": str(self.folder), "MESA_SHADER_CACHE_DISABLE": "false"}
        command = self.command("program_binary", api, self.folder / name)
        self.run_bare(command, env)
        return (record or self.record_program)(command, "--frame", 2, *options, env=env)

    @for_each("core4.5", "es3.2")
    def test_with_no_source_to_fall_back_on(self, api):
        session = self.record_binary("required", api)
        self.assertPaintsCells(session, 2)
        self.assertEqual(session.uniforms(session.draws[1]), {"tint": [0, 1, 0, 1]})
        self.assertRegex(json.dumps(session.state(session.draws[1])["shaders"]),
                         r'"missing": "[^"]*binary')

    @for_each("core4.5", "es3.2")
    def test_forcing_source(self, api):
        session = self.record_binary("optional", api, "--force-source", record=self.record_only)
        self.assertEqual(session.facts("binary"), ["refused"])
        self.assertPaintsCells(session, 2)
        self.assertIn("color = tint", session.sources(session.draws[1])["fragment"])


class TilingDriver(Test):
    def setUp(self):
        super().setUp()
        self.use_driver("libEGL_tiling.so")
        self.env["MESA_EXTENSION_OVERRIDE"] = ("+GL_EXT_multisampled_render_to_texture "
                                               "+GL_EXT_shader_pixel_local_storage "
                                               "+GL_EXT_protected_textures")

    def test_the_driver_notices_an_interruption(self):
        report, _ = self.run_bare(self.command("fragile_pass", "es3.2", "interrupted"))
        self.assertEqual(facts(report, "lost"), ["glFlush"])

    @for_each(*crossed(["multisampled", "pixel-local-storage"], GLES3), ("multisampled", "es2.0"))
    def test_a_fragile_pass_is_read_only_at_its_end(self, kind, api):
        session = self.record("fragile_pass", api, kind)
        self.assertEqual(session.facts("lost"), [])
        draws = session.draws
        for event in draws[:2]:
            self.assertEqual(event["images"], "deferred")
            self.assertIn("only at its end", event["images_reason"])
        self.assertRegex(session.messages, "(?i)multisampled|local.storage")
        self.assertPicture(session.image(draws[2]), range(3))
        self.assertEqual(session.uniforms(draws[2]), {"tint": [0, 0, 1, 1]})
        self.assertEqual((draws[3]["images"], draws[3]["pixels_changed"]), ("exact", CELL * CELL))

    @for_each(*GLES3)
    def test_protected_content_is_labelled(self, api):
        session = self.record("protected_texture", api)
        self.assertRegex(session.why_missing(session.draws[0], texture=0), "(?i)protected")
        self.assertEqual(session.pixel(session.draws[0], middle(0)), color(0))


if __name__ == "__main__":
    unittest.main()
