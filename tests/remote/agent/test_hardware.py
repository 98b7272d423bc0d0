"""The GPU's own counters, against the stand-ins in tests/programs/hardware."""

import os
import re
import unittest

import recording
from recording import facts, for_each, wait_for
from support import CLI, PROGRAMS, SOURCE, cli, query

DOUBLES = PROGRAMS / "hardware"
FRAMES = range(1, 13)

CORE = {"gpu_busy": "approximate", "gpu_idle": "approximate", "shaded_pixel_count": "measured",
        "setup_primitive_count": "measured", "setup_point_count": "approximate",
        "setup_line_count": "approximate", "setup_triangle_count": "approximate",
        "geom_primitive_in_count": "measured", "geom_primitive_out_count": "measured",
        "geom_vertex_in_count": "measured", "geom_vertex_out_count": "approximate"}
ZCULL = "rasterizer_pixels_killed_zcull_count"
ADRENO_SHARES = {
    "gpu_busy": 75, "gpu_idle": 25, "shader_busy": 61, "vertex_shader_busy": 12,
    "pixel_shader_busy": 43, "rop_busy": 34, "geom_busy": 15, "texture_busy": 26,
    "input_assembler_busy": 17, "shader_waits_for_texture": 9, "shader_waits_for_rop": 8,
    "shader_waits_for_geom": 7, "input_assembler_waits_for_fb": 6, "rop_waits_for_shader": 5,
    "rop_waits_for_fb": 4, "texture_waits_for_fb": 3, "texture_waits_for_shader": 2}
PERFKIT = sorted({*CORE, *ADRENO_SHARES, ZCULL, "geometry_shader_busy", "stream_out_busy"})

# A driver, its fdinfo, and the counters that follow. {RATE} grows by RATE each nanosecond.
FDINFO = {
    "i915": ("drm-engine-render:\t{0.25} ns\ndrm-engine-copy:\t0 ns\ndrm-engine-video:\t{0.75} ns\n"
             "drm-engine-capacity-video:\t2\ndrm-total-system0:\t9 MiB\ndrm-shared-system0:\t0\n"
             "drm-active-system0:\t1 MiB\ndrm-resident-system0:\t6 MiB\n"
             "drm-total-stolen-system0:\t0\ndrm-resident-stolen-system0:\t0\n",
             {"drm_busy": 37.5, "drm_busy_render": 25, "drm_busy_copy": 0, "drm_busy_video": 37.5,
              "drm_memory": 6 << 20, "drm_memory_stolen_system0": 0}),
    "xe": ("drm-total-vram0:\t20 KiB\ndrm-resident-vram0:\t16 KiB\ndrm-resident-gtt:\t512\n"
           "drm-cycles-rcs:\t{0.3}\ndrm-total-cycles-rcs:\t{0.5}\ndrm-cycles-ccs:\t{0.2}\n"
           "drm-total-cycles-ccs:\t{0.5}\ndrm-engine-capacity-ccs:\t4\n",
           {"drm_busy": 60, "drm_busy_rcs": 60, "drm_busy_ccs": 10, "drm_memory": 16896,
            "drm_memory_vram0": 16384}),
    "amdgpu": ("pasid:\t32770\ndrm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t1024 KiB\n"
               "amd-requested-vram:\t4096 KiB\ndrm-engine-gfx:\t{0.5} ns\n",
               {"drm_busy_gfx": 50, "drm_busy_compute": 0, "drm_memory": 3 << 20,
                "drm_memory_vram": 2 << 20}),
    "msm": ("drm-engine-gpu:\t{0.125} ns\ndrm-cycles-gpu:\t{0.05}\ndrm-maxfreq-gpu:\t800000000 Hz\n"
            "drm-total-memory:\t5 MiB\n", {"drm_busy_gpu": 12.5, "drm_memory": 5 << 20}),
    "v3d": ("drm-engine-bin: \t{0.1} ns\nv3d-jobs-bin: \t7 jobs\ndrm-engine-render: \t{0.8} ns\n",
            {"drm_busy": 80, "drm_busy_bin": 10, "drm_busy_render": 80}),
}


class Test(recording.Test):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        (self.root / "proc/self/fd").mkdir(parents=True)
        self.uses = self.folder / "uses"
        self.use_driver("hardware/libEGL_counting.so", TEST_ROOT=str(self.root),
                        TEST_USES=str(self.uses), LD_PRELOAD=str(DOUBLES / "libkernel.so"),
                        LIBGL_ALWAYS_SOFTWARE="1")

    def write(self, path, text=""):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def open_drm(self, fd, driver, text="", client=7, node="renderD128"):
        (self.root / f"proc/self/fd/{fd}").symlink_to(f"/dev/dri/{node}")
        head = f"drm-driver:\t{driver}\ndrm-client-id:\t{client}\n" if driver else ""
        self.write(f"proc/self/fdinfo/{fd}", "pos:\t0\nflags:\t02100002\n" + head + text)

    def measure(self, ids, api="core4.5", argument="", options=(), **env):
        """Records the counters `ids`, and checks that neither the program nor a driver minded."""
        choices = [word for name in ids for word in ("--counter", name)]
        self.session = self.record_only(self.command("counted_frames", api, argument), *choices,
                                        *options, env={**recording.api_environment(api), **env})
        for key in ("misuse", "error", "complaint"):
            self.assertEqual(self.session.facts(key), [], key)
        if not self.session.captures:  # llvmpipe calls dlopen() when it compiles for a capture
            self.assertEqual(self.session.facts("dlerror"), ["kept"])
        self.counters = {item["id"]: item for item in self.session.counters["counters"]}

    def visit(self, names, released, **env):
        """Attaches to a program once for each counter, and returns what each visit measured."""
        found = []
        with self.lifeline() as lifeline:
            report = self.new_path("report")
            process = self.spawn([CLI, "run", "--", *self.command("loop", argument=lifeline)],
                                 report, env)
            self.wait_until_ready(report)
            for name in names:
                session = recording.Session(self.new_path("drawscope"))
                self.uses.write_text("")
                wait_for(lambda: query("ps", env=self.env), "the agent")
                cli("record", "-o", session.path, "--pid", process.pid, "--counter", name,
                    "--frames", 40, env=self.env)
                wait_for(lambda: released in self.used(), "the hardware to be given back")
                found.append(set(session.counter(name)) - {None})
        self.assertEqual(process.wait(120), 0)
        self.assertEqual(facts(self.read_report(report), "misuse"), [])
        return found

    def used(self):
        return set(facts(self.read_report(self.uses), "used"))

    def values(self, name):
        self.assertIsNone(self.counters[name].get("unavailable"), name)
        return self.counters[name]["values"][:len(FRAMES)]

    def assertEveryFrame(self, shares=None, per_draw=None):
        expected = {name: [share] * len(FRAMES) for name, share in (shares or {}).items()}
        expected |= {name: [weight * frame for frame in FRAMES]
                     for name, weight in (per_draw or {}).items()}
        self.assertEqual({name: self.values(name) for name in expected}, expected)

    def assertReadings(self, expected):
        """In frames 4 and 5, by when readings have been taken."""
        for name, value in expected.items():
            self.assertClose(self.values(name)[3:5], [value] * 2, 1e-4, name)

    def assertUnavailable(self, name, reason):
        self.assertRegex(self.counters[name].get("unavailable") or "", reason, name)
        self.assertEqual(set(self.counters[name]["values"]) - {None}, set(), name)

    def figures(self, names, figure):
        return {name for name in names if self.counters[name]["figure"] == figure}


class WithoutHardware(Test):
    def test_core_gl_gives_eleven_perfkit_counters_and_the_rest_say_why_not(self):
        self.assertEqual(len(PERFKIT), 29)
        self.measure(PERFKIT)
        self.assertEqual(sorted(name for name, item in self.counters.items()
                                if item["category"] == "perfkit"), PERFKIT)
        self.assertEqual({name: self.counters[name]["figure"] for name in CORE}, CORE)
        self.assertEveryFrame(per_draw={
            "setup_primitive_count": 2, "setup_triangle_count": 2, "setup_point_count": 0,
            "setup_line_count": 0, "geom_primitive_in_count": 2, "geom_primitive_out_count": 2,
            "geom_vertex_in_count": 4, "geom_vertex_out_count": 4})
        # llvmpipe shades whole blocks, so those on a quad's diagonal count twice.
        pixels = self.values("shaded_pixel_count")
        self.assertEveryFrame(per_draw={"shaded_pixel_count": pixels[0]})
        self.assertTrue(256 <= pixels[0] <= 320, pixels)
        for busy, idle in zip(self.values("gpu_busy"), self.values("gpu_idle")):
            self.assertAlmostEqual(busy + idle, 100, 3)
        for name in set(PERFKIT) - set(CORE):
            self.assertUnavailable(name, "no counter")

    def test_absent_sources_say_why_and_do_nothing(self):
        reasons = {"drm_busy": "no DRM device", "drm_memory": "no DRM device",
                   "amdgpu_load": "AMD GPU", "kgsl_load": "no kgsl", "kgsl_clock": "no kgsl",
                   "nvml_load": "NVIDIA GPU"}
        self.measure(reasons, LD_LIBRARY_PATH=str(DOUBLES))
        for name, reason in reasons.items():
            self.assertUnavailable(name, reason)
        self.assertEqual(self.used(), set())

        manual = (SOURCE / "docs/hardware-counters.md").read_text()
        listed = [name for name, item in self.counters.items() if item["category"] == "hardware"]
        self.assertEqual({*PERFKIT, *listed} - set(re.findall(r"`(\w+)`", manual)), set())


class Adreno(Test):
    def setUp(self):
        super().setUp()
        self.env.update(TEST_RENDERER="FD630",
                        MESA_EXTENSION_OVERRIDE="+GL_AMD_performance_monitor")

    def test_perfkit_pairings(self):
        counts = {"shaded_pixel_count": 257, ZCULL: 44, "setup_primitive_count": 7,
                  "geom_primitive_in_count": 11, "geom_primitive_out_count": 17,
                  "geom_vertex_in_count": 13, "geom_vertex_out_count": 19}
        self.measure(PERFKIT, "es3.2")
        self.assertEveryFrame(ADRENO_SHARES, counts)
        self.assertEqual(self.figures([*ADRENO_SHARES, *counts], "approximate"),
                         {*ADRENO_SHARES, "geom_primitive_out_count", "geom_vertex_out_count"})
        self.assertEqual(self.counters["rop_busy"]["source"], "AMD_performance_monitor")
        self.assertUnavailable("stream_out_busy", "no counter")

    def test_every_type_of_counter_and_a_full_group(self):
        counts = {"monitor_narrow_count": 3, "monitor_wide_count": 5e9, "monitor_fraction": 0.25,
                  "monitor_share": 2.5, "monitor_scarce_share": 21, "geom_vertex_in_count": 4}
        self.measure([*counts, "monitor_second"])
        self.assertEveryFrame(per_draw=counts)
        self.assertEqual(self.counters["monitor_share"]["unit"], "%")
        self.assertUnavailable("monitor_second", "Choose fewer")

    def test_nothing_is_counted_until_it_is_chosen(self):
        self.measure([])
        self.assertEqual(set(self.values("shader_busy")), {None})
        self.assertEqual(self.used(), set())

    def test_a_driver_with_thousands_of_counters(self):
        self.measure([ZCULL], TEST_NUMBERED="1")
        self.assertEveryFrame(per_draw={ZCULL: 44})
        self.assertEqual(sum(name.startswith("monitor_") for name in self.counters), 2048)
        self.assertIn("Only the first 2048", self.session.messages)

    def test_the_last_frames_before_a_limit_have_their_values(self):
        self.measure([ZCULL], options=("--frames", 12))
        self.assertEveryFrame(per_draw={ZCULL: 44})

    def test_a_captured_frame_is_left_out(self):
        self.measure([ZCULL], options=("--frame", 4))
        self.assertEqual(self.values(ZCULL), [None if n == 4 else 44 * n for n in FRAMES])

    def test_it_yields_to_the_program(self):
        self.measure([ZCULL], argument="own-monitor")
        self.assertEqual(self.session.facts("own"), ["1 counted 5000"])
        self.assertEqual(self.counters[ZCULL]["values"][:3], [44, 88, 132])
        self.assertEqual(set(self.counters[ZCULL]["values"][5:]), {None})
        self.assertIn("itself", self.counters[ZCULL]["unavailable"])

    def test_results_that_never_come_hold_nothing_up(self):
        self.measure([ZCULL], TEST_FAULT="stuck")
        self.assertEqual(self.values(ZCULL), [None] * len(FRAMES))
        self.assertEveryFrame(per_draw={"draw_calls": 1})

    def test_freedreno_says_how_to_get_its_counters(self):
        self.measure(["rop_busy"], MESA_EXTENSION_OVERRIDE="", TEST_RENDERER="freedreno FD630")
        self.assertUnavailable("rop_busy", "FD_MESA_DEBUG=perfcntrs")


class Intel(Test):
    def setUp(self):
        super().setUp()
        self.env.update(TEST_RENDERER="Mesa Intel(R) UHD Graphics", MESA_EXTENSION_OVERRIDE=(
            "+GL_INTEL_performance_query +GL_AMD_performance_monitor"))

    @for_each("names", "symbols")
    def test_perfkit_pairings_of_the_basic_set(self, names):
        shares = {"gpu_busy": 87.5, "gpu_idle": 12.5, "shader_busy": 61, "vertex_shader_busy": 12,
                  "pixel_shader_busy": 43, "geometry_shader_busy": 2, "texture_busy": 26,
                  "shader_waits_for_texture": 9}
        self.measure(PERFKIT, TEST_NAMES=names)
        self.assertEveryFrame(shares, {ZCULL: 44})
        self.assertEqual(self.figures(shares, "approximate"),
                         {"vertex_shader_busy", "pixel_shader_busy", "geometry_shader_busy"})
        self.assertUnavailable("geom_busy", "Render Metrics Basic set")
        self.assertNotIn("wait", self.used())

    def test_perfkit_pairings_of_the_pipeline_set(self):
        loose = {"geom_busy": 15, "stream_out_busy": 3, "input_assembler_busy": 17}
        self.measure([*loose, "gpu_busy"], "es3.2")
        self.assertEveryFrame({**loose, "gpu_busy": 87.5})
        self.assertEqual(self.figures(loose, "approximate"), set(loose))

    def test_every_type_of_counter(self):
        counts = {"intel_narrow": 3, "intel_wide": 5e9, "intel_precise": 0.125, "intel_flag": 1}
        self.measure([*counts, "intel_eu_active"])
        self.assertEveryFrame({"intel_eu_active": 61}, counts)
        self.assertEqual([self.counters["intel_eu_active"][key] for key in ("unit", "description")],
                         ["%", "About EU Active."])
        self.assertNotIn("monitor_share", self.counters)

    def test_it_yields_to_the_program(self):
        self.measure([ZCULL], argument="own-query")
        self.assertEqual(self.session.facts("own"), ["1 counted 20"])
        self.assertIn("itself", self.counters[ZCULL]["unavailable"])

    def test_it_lets_go_without_waiting_and_can_take_another_set(self):
        self.assertEqual(self.visit(["texture_busy", "geom_busy"], "delete"), [{26}, {15}])
        self.assertNotIn("wait", self.used())

    @for_each("refuse", "unprivileged")
    def test_it_names_the_permission_that_is_missing(self, fault):
        self.measure(["shader_busy"], TEST_FAULT=fault)
        self.assertUnavailable("shader_busy", "perf_stream_paranoid")


class Fdinfo(Test):
    @for_each(*FDINFO)
    def test_engines_and_memory(self, driver):
        text, expected = FDINFO[driver]
        self.open_drm(900, driver, text)
        self.open_drm(901, driver, text)
        self.measure(expected, TEST_AWAIT="fdinfo", TEST_AWAIT_COUNT="4")
        self.assertReadings(expected)

    def test_clients_add_up_and_other_files_are_passed_over(self):
        self.open_drm(900, "i915", "drm-engine-render:\t{0.25} ns\nno colon\ndrm-engine-x:\tnone\n")
        self.open_drm(901, "i915", "drm-engine-render:\t{0.5} ns\n", client=8)
        self.open_drm(902, None, node="card1")
        (self.root / "proc/self/fd/903").symlink_to("/dev/null")
        self.measure(["drm_busy"], TEST_AWAIT="fdinfo", TEST_AWAIT_COUNT="6")
        self.assertReadings({"drm_busy": 75})
        self.assertUnavailable("drm_memory", "does not report")
        self.assertNotIn("drm_busy_x", self.counters)


class Amdgpu(Test):
    def setUp(self):
        super().setUp()
        self.env.update(TEST_RENDERER="AMD Radeon RX 580", TEST_FAMILY="130")
        self.add_gpu(900, "card0", "renderD128", 1, "3\n")
        self.add_gpu(901, "card1", "renderD129", 64, "42\n")

    def add_gpu(self, fd, card, render, megabytes, load):
        device = f"sys/class/drm/{card}/device"
        self.open_drm(fd, "amdgpu", f"drm-memory-vram:\t{megabytes} MiB\n", node=card)
        for path in (f"{device}/drm/{card}", f"{device}/drm/{render}", f"dev/dri/{render}"):
            self.write(path)
        self.write(f"{device}/gpu_busy_percent", load)
        (self.root / device / "driver").symlink_to("../../../bus/pci/drivers/amdgpu")

    def test_load_of_the_gpu_that_draws(self):
        expected = {"amdgpu_load": 42, "gpu_busy": 42, "gpu_idle": 58}
        self.measure(expected, TEST_AWAIT="gpu_busy_percent")
        self.assertReadings(expected)
        self.assertEqual(self.figures(expected, "measured"), set(expected))
        self.assertEqual(self.used(), {"gpu_busy_percent"})

    @for_each("even", "odd")
    def test_each_block_has_its_bit(self, half):
        bits = {"ta": 14, "vgt": 17, "ia": 19, "sx": 20, "spi": 22, "sc": 24, "pa": 25, "db": 26,
                "cp": 29, "cb": 30, "gui": 31}
        paired = {"shader_busy": ["spi"], "rop_busy": ["cb", "db"], "geom_busy": ["pa", "vgt"],
                  "texture_busy": ["ta"], "input_assembler_busy": ["ia"]}
        busy = {"even": ["ta", "vgt", "sc", "db", "gui"], "odd": ["ia", "sx", "spi", "cp"]}[half]
        blocks = {**paired, **{f"grbm_{name}_busy": [name] for name in bits}}
        self.measure(blocks, TEST_GRBM=str(sum(1 << bits[name] for name in busy)),
                     TEST_AWAIT="grbm")
        self.assertReadings({name: 100 * bool({*parts} & {*busy})
                             for name, parts in blocks.items()})

    def test_samples_are_averaged_and_navi_has_a_geometry_engine(self):
        self.measure(["geom_busy", "rop_busy", "shader_busy", "input_assembler_busy"],
                     TEST_FAMILY="143", TEST_AWAIT="grbm", TEST_AWAIT_COUNT="200",
                     TEST_GRBM="0x40600000 0x4200000 0x42000000 0x44200000")
        self.assertReadings({"geom_busy": 100, "rop_busy": 100})
        self.assertAlmostEqual(self.values("shader_busy")[3], 25, delta=0.5)
        self.assertUnavailable("input_assembler_busy", "Navi")
        self.assertNotIn("grbm_vgt_busy", self.counters)

    def test_sampling_ends_when_the_host_leaves(self):
        self.assertEqual(self.visit(["shader_busy", "rop_busy"], "close", TEST_GRBM="0x400000"),
                         [{100}, {0}])

    def test_a_register_that_cannot_be_read(self):
        self.measure(["shader_busy"], TEST_AWAIT="close", TEST_AWAIT_ONCE="1")
        self.assertUnavailable("shader_busy", "refuses")

    def test_nothing_is_read_until_it_is_chosen(self):
        self.measure([], TEST_GRBM="0")
        self.assertEqual(set(self.values("amdgpu_load") + self.values("drm_memory")), {None})
        self.assertEqual(self.used(), set())


class Kgsl(Test):
    @for_each(("gpuclk", " 250000 1000000\n", 25), ("devfreq/cur_freq", "      0       0\n", 0))
    def test_load_and_clock(self, clock, busy, load):
        self.write("sys/class/kgsl/kgsl-3d0/gpubusy", busy)
        self.write(f"sys/class/kgsl/kgsl-3d0/{clock}", "585000000\n")
        self.measure(["kgsl_load", "kgsl_clock"], "es3.2", TEST_AWAIT="gpubusy")
        self.assertReadings({"kgsl_load": load, "kgsl_clock": 585})


class Nvml(Test):
    def setUp(self):
        super().setUp()
        libraries = [str(DOUBLES), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
        self.env.update(TEST_RENDERER="NVIDIA RTX A4000", LD_LIBRARY_PATH=":".join(libraries),
                        MESA_EXTENSION_OVERRIDE="+GL_EXT_memory_object")

    def test_load_and_memory_of_the_gpu_that_draws(self):
        expected = {"nvml_load": 73, "nvml_memory_load": 31, "nvml_memory_used": 5 << 30}
        self.measure(expected, TEST_AWAIT="utilization")
        self.assertReadings(expected)

    def test_it_is_not_started_until_it_is_chosen(self):
        self.measure([])
        self.assertEqual(set(self.values("nvml_load")), {None})
        self.assertEqual(self.used(), set())

    @for_each(("TEST_FAULT", "no-driver", "Driver Not Loaded"),
              ("MESA_EXTENSION_OVERRIDE", "-GL_EXT_memory_object", "cannot tell which"))
    def test_a_failure_is_explained(self, variable, value, reason):
        self.measure(["nvml_load"], TEST_AWAIT="rest", TEST_AWAIT_ONCE="1", **{variable: value})
        self.assertUnavailable("nvml_load", reason)


if __name__ == "__main__":
    unittest.main()
