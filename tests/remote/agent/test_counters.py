"""The counters, triggers and console lines of programs whose work is known."""

import statistics
import unittest

from recording import MODERN, Test, for_each
from support import SOURCE, query

DRAWS = [1, 2, 3, 4, 5, 6] * 3


def entries(session):
    return {item["id"]: item for item in session.counters["counters"]}


def counted(session, frame, *categories):
    """The counters of those categories that are not zero in a frame."""
    return {name: item["values"][frame - 1] for name, item in entries(session).items()
            if item["category"] in categories and item["values"][frame - 1] != 0}


def console(session, source):
    return [line for line in query("log", session.path) if line["source"] == source]


class Counting(Test):
    def watch(self, case, api="core4.5", argument="", options=(), **more):
        return self.record(case, api, argument, options=options, **more)


class Work(Counting):
    @for_each("core4.5", "es3.2")
    def test_work_is_counted_exactly(self, api):
        session = self.watch("known_work", api)
        self.assertEqual(counted(session, 2, "work", "batches", "creation"), {
            "draw_calls": 5, "array_draws": 3, "indexed_draws": 1, "instanced_draws": 1,
            "clears": 1, "vertices": 103, "primitives": 52, "points": 4, "lines": 3,
            "triangles": 45, "batches_1": 1, "batches_2": 1, "batches_4": 2, "batches_32": 1})
        self.assertEqual(counted(session, 3, "work"), {
            "state_changes": 7, "uniform_updates": 1, "program_switches": 1, "texture_switches": 2,
            "framebuffer_switches": 1})
        self.assertEqual(counted(session, 4, "creation"), {
            "textures_created": 3, "buffers_created": 1, "renderbuffers_created": 1,
            "framebuffers_created": 1, "samplers_created": 1, "vertex_arrays_created": 1,
            "shaders_created": 2, "programs_created": 1})
        happened = {"texture_bytes_uploaded": 64 + 128, "buffer_bytes_uploaded": 100,
                    "bytes_uploaded": 292, "bytes_read_back": 30 + 40, "shader_compiles": 2,
                    "program_links": 1}
        self.assertEqual({name: session.counter(name)[3] for name in happened}, happened)

        sizes = {"texture_memory": 4 * (16 + 4 + 1) + 6 * 4 * (64 + 16) + 128,
                 "buffer_memory": 1000, "renderbuffer_memory": 4 * 4 * 100}
        for name, size in sizes.items():
            before, during, after = session.counter(name)[2:5]
            self.assertEqual((during - before, after), (size, before), name)
        self.assertTrue(10e6 < session.counter("process_memory")[1] < 10e9)

    def test_direct_state_access_is_counted(self):
        session = self.watch("direct_storage")
        expected = {"texture_memory": 192, "buffer_memory": 500, "renderbuffer_memory": 72,
                    "bytes_uploaded": 128 + 500, "bytes_read_back": 192}
        self.assertEqual({name: session.counter(name)[1] for name in expected}, expected)

    def test_a_list_counts_when_it_is_called(self):
        session = self.watch("legacy_work", "gl2.1")
        self.assertEqual(session.counter("triangles")[0], 0)
        self.assertEqual(counted(session, 2, "work", "batches"), {
            "draw_calls": 3, "list_draws": 2, "immediate_draws": 1, "vertices": 31, "lines": 4,
            "triangles": 13, "primitives": 9, "state_changes": 2, "batches_1": 1, "batches_4": 2})

    def test_statistics_run_only_while_chosen(self):
        self.assertEqual(set(self.watch("rising_draws").counter("vertices_submitted")), {None})
        session = self.watch("rising_draws", options=("--counter", "geom_vertex_in_count"))
        for name, each in (("vertices_submitted", 4), ("geom_vertex_in_count", 4),
                           ("geom_vertex_out_count", 4), ("geom_primitive_in_count", 2),
                           ("geom_primitive_out_count", 2), ("setup_primitive_count", 2),
                           ("setup_triangle_count", 2), ("setup_line_count", 0)):
            self.assertEqual(session.counter(name)[:18], [each * count for count in DRAWS], name)
        for pixels, count in zip(session.counter("shaded_pixel_count"), DRAWS):
            self.assertTrue(256 * count <= pixels <= 512 * count, pixels)

    def test_statistics_yield_to_the_programs_queries_and_names(self):
        session = self.watch("picked_queries", "gl2.1", options=("--counter", "clipping_input"))
        self.assertEqual(session.facts("query"), ["4"] * 40)
        self.assertEqual(session.counter("vertices_submitted")[1:3], [None, 4])

    def test_what_the_driver_lacks_is_unavailable(self):
        session = self.watch("rising_draws", "es3.2", options=("--counter", "clipping_input"))
        found = entries(session)
        for name in ("clipping_input", "geom_primitive_out_count", "video_memory"):
            self.assertTrue(found[name]["unavailable"], name)
            self.assertEqual(set(found[name]["values"]), {None}, name)


class Time(Counting):
    def shares(self, argument, *options):
        """Each time counter as a share of the frame, in the frames with a planted cost."""
        session = self.record_only(self.command("planted_time", argument=argument), *options)
        frames = session.counter("frame_time")[1:4]
        return {name: statistics.median(value / frame
                                        for value, frame in zip(item["values"][1:4], frames))
                for name, item in entries(session).items()
                if item["category"] == "time" and item["values"][1] is not None}

    def test_cpu_time_lands_in_cpu_time(self):
        shares = self.shares("cpu", "--counter", "driver_time")
        self.assertGreater(shares["cpu_time"], 0.6)
        self.assertGreater(shares["gpu_idle_time"], 0.6)
        self.assertAlmostEqual(shares["cpu_time"] + shares["driver_time"] + shares["wait_time"], 1,
                               places=3)

    @for_each("gpu", "pass", "fence", "egl-fence")
    def test_gpu_time_lands_in_gpu_time(self, argument):
        shares = self.shares(argument)
        self.assertGreater(shares["gpu_time"], 0.6)
        self.assertGreater(shares["wait_time"], 0.6)
        self.assertLess(shares["cpu_time"], 0.4)
        self.assertNotIn("driver_time", shares)

    def test_driver_time_lands_in_driver_time(self):
        self.assertGreater(self.shares("driver", "--counter", "driver_time")["driver_time"], 0.6)

    def test_a_captured_frame_is_counted_but_never_timed(self):
        session = self.watch("rising_draws", options=("--frame", 3, "--counter", "driver_time"))
        self.assertEqual(session.draws_per_frame(), DRAWS)
        for name, item in entries(session).items():
            if item["category"] == "time":
                self.assertEqual([value is None for value in item["values"][1:4]],
                                 [False, True, False], name)
        gpu = entries(session)["gpu_time"]
        self.assertEqual((gpu["source"], gpu["figure"]), ("fenced wall time", "approximate"))


class Timers(Counting):
    """On tests/programs/timer-driver.c, which reports any read that would stall."""

    def setUp(self):
        super().setUp()
        self.use_driver("libEGL_timers.so")
        self.env["MESA_EXTENSION_OVERRIDE"] = "+GL_NVX_gpu_memory_info +GL_ATI_meminfo"

    def assertGpuTimes(self, session, count, dropped=()):
        times = [value and round(value * 10) for value in session.counter("gpu_time")[:count]]
        self.assertEqual(times, [None if frame in dropped else draws
                                 for frame, draws in enumerate(DRAWS[:count], 1)])

    @for_each("core4.5", "es3.2")
    def test_late_values_reach_their_frames_without_a_stall(self, api):
        session = self.watch("rising_draws", api)
        self.assertGpuTimes(session, 17)
        self.assertEqual(session.draws_per_frame(), DRAWS)
        self.assertEqual(entries(session)["gpu_time"]["source"], "timer queries")

    def test_the_last_frames_before_a_limit_have_their_values(self):
        session = self.record_only(self.command("rising_draws"), "--frames", 9)
        self.assertGpuTimes(session, 9)
        self.assertEqual([session.counter(name)[8] / 1024 for name in
                          ("video_memory", "video_memory_free", "system_memory_free")],
                         [3000, 5000, 700])

    def test_timestamps_that_run_backwards_are_dropped(self):
        session = self.watch("rising_draws", env={"TEST_TIMERS": "backwards"})
        self.assertGpuTimes(session, 17, dropped=[10])
        self.assertIn("ran backwards", session.messages)

    @for_each("", "disjoint")
    def test_disjoint_frames_are_dropped_and_the_program_still_learns_of_them(self, argument):
        session = self.watch("rising_draws", "es3.2", argument, env={"TEST_TIMERS": "disjoint"})
        self.assertGpuTimes(session, 17, dropped=[9, 10])
        self.assertIn("disjoint", session.messages)

    @for_each(("zero", "were zero"), ("slow", "wall clock"))
    def test_false_timers_give_way_to_fences(self, fault, reason):
        session = self.watch("rising_draws", env={"TEST_TIMERS": fault})
        self.assertEqual(set(session.counter("gpu_time") + session.counter("gpu_busy")), {None})
        self.assertIn(reason, session.messages)

        session = self.watch("rising_draws", options=("--counter", "gpu_time"),
                             env={"TEST_TIMERS": fault})
        self.assertEqual(entries(session)["gpu_time"]["source"], "fenced wall time")
        self.assertGreater(min(session.counter("gpu_time")[3:18]), 9 if fault == "slow" else 0)


class Triggers(Counting):
    def captured(self, *options):
        return [item["frame"] for item in self.watch("rising_draws", options=options).captures]

    def test_a_crossing_captures_the_next_frame(self):
        self.assertEqual(self.captured("--trigger", "draw_calls>3"), [5])

    def test_it_fires_once_for_each_crossing_up_to_its_limit(self):
        self.assertEqual(self.captured("--trigger", "triangles<5", "--trigger-limit", 2), [2, 8])

    def test_it_chooses_its_counter(self):
        self.assertEqual(len(self.captured("--trigger", "vertices_submitted>10")), 1)


class Console(Counting):
    @for_each(*((api, "") for api in MODERN[:2]), ("core4.5", "--no-callback"),
              ("es2.0", "--no-callback"))
    def test_errors_and_messages_arrive_unknown_to_the_program(self, api, flag):
        session = self.watch("complaints", api, flags=[flag] if flag else [], errors=True)
        self.assertEqual(session.facts("error"), ["0x500"])
        self.assertEqual(session.counter("gl_errors")[:3], [0, 1, 0])
        error, message = console(session, "gl")[0], console(session, "debug")[0]
        self.assertIn("GL_INVALID_ENUM in glEnable", error["text"])
        self.assertEqual((error["frame"], error["level"]), (2, "error"))
        self.assertEqual((message["frame"], message["level"], message["text"]),
                         (2, "warning", "mind the gap"))

    def test_a_program_that_reads_the_message_log_keeps_it(self):
        session = self.watch("complaints", argument="log", flags=["--no-callback"], errors=True)
        self.assertIn("mind the gap", session.facts("logged"))
        error = console(session, "gl")[0]
        self.assertEqual((error["frame"], error["text"]), (2, "GL_INVALID_ENUM"))

    def test_a_flood_is_folded_and_its_gap_marked(self):
        session = self.record_only(self.command("flood", flags=["--no-callback"]), "--frames", 10)
        lines = query("log", session.path)
        self.assertEqual(session.counter("gl_errors"), [10000] * 10)
        self.assertEqual(sum(line["dropped"] if line["source"] == "agent" else line["repeats"]
                             for line in lines if line["source"] in ("agent", "gl", "debug")),
                         120000)
        self.assertTrue(any(line["dropped"] for line in lines))
        self.assertLess(len(lines), 12000)


class Catalogue(unittest.TestCase):
    def test_the_manual_lists_the_table(self):
        text = (SOURCE / "docs/counters.md").read_text()
        listed = [[cell.strip(" `") for cell in line.split("|")[1:-1]]
                  for line in text.partition("## Catalogue")[2].splitlines()
                  if line.startswith("| `")]
        table = [[item["id"], item["unit"], item["source"],
                  item["figure"] + (", costly" if item["costly"] else ""), item["description"]]
                 for item in query("catalogue")]
        self.assertEqual(sorted(listed), sorted(table))


if __name__ == "__main__":
    unittest.main()
