"""Every version of GL, every window system, and every kind of draw."""

import json
import subprocess
import unittest

from recording import GLES2, GLES3, MODERN, QUAD, Test, color, crossed, for_each, middle, wait_for


class Scene(Test):
    def check_scene(self, api, window, *flags):
        session = self.record("scene", api, flags=["--window", window, *flags])
        self.assertEqual([event["kind"] for event in session.events],
                         ["clear", "draw", "draw", "draw", "present"])
        self.assertPaintsCells(session, 3)
        self.assertPicture(session.image(session.events[-1]), range(3), "presented")
        return session

    @for_each(*crossed(["gl2.1", "gl3.0", "core3.2", "core3.3", "core4.1", "gl4.5", "core4.5",
                        *GLES2, "es3.0", "es3.0-plain", "es3.1-plain", *GLES3], ["pbuffer"]),
              ("gl2.1", "glx"), ("core4.5", "glx"), ("es3.2", "glx"), ("core4.5", "x11"),
              ("es2.0", "x11"), ("es3.2-plain", "x11"))
    def test_on(self, api, window):
        session = self.check_scene(api, window)
        name = api.partition("-")[0]
        context = session.info["runs"][0]["contexts"][0]
        self.assertEqual(f"{context['major']}.{context['minor']}", name[-3:])
        self.assertEqual(context["profile"],
                         {"gl": "compatibility", "core": "core", "es": "es"}[name[:-3]])

        second = session.draws[1]
        state = session.state(second)
        self.assertEqual(session.uniforms(second), {"depth": [0.5], "tint": [0, 1, 0, 1]})
        self.assertEqual(session.vertices(second), QUAD)
        self.assertEqual(state["rasterizer"]["viewport"], [16, 32, 16, 16])
        self.assertEqual(state["raster_operations"]["depth_func"], "GL_LESS")
        self.assertEqual(state["raster_operations"]["stencil_front"]["ref"], 2)

        if api == "es2.0-plain":
            self.assertRegex(session.why_missing(second, attachment="depth"), "(?i)ES 2|read_depth")
        else:
            self.assertClose(session.pixel(second, middle(1), attachment="depth"), [0.5], 1e-4)
            self.assertClose(session.pixel(second, middle(2), attachment="depth"), [1], 1e-4)
        if api in ("es2.0-plain", "es3.0-plain"):
            self.assertRegex(session.why_missing(second, attachment="stencil"), "(?i)stencil")
        else:
            self.assertEqual(session.pixel(second, middle(1), attachment="stencil"), (2,))

    @for_each(("core4.5", "glx"), ("es2.0-plain", "x11"), ("es3.2", "x11"))
    def test_a_multisampled_window(self, api, window):
        self.check_scene(api, window, "--multisample")

    @for_each("core4.5", "es2.0")
    def test_with_no_surface(self, api):
        session = self.record("scene", api, flags=["--window", "surfaceless"],
                              options=["--frame", 1])
        self.assertPaintsCells(session, 3)

    def test_on_wayland(self):
        self.env.update(XDG_RUNTIME_DIR=str(self.folder), WAYLAND_DISPLAY="display")
        self.spawn(["weston", "--backend=headless-backend.so", "--shell=kiosk-shell.so",
                    "--socket=display", "--no-config"], stderr=subprocess.DEVNULL)
        wait_for((self.folder / "display").exists, "weston")
        for api in ("es2.0", "core4.5"):
            self.check_scene(api, "wayland")


class Legacy(Test):
    @for_each("gl1.4", "gl4.5", "es1.1")
    def test_fixed_function(self, api):
        session = self.record("fixed_function", api)
        plain, textured, lit = session.draws
        self.assertPaintsCells(session, 3)
        state = session.state(plain)
        self.assertEqual(state["vertex"]["modelview_matrix"],
                         [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -0.5, -0.5, 0, 1])
        self.assertEqual(state["vertex"]["projection_matrix"][0::5], [2, 2, 1, 1])
        self.assertEqual((state["fragment"]["alpha_func"], state["fragment"]["alpha_ref"]),
                         ("GL_GREATER", 0.25))
        self.assertEqual(session.vertices(plain, "gl_Vertex"), [(0, 0), (1, 0), (0, 1), (1, 1)])
        self.assertEqual(session.attribute(plain, "gl_Color")["value"], [1, 0, 0, 1])
        self.assertEqual(plain["inputs"], [], "texturing is off")

        self.assertEqual(session.pixel(textured, texture=0), color(1))
        unit, = session.state(textured)["textures"]
        self.assertIn("GL_REPLACE", json.dumps(unit["environment"]))
        vertex = session.state(lit)["vertex"]
        self.assertTrue(vertex["lighting"])
        self.assertEqual(vertex["lights"][0]["diffuse"], [0, 0, 1, 1])

    @for_each("gl1.4", "gl4.5")
    def test_immediate_mode(self, api):
        session = self.record("immediate_mode", api)
        draws = session.draws
        self.assertEqual([event["call"] for event in draws], ["glBegin"] * 3 + ["glRectf"])
        self.assertEqual([event["vertices"] for event in draws], [4] * 4)
        self.assertEqual(session.counter("draw_calls")[1], 4)
        self.assertPaintsCells(session, 4)
        for event, corners in zip(draws, (QUAD, [QUAD[i] for i in (0, 1, 3, 2)], QUAD)):
            self.assertEqual([vertex[:2] for vertex in session.vertices(event, "gl_Vertex")],
                             corners)
        self.assertEqual(session.vertices(draws[1], "gl_Color"), [color(1)] * 4)

    def test_pixel_rectangles(self):
        session = self.record("pixel_rectangles", "gl2.1")
        self.assertPaintsCells(session, 2, session.draws + session.of_kind("pixels"))
        self.assertEqual(session.counter("draw_calls")[1], 1)

    def test_assembly_programs(self):
        session = self.record("assembly_programs", "gl2.1")
        self.assertPaintsCells(session, 3)
        second, third = session.draws[1:]
        self.assertEqual({item["language"] for item in session.state(second)["shaders"]}, {"arb"})
        self.assertIn("MOV result.position", session.sources(second)["vertex"])
        self.assertIn("MUL result.color", session.sources(second)["fragment"])
        self.assertIn("TEX result.color", session.sources(third)["fragment"])
        values = [item["value"] for item in session.state(second)["uniforms"]]
        vectors = [value[i:i + 4] for value in values for i in range(0, len(value), 4)]
        self.assertIn([0, 1, 0, 1], vectors)
        self.assertIn([2, 3, 4, 5], vectors)
        self.assertEqual(session.pixel(third, texture=0), color(2))


class Stages(Test):
    @for_each("core4.5", "es3.2")
    def test_geometry(self, api):
        session = self.record("geometry_shader", api)
        draw, = session.draws
        self.assertPaintsCells(session, 1)
        self.assertIn("EmitVertex", session.sources(draw)["geometry"])
        self.assertEqual(session.uniforms(draw)["reach"], [2])
        self.assertEqual(session.state(draw)["geometry"]["vertices_out"], 4)

    @for_each("core4.5", "es3.2")
    def test_tessellation(self, api):
        session = self.record("tessellation", api)
        draw, = session.draws
        self.assertPaintsCells(session, 1)
        self.assertIn("gl_TessLevelOuter", session.sources(draw)["tess_control"])
        self.assertIn("gl_TessCoord", session.sources(draw)["tess_evaluation"])
        self.assertEqual(session.state(draw)["tessellation"]["patch_vertices"], 4)
        self.assertEqual((draw["primitives"], session.counter("primitives")[1]), (1, 1))

    @for_each(*MODERN)
    def test_compute(self, api):
        session = self.record("compute", api)
        self.assertPaintsCells(session, 2)
        dispatches = session.of_kind("dispatch")
        self.assertEqual([event["pixels_changed"] for event in dispatches], [16, 16])
        for index, event in enumerate(dispatches):
            state = session.state(event)
            self.assertIn("imageStore", session.sources(event)["compute"])
            self.assertEqual((state["compute"]["groups"], state["compute"]["local_size"]),
                             ([2, 1, 1], [2, 1, 1]))
            buffers = {item["kind"]: item for item in state["storage"]}
            self.assertEqual(session.numbers(buffers["storage"], "I", 4),
                             tuple(number << index for number in (1, 2, 3, 4)))
            self.assertEqual(session.numbers(buffers["storage"], "I", 4, "data_after"),
                             tuple(number << index for number in (2, 4, 6, 8)))
            self.assertEqual(session.numbers(buffers["atomic"], "I", 1, "data_after"),
                             (4 * index + 4,))
            self.assertEqual(session.pixel(event, attachment="image0"), color(index))
            self.assertEqual(session.pixel(session.draws[index], texture=0), color(index))

    @for_each("core4.5", "es3.2")
    def test_a_draw_that_passes_no_sample_but_stores(self, api):
        session = self.record("fragment_side_effects", api)
        draw, = session.draws
        self.assertEqual(session.facts("total"), ["16"])
        self.assertEqual(session.numbers(session.state(draw)["storage"][0], "I", 1, "data_after"),
                         (16,))
        self.assertEqual(session.pixel(draw, (3, 12), attachment="image0"), (0, 0, 1, 1))
        self.assertEqual(session.pixel(draw, (3, 11), attachment="image0"), (0, 0, 0, 0))

    @for_each(*MODERN)
    def test_indirect_instanced_and_multiple_draws(self, api):
        session = self.record("draw_kinds", api)
        indexed, split = [QUAD[i] for i in (0, 1, 2, 2, 1, 3)], QUAD[:3] + QUAD[1:]
        expected = [(QUAD, 4), (indexed, 2), (indexed, 2), (indexed, 6), (split, 2), (indexed, 2),
                    (split, 2), (indexed, 2), (QUAD, 4)][:9 if api == "core4.5" else 5]
        self.assertPaintsCells(session, len(expected))
        self.assertEqual([(session.vertices(item), item["primitives"]) for item in session.draws],
                         expected)
        self.assertEqual(session.counter("draw_calls")[1], len(expected))

    @for_each("core4.5", "gl4.5")
    def test_direct_state_access(self, api):
        session = self.record("direct_state_access", api)
        self.assertPaintsCells(session, 5)
        self.assertEqual([session.pixel(event, texture=2) for event in session.draws],
                         [color(cell) for cell in range(5)])
        self.assertEqual(session.vertices(session.draws[0]), QUAD)
        self.assertEqual(session.vertices(session.draws[1]), [(2 * x, 2 * y) for x, y in QUAD])

    @for_each("core4.5", "es3.2")
    def test_a_sampler_overrides_its_texture(self, api):
        session = self.record("sampler_object", api)
        sampled, alone = (session.state(event)["textures"][0] for event in session.draws)
        self.assertEqual((sampled["parameters"]["min_filter"], sampled["parameters"]["wrap_s"],
                          sampled["complete"]), ("GL_LINEAR", "GL_MIRRORED_REPEAT", True))
        self.assertEqual((alone["parameters"]["min_filter"], alone["complete"]),
                         ("GL_LINEAR_MIPMAP_LINEAR", False))

    @for_each("core4.5", "es2.0")
    def test_debug_groups(self, api):
        session = self.record("debug_groups", api)
        self.assertEqual([[group["name"] for group in event["groups"]] for event in session.draws],
                         [["Outer"], ["Outer", "Inner"], []])


if __name__ == "__main__":
    unittest.main()
