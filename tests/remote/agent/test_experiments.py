"""The experiments: what each does to the picture, and that nothing of it is left or can be seen."""

import subprocess
import time
import unittest

from PIL import Image

from host import Host
from recording import CELL, HEIGHT, WIDTH, Test, api_environment, facts, for_each, middle
from support import CLI, query

TOKEN = "experiments"
BLACK, RED, GREEN, BLUE = (0, 0, 0), (255, 0, 0), (0, 255, 0), (0, 0, 255)
YELLOW, MAGENTA, CYAN, WHITE = (255, 255, 0), (255, 0, 255), (0, 255, 255), (255, 255, 255)
FLAT, LIGHT, DARK = (0x30, 0xc0, 0x60), (0xf0,) * 3, (0x70,) * 3
TEXTURED, TINTED = (0, 3, 5, 6), (1, 2, 4, 8, 9)
DRAWN = sorted(TEXTURED + TINTED)
LAYERS = {cell: {2: 2, 4: 3}.get(cell, 1) for cell in DRAWN}


def cell_of(image, cell):
    x, y = middle(cell)
    return image.crop((x - CELL // 2, y - CELL // 2, x + CELL // 2, y + CELL // 2))


def colors(image):
    return {color for _, color in image.getcolors(WIDTH * HEIGHT)}


def painted(image, cells):
    """A copy with each cell of a map filled with its colour."""
    image = image.copy()
    for cell, color in cells.items():
        x, y = middle(cell)
        image.paste(color, (x - CELL // 2, y - CELL // 2, x + CELL // 2, y + CELL // 2))
    return image


def rgb(number):
    return tuple(number.to_bytes(3, "big"))


def heat(layers):
    return tuple(layers * step for step in (48, 16, 4))


class Scene(Test):
    """Steps the `experiments` case, which draws a frame when it is asked to."""

    def start(self, api, argument="", env=None):
        self.report_path = self.new_path("report")
        self.program = self.spawn(
            [CLI, "run", "--", *self.command("experiments", api, argument)], self.report_path,
            {**api_environment(api), "DRAWSCOPE_TOKEN": TOKEN, **(env or {})},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.assertEqual(self.program.stdout.readline(), "ready\n")
        self.port = query("ps", env={**self.env, "DRAWSCOPE_TOKEN": TOKEN})[0]["port"]
        self.attach()
        self.plain = self.frame()
        self.plain_state = self.state()

    def attach(self):
        self.host = Host(self.port, TOKEN)
        self.addCleanup(self.host.close)
        self.frames = -1

    def frame(self):
        print(file=self.program.stdin, flush=True)
        self.frames += 1
        pixels = bytes.fromhex(self.program.stdout.readline())
        image = Image.frombytes("RGBA", (WIDTH, HEIGHT), pixels).convert("RGB")
        return image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def facts(self, key):
        return facts(self.read_report(self.report_path), key)

    def state(self, without="none"):
        """What the program saw of GL in its last frame."""
        lines = self.report_path.read_text().rpartition("\nframe ")[2].splitlines()[1:]
        return [line for line in lines if not line.startswith(without)]

    def objects(self, kind):
        return int(facts(self.state(), f"objects {kind}")[0])

    def switch(self, *experiments):
        """Returns the first frame with them on. The one in progress keeps the old set."""
        self.host.control("experiments", only=True, on=experiments)
        self.last_of_old = self.frame()
        self.first = self.frames + 1
        return self.frame()

    def last_report(self, condition=lambda report: True):
        return self.host.wait_for(
            self.host.reports, lambda report: report["frame"] >= self.first and condition(report))

    def legend(self, size):
        report = self.last_report(lambda report: len(report["legend"]) >= size)
        return {entry["label"]: rgb(entry["color"]) for entry in report["legend"]}

    def run_experiment(self, experiment, check):
        with self.subTest(experiment):
            image = self.switch(experiment)
            try:
                self.assertPicture(self.last_of_old, self.plain, "before it began")
                self.assertEqual(self.state("objects"),
                                 [line for line in self.plain_state if "objects" not in line])
                name = experiment.partition("=")[0]
                report = self.last_report()
                self.assertEqual(report["frame"], self.first)
                self.assertEqual([(item["id"], item["source"]) for item in report["active"]],
                                 [(name, "host")])
                check(image)
            finally:
                image = self.switch()
            self.assertPicture(image, self.plain, "after it ended")
            self.assertEqual(self.state(), self.plain_state)
            self.assertEqual(self.last_report()["active"], [])

    def expect(self, experiment, cells):
        self.run_experiment(
            experiment, lambda image: self.assertPicture(image, painted(self.plain, cells)))


class Live(Scene):
    def check_tiny_textures(self, image):
        for cell in TEXTURED:
            self.assertEqual(sorted(cell_of(image, cell).getcolors()), [(128, DARK), (128, LIGHT)])
        hidden = dict.fromkeys(TEXTURED, BLACK)
        self.assertPicture(painted(image, hidden), painted(self.plain, hidden))

    def check_one_triangle(self, image):
        for cell in (0, 1, 4, 9):
            part = cell_of(image, cell)
            self.assertEqual((part.getpixel((2, 13)), part.getpixel((13, 2))),
                             (self.plain.getpixel(middle(cell)), BLACK), f"cell {cell}")

    def check_edges(self, image):
        for cell in (0, 1, 9):
            part, color = cell_of(image, cell), self.plain.getpixel(middle(cell))
            self.assertEqual((part.getpixel((3, 11)), part.getpixel((11, 3))), (BLACK, BLACK))
            self.assertIn(color, colors(part.crop((6, 6, 10, 10))), f"the diagonal of cell {cell}")

    def check_no_uploads(self, image):
        self.assertPicture(image, self.plain, "an upload is let through until it repeats")
        self.assertPicture(self.frame(), painted(self.plain, {5: CYAN, 7: WHITE}))

    def check_nearest(self, image):
        self.assertGreater(len(colors(cell_of(self.plain, 3))), 4)
        self.assertEqual(colors(cell_of(image, 3)), {BLACK, BLUE})

    def check_wide(self, image):
        self.assertPicture(image, self.plain)
        self.assertGreater(self.objects("buffers"),
                           int(facts(self.plain_state, "objects buffers")[0]))

    def check_overdraw(self, image):
        self.assertPicture(image, painted(self.plain, {c: heat(n) for c, n in LAYERS.items()}))
        legend = self.legend(3)
        self.assertEqual([legend[f"{count}x"] for count in (1, 2, 3)], [heat(n) for n in (1, 2, 3)])

    def check_colors(self, image, labels):
        legend = self.legend(len(set(labels.values())))
        self.assertEqual(len(set(legend.values())), len(set(labels.values())))
        self.assertPicture(image, painted(self.plain, {c: legend[labels[c]] for c in DRAWN}))

    def check_views(self, version):
        tinted, textured = (self.facts("programs") or ["0 0"])[0].split()
        labels = {cell: f"Program {tinted if cell in TINTED else textured}"
                  if version != "fixed" else "Fixed function" for cell in DRAWN}
        language = "Fixed function" if version == "fixed" else f"GLSL {version}"
        cells = DRAWN if version == "fixed" else TINTED
        self.run_experiment("wireframe", self.check_edges)
        self.run_experiment("overdraw", self.check_overdraw)
        self.run_experiment("program-colors", lambda image: self.check_colors(image, labels))
        self.run_experiment("version-colors",
                            lambda image: self.check_colors(image, dict.fromkeys(DRAWN, language)))
        self.expect(f"highlight-program={tinted}", dict.fromkeys(cells, MAGENTA))
        self.expect(f"hide-program={tinted}", dict.fromkeys(cells, BLACK))

    @for_each(("gl1.5", "fixed"), ("gl2.1", "120"), ("core4.5", "450"), ("es1.1", "fixed"),
              ("es2.0", "100"), ("es3.2", "320es"))
    def test_each_changes_the_picture_and_leaves_no_trace(self, api, version):
        self.start(api)
        self.assertEqual([self.plain.getpixel(middle(cell)) for cell in (0, 1, 4, 5, 6, 7, 9)],
                         [RED, GREEN, YELLOW, YELLOW, CYAN, BLACK, WHITE])
        self.run_experiment("textures-2x2", self.check_tiny_textures)
        self.expect("flat-shader", dict.fromkeys(DRAWN, FLAT))
        self.expect(f"flat-shader={version}", dict.fromkeys(DRAWN, FLAT))
        self.expect("flat-shader=140", {})
        self.expect("scissor-1x1", dict.fromkeys(DRAWN, BLACK))
        self.expect("null-draws", dict.fromkeys(DRAWN, BLACK))
        self.run_experiment("one-primitive", self.check_one_triangle)
        self.expect("no-blend", {2: BLUE})
        self.run_experiment("no-uploads", self.check_no_uploads)
        self.run_experiment("plain-filtering", self.check_nearest)
        self.run_experiment("wide-vertices", self.check_wide)
        self.check_views(version)

    @for_each(("core3.3", "330"), ("es3.0", "300es"))
    def test_views_show_through_a_compositing_pass(self, api, version):
        self.start(api, "offscreen")
        self.run_experiment("wireframe", self.check_edges)
        self.run_experiment("overdraw", self.check_overdraw)
        self.run_experiment("version-colors", lambda image: self.check_colors(
            image, dict.fromkeys(DRAWN, f"GLSL {version}")))

    def test_the_scissor_keeps_one_pixel_of_the_program_s_own(self):
        self.start("core4.5", "scissor")
        expected = Image.new("RGB", (WIDTH, HEIGHT))
        expected.putpixel((20, 7), GREEN)
        self.run_experiment("scissor-1x1", lambda image: self.assertPicture(image, expected))

    def test_versions_are_counted_from_the_lowest_in_use(self):
        self.start("gl2.1")
        self.expect("flat-shader=@1", {})
        self.assertPicture(self.switch("flat-shader=@2"),
                           painted(self.plain, dict.fromkeys(DRAWN, FLAT)))
        report = self.last_report()
        self.assertEqual((report["active"][0]["argument"], report["versions"]),
                         ("120", ["fixed", "120"]))


class Lifetimes(Scene):
    def test_a_host_s_experiments_end_with_it_and_those_from_launch_stay(self):
        self.start("es2.0", env={"DRAWSCOPE_EXPERIMENTS": "no-blend"})
        self.assertEqual(self.plain.getpixel(middle(2)), BLUE)
        self.host.control("experiments", on=["no-blend", "overdraw", "program-colors"])
        self.frame()
        self.first = self.frames + 1
        self.assertNotEqual(self.frame().tobytes(), self.plain.tobytes())
        self.assertEqual([(item["id"], item["source"]) for item in self.last_report()["active"]],
                         [("no-blend", "launch"), ("program-colors", "host")])

        self.host.close()
        self.attach()
        self.frame()
        self.assertPicture(self.frame(), self.plain)
        self.first = 1
        self.assertEqual(self.last_report()["active"], [{"id": "no-blend", "source": "launch"}])

    def test_what_cannot_be_switched_is_explained(self):
        self.start("es2.0")
        self.assertPicture(self.switch("nonsense", "gl-version=2.0", "slow-gpu=0"), self.plain)
        for words in ("no such experiment", "only at launch", "a factor from 1"):
            self.host.wait_for(self.host.log, lambda line: words in line["text"])


class Overlays(Scene):
    def test_a_cut_frame_under_the_display_is_taken_off_after_the_present(self):
        self.start("es3.2", "read-late", {"DRAWSCOPE_HUD": "1"})
        self.assertEqual(self.plain.getpixel(middle(1)), GREEN)
        self.host.control("time", paused=True, last_event=2)
        for _ in range(3):
            self.assertPicture(self.frame(), self.plain)


class Pace(Scene):
    """Xvfb has no display to wait for, nor llvmpipe a GPU, so a vendor library stands in."""

    def setUp(self):
        super().setUp()
        self.use_driver("libEGL_timers.so")

    def test_vsync_is_off_whatever_the_program_asks_and_then_is_the_program_s(self):
        self.start("es3.2", "interval")
        self.switch("no-vsync")
        self.frame()
        self.switch()
        self.frame()
        self.assertEqual(self.facts("interval"), ["2", "2", "2", "0", "2", "2"])

    def test_a_slower_gpu_holds_each_frame_for_its_time(self):
        self.start("es3.2")
        self.switch("slow-gpu=20")
        for _ in range(20):
            self.frame()
        began = time.monotonic()
        for _ in range(4):
            self.assertPicture(self.frame(), self.plain)
        # Eleven draws of a tenth of a millisecond; a sleep is never shorter than was asked.
        self.assertGreater(time.monotonic() - began, 3 * 20 * 0.001)


class Recorded(Test):
    def under(self, experiments, case, api, argument="", options=(), **more):
        env = {**api_environment(api), "DRAWSCOPE_EXPERIMENTS": experiments}
        return self.record_only(self.command(case, api, argument), *options, env=env, **more)

    def bare(self, case, api):
        return self.run_bare(self.command(case, api), api_environment(api))[0]

    def test_a_capture_holds_what_was_drawn_and_names_its_experiments(self):
        session = self.under("wide-vertices,textures-2x2,one-primitive", "experiments", "es2.0",
                             "twice", ("--frame", 3))
        draw = session.draws[0]
        position = session.attribute(draw, "position")
        self.assertEqual((position["type"], position["components"]), ("GL_FLOAT", 4))
        self.assertEqual(session.vertices(draw), [(-1, -1, 0, 1), (1, -1, 0, 1), (-1, 1, 0, 1)])
        self.assertEqual(session.image(draw).getpixel((2, 13))[:3], LIGHT)
        self.assertEqual(session.counter("primitives")[2], session.counter("draw_calls")[2])
        self.assertEqual([item["name"] for item in session.captures[0]["experiments"]],
                         ["textures-2x2", "one-primitive", "wide-vertices"])
        self.assertEqual(session.captures[0]["notices"], [])

    def test_dropped_draws_stay_events_and_dropped_uploads_count_no_bytes(self):
        session = self.under("null-draws,no-uploads", "experiments", "gl1.5", "twice",
                             ("--frame", 3))
        self.assertEqual([draw["pixels_changed"] for draw in session.draws], [0] * 13)
        self.assertEqual([session.counter(name)[1:3] for name in
                          ("draw_calls", "primitives", "texture_bytes_uploaded")],
                         [[13, 13], [0, 0], [128, 0]])

    @for_each("null-draws", "scissor-1x1", "flat-shader", "overdraw")
    def test_a_display_list_still_changes_the_program_s_state(self, experiment):
        def state(report):
            return [line for line in report if not line.startswith(("image", "cells"))]

        report, bare = (self.under(experiment, "experiment_list", "gl2.1").report,
                        self.bare("experiment_list", "gl2.1"))
        self.assertEqual(state(report), state(bare))
        self.assertNotEqual(facts(report, "image"), facts(bare, "image"))

    def test_a_program_may_pick_the_name_of_a_stand_in(self):
        self.assertEqual(self.under("textures-2x2", "experiment_names", "gl2.1").facts("width"),
                         ["0"] * 3)

    @for_each("core4.5", "es2.0")
    def test_targets_and_the_window_have_16_bits(self, api):
        session = self.under("color-16bit", "experiments", api, "offscreen twice", ("--frame", 3))
        blues = {blue for _, _, blue, _ in colors(session.image(session.draws[4]))}
        self.assertEqual({blue % 17 for blue in blues}, {0}, "four bits in the texture")
        self.assertGreater(len(blues), 4)
        self.assertIn("global[0] 0x0d52 5", session.facts("state"), "five bits of red")
        plain = self.run_bare(self.command("experiments", api, "offscreen twice"))[0]
        self.assertIn("global[0] 0x0d52 8", facts(plain, "state"))

    @for_each(("gl4.5", "3.0", "1.30"), ("es3.2", "3.0", "3.00"))
    def test_a_weaker_device_says_so_and_refuses(self, api, version, shading):
        hidden = "GL_KHR_debug+OES_*+GL_NV_*"
        env = {"DRAWSCOPE_EXPERIMENTS": f"gl-version={version},hide-extensions={hidden},"
                                        "max-texture-size=512,memory-budget=1"}
        command = self.command("device", api[:2] + "3.0", flags=("--no-callback",))
        bare, session = self.run_bare(command)[0], self.record_only(command, env=env)
        self.assertRegex(session.facts("version")[0], rf"^(OpenGL ES )?{version} .*Mesa")
        self.assertTrue(session.facts("shading")[0].endswith(shading))
        self.assertEqual(session.facts("numbers") + session.facts("largest"), [version, "512"])
        for key in ("extension", "listed"):
            kept = [name for name in facts(bare, key)
                    if not name.startswith(("GL_KHR_debug", "GL_OES_", "GL_NV_"))]
            self.assertLess(len(kept), len(facts(bare, key)))
            self.assertEqual(session.facts(key), kept)

        keys = ("wide", "first", "again", "second", "buffer", "freed")
        self.assertEqual([facts(bare, key)[0] for key in keys], ["0"] * 6)
        self.assertEqual([session.facts(key)[0] for key in keys],
                         ["0x501", "0", "0", "0x505", "0x505", "0"])
        self.assertIn("video-memory budget", session.messages)

    @for_each("pbuffer", "glx")
    def test_a_later_context_is_refused(self, window):
        command = [CLI, "run", "--", *self.command("device", "core4.5", flags=("--window", window))]
        env = self.environment("", {"DRAWSCOPE_EXPERIMENTS": "gl-version=3.3"})
        result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=env,
                                timeout=300)
        self.assertRegex(result.stderr, "failed: context->handle|X Error")


if __name__ == "__main__":
    unittest.main()
