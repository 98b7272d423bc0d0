"""Each draw shows the data that it used, wherever that came from and whenever it changed."""

import unittest

from recording import GLES2, MODERN, QUAD, Test, color, for_each, middle


class Versions(Test):
    @for_each("gl2.1", "core4.5", "es3.2", "es2.0-plain")
    def test_a_texture(self, api):
        session = self.record("texture_versions", api)
        self.assertEqual([session.pixel(event, texture=0) for event in session.draws],
                         [color(cell) for cell in (0, 1, 2, 3, 4, 0)])
        self.assertEqual(session.image(session.draws[1], texture=0).size, (4, 4))
        self.assertEqual(session.image(session.draws[2], texture=0).size, (8, 8))
        resources = [event["inputs"][0]["resource"] for event in session.draws]
        self.assertNotEqual(resources[3], resources[4], "a reused name is a new texture")

    @for_each("gl2.1", "core4.5", "es3.2", *GLES2)
    def test_a_buffer(self, api):
        session = self.record("buffer_versions", api)
        self.assertPaintsCells(session, 5 if api in MODERN else 4)
        for cell, event in enumerate(session.draws):
            self.assertEqual(session.vertices(event, "extra"), [color(cell)] * 4, f"draw {cell}")

    @for_each(*MODERN)
    def test_a_persistent_mapping(self, api):
        session = self.record("persistent_mapping", api)
        self.assertPaintsCells(session, 3)
        for cell, event in enumerate(session.draws):
            self.assertEqual(session.uniforms(event), {"tint": list(color(cell))})
            self.assertEqual(session.vertices(event, "extra"), [color(cell)] * 4)

    @for_each("core4.5", "es3.2")
    def test_a_stage_of_a_pipeline(self, api):
        session = self.record("program_pipeline", api)
        first, second = session.draws
        self.assertPaintsCells(session, 2)
        self.assertIn("color = tint", session.sources(first)["fragment"])
        self.assertIn("c = other", session.sources(second)["fragment"])
        self.assertIn("position * scale", session.sources(second)["vertex"])
        self.assertEqual(session.uniforms(first), {"scale": [2], "tint": [1, 0, 0, 1]})
        self.assertEqual(session.uniforms(second), {"scale": [2], "other": [0, 1, 0, 1]})

    @for_each("core4.5", "es2.0")
    def test_source_as_it_was_linked(self, api):
        session = self.record("source_pieces", api)
        self.assertPaintsCells(session, 2)
        self.assertEqual([session.sources(event)["fragment"] for event in session.draws],
                         ["#version 100\nvoid main() { gl_FragColor = vec4(%s, 0, 1); }\n" % pair
                          for pair in ("1, 0", "0, 1")])

    @for_each("core4.5", "es2.0")
    def test_a_generated_mipmap(self, api):
        session = self.record("generated_mipmap", api)
        self.assertEqual(len(session.of_kind("mipmap")), 1)
        self.assertEqual([session.pixel(event, texture=0, level=2) for event in session.draws],
                         [color(0), color(1)])

    @for_each("core4.5", "es3.2")
    def test_a_texture_written_under_another_name(self, api):
        session = self.record("texture_view", api)
        self.assertEqual([session.pixel(event, texture=0) for event in session.draws],
                         [color(0), color(1)])


class Values(Test):
    @for_each("core4.5", "es3.2")
    def test_uniforms_of_every_type(self, api):
        session = self.record("uniform_types", api)
        uniforms = {item["name"]: (item["type"], item["value"], item.get("block"))
                    for item in session.state(session.draws[0])["uniforms"]}
        expected = {
            "lamps[0].place": ("vec3", [1, 2, 3], None),
            "lamps[1].power": ("float", [0.5], None),
            "weights": ("float", [4, 5, 6], None),
            "skew": ("mat2x3", [1, 2, 3, 4, 5, 6], None),
            "shift": ("ivec2", [-7, 16777217], None),
            "mask": ("uint", [4000000001], None),
            "lit": ("bool", [1], None),
            "gains": ("float", [8, 9], "Block"),
            "turn": ("mat2", [1, 3, 2, 4], "Block"),
            "steps": ("ivec3", [-1, -2, -3], "Block"),
        }
        self.assertEqual({name: uniforms.get(name) for name in expected}, expected)

    @for_each("gl2.1", "gl4.5", "es3.2", "es2.0-plain")
    def test_client_arrays_at_the_edge_of_memory(self, api):
        session = self.record("client_arrays", api)
        draws = session.draws
        self.assertPaintsCells(session, 5 if api in ("gl4.5", "es3.2") else 2)
        self.assertEqual(session.vertices(draws[0]), QUAD)
        self.assertEqual(session.vertices(draws[0], "extra"), [color(0)] * 4)
        self.assertEqual(session.vertices(draws[1]), QUAD)
        self.assertEqual(session.attribute(draws[1], "extra")["value"], list(color(1)))
        if len(draws) > 2:
            self.assertEqual(session.attribute(draws[2], "extra")["divisor"], 3)
            self.assertEqual(session.elements(draws[2], "extra", [0, 1]),
                             [(255, 255, 255, 255), (0, 0, 255, 255)])
            self.assertEqual(session.vertices(draws[3]), QUAD)
            self.assertEqual(session.vertices(draws[4]), [QUAD[i] for i in (0, 1, 2, 1, 3, 2)])

    @for_each(("core4.5", "color0"), ("es3.2", "color0"), ("es2.0", "color0"), ("es3.2", "depth"))
    def test_an_invalidated_attachment_is_undefined(self, api, attachment):
        session = self.record("invalidate", api, "window" if attachment == "depth" else "")
        invalidate, = session.of_kind("invalidate")
        self.assertEqual([item["name"] for item in invalidate["outputs"] if item.get("undefined")],
                         [attachment])
        self.assertEqual([bool(session.probe(event, attachment=attachment).get("undefined"))
                          for event in (session.draws[0], invalidate, session.draws[1])],
                         [False, True, False])
        self.assertPicture(session.image(session.draws[1]), [1])


class Contexts(Test):
    @for_each(("core4.5", "pbuffer"), ("gl2.1", "glx"), ("es2.0-plain", "x11"))
    def test_some_share_and_some_do_not(self, api, window):
        session = self.record("share_groups", api, flags=["--window", window])
        draws = session.draws
        self.assertEqual([event["context"] for event in draws], [1, 3, 2, 1])
        self.assertEqual(len({event["surface"] for event in draws}), 3)
        for cell, (event, number) in enumerate(zip(draws, (0, 1, 0, 2))):
            self.assertEqual(session.pixel(event, texture=0), color(number), f"draw {cell}")
        self.assertPicture(session.image(draws[1]), {1: 1})
        self.assertPicture(session.image(draws[2]), {2: 0})
        self.assertPicture(session.image(draws[3]), {0: 0, 3: 2})

    @for_each("core4.5", "es2.0-plain")
    def test_another_surface_bound_for_reading(self, api):
        self.assertPaintsCells(self.record("read_surface", api), 2)

    @for_each("core4.5", "es3.2-plain")
    def test_contexts_that_live_for_one_draw(self, api):
        session = self.record("short_lived_contexts", api)
        self.assertEqual(len({event["context"] for event in session.draws}), 3)
        for cell, event in enumerate(session.draws):
            self.assertEqual(session.pixel(event, texture=0), color(cell))
            self.assertPicture(session.image(event), [cell])

    @for_each("core4.5", "es2.0")
    def test_uploads_from_another_thread(self, api):
        session = self.record("upload_thread", api)
        self.assertPaintsCells(session, 3)
        self.assertEqual([session.pixel(event, texture=0) for event in session.draws],
                         [color(cell) for cell in range(3)])
        threads = {call["call"]: call["thread"] for call in session.calls}
        self.assertNotEqual(threads["glTexImage2D"], threads["glDrawArrays"])

    @for_each(("core4.5", "glx"), ("es3.2", "pbuffer"))
    def test_two_threads_at_different_rates(self, api, window):
        session = self.record("two_threads", api, flags=["--window", window],
                              options=["--frame", 13])
        draws = {}
        for surface, count in zip(session.counters["surfaces"], session.counter("draw_calls")):
            if count:
                draws.setdefault(surface, []).append(count)
        self.assertCountEqual(draws.values(), [[2] * 36, [5] * 12])
        for surface in session.info["runs"][0]["surfaces"]:
            if surface["surface"] in draws:
                self.assertGreater(surface["frames_per_second"], 0)

        self.assertCountEqual([item["surface"] for item in session.captures], draws)
        for item in session.captures:
            capture, count = session.capture(item["capture"]), draws[item["surface"]][0]
            self.assertEqual({event["surface"] for event in capture.draws}, {item["surface"]})
            self.assertPaintsCells(capture, count)
            self.assertEqual(capture.pixel(capture.events[-1], middle(count - 1)), color(count - 1))


if __name__ == "__main__":
    unittest.main()
