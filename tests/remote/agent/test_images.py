"""Textures and render targets of every kind and format hold the values that the device stored."""

import math
import unittest

from PIL import Image

from recording import (EVERY_API, GLES2, GLES3, MODERN, Test, color, color_bytes, crossed, for_each,
                       middle)

COMPRESSED = ("dxt", "rgtc", "bptc", "etc", "astc")


def pattern(width, height, layer=0, level=0):
    image = Image.new("RGBA", (width, height))
    image.putdata([(16 * x, 16 * y, 16 * layer, 255 - level)
                   for y in reversed(range(height)) for x in range(width)])
    return image


class ImageTest(Test):
    def formats(self, session):
        """Each draw, with its format's name and stored RGBA; NaN for a channel that it lacks."""
        rows = [line.split() for line in session.facts("format")]
        self.assertEqual(len(session.draws), len(rows))
        self.assertGreaterEqual(len(rows), 10)
        return [(event, name, [float(word) for word in words])
                for event, (name, *words) in zip(session.draws, rows)]

    def assertStored(self, value, expected, tolerance=1e-6):
        # Alpha comes last, however many channels the image has.
        known = [index for index in (0, 1, 2, -1) if not math.isnan(expected[index])]
        actual, wanted = [value[i] for i in known], [expected[i] for i in known]
        if all(number.is_integer() and abs(number) < 2 ** 33 for number in wanted):
            self.assertEqual(actual, wanted)
        else:
            self.assertClose(actual, wanted, tolerance)


class Textures(ImageTest):
    @for_each(*EVERY_API, "es3.0-plain")
    def test_formats(self, api):
        session = self.record("texture_formats", api)
        for event, name, expected in self.formats(session):
            with self.subTest(name):
                if api == "es2.0-plain" and name.startswith("oes-"):
                    # Nothing deeper than a byte can be read: the figure must not pass for exact.
                    probe = session.probe(event, (15, 7), texture=0)
                    if probe["note"]:
                        continue
                tolerance = 1.01 / 255 if name.startswith(COMPRESSED) else 1e-6
                tolerance = 2e-5 if name.startswith("depth") else tolerance
                self.assertStored(session.pixel(event, (15, 7), texture=0), expected, tolerance)
                if api.endswith("plain"):
                    self.assertStored(session.pixel(event, (7, 3), texture=0, level=1), expected,
                                      tolerance)

    @for_each("gl2.1", "core4.5", "es3.2-plain", "es2.0", "es2.0-plain")
    def test_kinds_with_all_their_levels_and_layers(self, api):
        session = self.record("texture_kinds", api)
        planes = [line.split() for line in session.facts("plane")]
        draws = dict(zip(dict.fromkeys(plane[0] for plane in planes), session.draws, strict=True))
        for kind, *numbers in planes:
            level, width, height, layers = map(int, numbers)
            with self.subTest(kind, level=level):
                for layer in range(layers):
                    image = session.image(draws[kind], texture=0, level=level, layer=layer)
                    self.assertPicture(image, pattern(width, height, layer, level), layer)

    def test_luminance_on_gles_1(self):
        session = self.record("luminance_upload", "es1.1")
        self.assertClose(session.pixel(session.of_kind("upload")[0], attachment="texture")[:1],
                         [0.2])

    @for_each("es1.1", "es2.0", "es3.2")
    def test_an_upload_that_is_refused_makes_no_image(self, api):
        session = self.record("luminance_upload", api, "refused", errors=True)
        refused = session.of_kind("upload")[1]
        self.assertTrue(refused["error"])
        self.assertFalse(refused.get("pixels_changed"))
        self.assertTrue(session.why_missing(refused, attachment="texture"))

    @for_each("core4.5", "es3.2")
    def test_a_buffer_texture(self, api):
        session = self.record("buffer_texture", api)
        first, second = session.draws
        self.assertEqual(session.image(first, texture=0).size, (4, 1))
        self.assertEqual(session.pixel(first, (0, 0), texture=0), color(4))
        self.assertEqual(session.pixel(first, (3, 0), texture=0), color(0))
        self.assertEqual(session.pixel(second, (3, 0), texture=0), color(1))

    @for_each(*crossed(["core4.5", "es3.2-plain"], ["", "array"]))
    def test_a_multisample_texture(self, api, kind):
        session = self.record("multisample_texture", api, kind)
        which = {"texture": 0, "layer": 1 if kind else 0}
        last = session.draws[-1]
        self.assertEqual([session.pixel(last, sample=sample, **which) for sample in range(4)],
                         [color(0), color(1), color(2), (0, 0, 0, 1)])
        self.assertClose(session.pixel(last, **which), (0.25, 0.25, 0.25, 1), 0.005, "resolved")
        self.assertEqual(session.pixel(session.draws[0], sample=1), (0, 0, 0, 1))
        self.assertEqual(session.pixel(session.draws[1], sample=1), color(1))

    @for_each("es2.0", "es2.0-plain", "es3.2")
    def test_an_external_texture(self, api):
        session = self.record("external_texture", api)
        if api == "es3.2":
            self.assertPicture(session.image(session.draws[0], texture=0), pattern(8, 4))
        else:
            # GLES 2 cannot ask for the size, so look at what any size would show.
            image = session.image(session.draws[0], texture=0).resize((8, 4), Image.NEAREST)
            self.assertPicture(image, pattern(8, 4))

    @for_each(*MODERN)
    def test_parameters_do_not_colour_the_stored_values(self, api):
        session = self.record("texture_parameters", api)
        swizzled, compared = session.draws
        self.assertPaintsCells(session, 2)
        self.assertEqual(session.pixel(swizzled, texture=0, level=1)[:3], (0, 0, 1))
        self.assertClose(session.pixel(swizzled, texture=0, level=0)[:3], [0.2] * 3)
        self.assertClose(session.pixel(compared, texture=1), [0.2], 2e-5)


class Targets(ImageTest):
    @for_each(*crossed(MODERN, ["texture", "renderbuffer"]))
    def test_formats(self, api, kind):
        session = self.record("target_formats", api, kind)
        for event, name, expected in self.formats(session):
            with self.subTest(name):
                self.assertEqual((event["pixels_changed"], event["changed_bounds"]),
                                 (256, [16, 0, 16, 16]))
                probe = session.probe(event, middle(1))
                self.assertStored(probe["value"], expected)
                if name.startswith("srgb"):
                    self.assertClose(probe["decoded"], (0.21586, 0, 1, 0.2), 1e-4)

    def test_large_ones_are_whole_though_read_in_part(self):
        session = self.record("large_targets")
        small, large = (13, 9, 913, 310), (5, 3, 995, 623)
        images = [Image.new("RGBA", (1000, 700), (0, 0, 0, 255)) for _ in range(2)]
        for draw, box, cells in zip(session.draws, (small, large, small), ((0, 1), (0, 2), (3, 4))):
            for index, (image, cell) in enumerate(zip(images, cells)):
                image.paste(color_bytes(cell), box)
                self.assertPicture(session.image(draw, attachment=f"color{index}"), image)
        self.assertEqual([draw["pixels_changed"] for draw in session.draws],
                         [900 * 301, 990 * 620, 1000 * 700])
        self.assertEqual([session.pixel(session.draws[2], point, attachment="stencil")
                          for point in ((13, 9), (999, 699))], [(1,), (255,)])

    @for_each(*crossed(["core4.5", *GLES3, *GLES2], ["texture", "renderbuffer"]))
    def test_depth_only(self, api, kind):
        session = self.record("depth_only", api, kind)
        draw, = session.draws
        if (api, kind) == ("es2.0-plain", "renderbuffer"):
            self.assertRegex(session.why_missing(draw, attachment="depth"), "(?i)ES 2|read_depth")
            self.assertIsNone(draw.get("pixels_changed"), "unmeasured is not zero")
            return
        self.assertEqual((draw["pixels_changed"], draw["changed_bounds"]), (256, [16, 0, 16, 16]))
        probe = session.probe(draw, middle(1), attachment="depth")
        self.assertClose(probe["value"], [0.5], 2e-5)
        if api == "es2.0-plain":
            self.assertIn("approximate", probe["note"])

    @for_each(*MODERN)
    def test_multisampled_renderbuffers(self, api):
        session = self.record("multisample_target", api)
        self.assertPaintsCells(session, 2)
        last = session.draws[1]
        if api in GLES3:
            # GLES can neither sample a renderbuffer nor blit to a multisampled texture.
            self.assertIn("only resolved", session.why_missing(last, sample=3))
        else:
            self.assertEqual(session.pixel(last, middle(1), sample=3), color(1))
        self.assertClose(session.pixel(last, middle(1), attachment="depth"), [0.5], 2e-5)
        self.assertPicture(session.image(session.of_kind("blit")[0]), range(2))

    @for_each("core4.5", "es3.2")
    def test_several_draw_buffers(self, api):
        session = self.record("multiple_targets", api)
        draw, = session.draws
        self.assertPicture(session.image(draw, attachment="color0"), {0: 0})
        self.assertPicture(session.image(draw, attachment="color2"), {0: 2})
        self.assertEqual([item["name"] for item in draw["outputs"] if item["written"]],
                         ["color0", "color2"])

    @for_each("core4.5", "es3.2", "es2.0")
    def test_the_faces_of_a_cube_mipmap(self, api):
        session = self.record("cube_faces", api)
        self.assertEqual([(event["outputs"][0]["level"], event["outputs"][0]["layer"],
                           event["pixels_changed"]) for event in session.draws],
                         [(1, face, 16) for face in range(6)])
        self.assertEqual([session.pixel(event, (3, 3)) for event in session.draws],
                         [color(face) for face in range(6)])

    @for_each("core4.5", "es3.2")
    def test_single_layers_of_a_cube_array(self, api):
        session = self.record("cube_array_layers", api)
        self.assertEqual([[item["layer"] for item in event["outputs"]] for event in session.draws],
                         [[5, 9, 9], [6, 9, 9]])
        self.assertEqual([session.pixel(event) for event in session.draws], [color(0), color(1)])
        self.assertClose(session.pixel(session.draws[0], attachment="depth"), [0.5], 2e-5)

    @for_each(*crossed(["core4.5", "es3.2-plain"], ["array", "cube", "3d"]))
    def test_every_layer_of_a_layered_target(self, api, kind):
        session = self.record("layered_target", api, kind)
        draw, = session.draws
        self.assertEqual(draw["outputs"][0]["layers"], 6)
        self.assertClose([session.pixel(draw, layer=layer)[0] for layer in range(6)],
                         [number / 255 for number in range(1, 7)])
        for layer in (0, 5) if kind != "3d" else ():
            self.assertClose(session.pixel(draw, attachment="depth", layer=layer),
                             [(layer + 1) / 8], 2e-5)

    def test_the_front_buffer(self):
        session = self.record("front_buffer", "gl2.1", flags=["--window", "glx"])
        self.assertEqual(session.pixel(session.draws[1], middle(1)), color(1))
        self.assertEqual(session.draws[1]["pixels_changed"], 256)
        self.assertPicture(session.image(session.events[-1]), [0])

    @for_each("core4.5", "es2.0")
    def test_storage_that_is_redefined_while_attached(self, api):
        session = self.record("redefined_target", api)
        self.assertPicture(session.image(session.draws[0]), Image.new("RGBA", (8, 8), "red"))
        self.assertPicture(session.image(session.draws[1]), Image.new("RGBA", (40, 4), "lime"))

    @for_each("core4.5", "es3.2")
    def test_a_resolve_ignores_what_restricts_the_program(self, api):
        session = self.record("restricted_resolve", api)
        self.assertPicture(session.image(session.draws[0]), [0])

    def test_writes_that_pass_no_sample_or_leave_the_viewport(self):
        session = self.record("hidden_writes", "gl4.5")
        stencil, point = session.draws
        self.assertEqual(stencil["pixels_changed"], 256)
        self.assertEqual(session.pixel(stencil, middle(0), attachment="stencil"), (9,))
        # Drivers differ in whether they cut a wide point at the viewport's edge.
        self.assertEqual(session.image(point).crop((0, 16, 80, 48)).tobytes(),
                         session.image(session.events[-1]).crop((0, 16, 80, 48)).tobytes())
        self.assertEqual(session.events[-1].get("pixels_changed") or 0, 0)
        self.assertEqual(session.of_kind("clear")[-1]["changed_bounds"], [64, 0, 16, 16])


if __name__ == "__main__":
    unittest.main()
