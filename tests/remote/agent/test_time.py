"""The virtual clock: a fixed step, waiting for the clock, deadlines, and control while running."""

import collections
import unittest

from recording import Test, for_each
from support import cli, unsanitized

MILLISECOND = 1000000


def readings(report):
    times = collections.defaultdict(list)
    for line in report:
        if line.startswith("time "):
            times[line.split()[1]].append(int(line.split()[2]))
    return times


def intervals(times):
    return [later - earlier for earlier, later in zip(times, times[1:])]


class FixedStep(Test):
    def stepped(self, case, step, argument=""):
        return self.record_only(self.command(case, "es2.0", argument), "--fixed-step", step)

    @unsanitized("the runtime replaces clock_gettime(), so the C library's own is left real")
    def test_every_clock_moves_by_the_step_and_reads_the_same_in_every_run(self):
        first, second = (readings(self.stepped("clock_sources", 2000).report) for _ in range(2))
        self.assertEqual(len(first), 15)
        self.assertEqual({source: intervals(times) for source, times in first.items()},
                         dict.fromkeys(first, [2000 * MILLISECOND] * 4))
        self.assertEqual(first, second)

    def test_a_step_may_be_a_fraction(self):
        times = readings(self.stepped("clock_sources", "16.6667").report)
        self.assertEqual(intervals(times["monotonic"]), [16666700] * 4)

    @for_each("spin", "sleep", "select", "glib")
    def test_a_program_that_waits_for_the_clock_goes_on_repeatably(self, way):
        first, second = (readings(self.stepped("clock_waits", 10, way).report) for _ in range(2))
        self.assertEqual(first, second)
        self.assertEqual([time // MILLISECOND for time in intervals(first["monotonic"])], [40] * 4)

    def test_waiting_in_another_thread_is_relieved_and_reported(self):
        session = self.stepped("clock_waits", 10, "thread")
        self.assertEqual(len(readings(session.report)["monotonic"]), 5)
        self.assertIn("may differ from run to run", session.messages)

    def test_deadlines_keep_real_time(self):
        waits = dict(line.split() for line in self.stepped("clock_deadlines", 1).facts("waited"))
        self.assertEqual(len(waits), 9)
        self.assertEqual([name for name, time in waits.items() if int(time) < 4 * MILLISECOND], [])

    def test_run_takes_a_step_with_no_host(self):
        report = self.new_path("report")
        cli("run", "--fixed-step", 5, "--", *self.command("clock_sources", "es2.0"),
            env=self.environment(report))
        self.assertEqual(intervals(readings(self.read_report(report))["sdl"]),
                         [5 * MILLISECOND] * 4)

    def test_a_bad_step_is_refused(self):
        for text in ("0", "-1", "", "fast", "nan", "16ms", "1e9"):
            result = cli("record", "-o", self.new_path("drawscope"), "--fixed-step", text, "--",
                         "true", status=2)
            self.assertIn("--fixed-step: A fixed step is a number of milliseconds", result.stderr)


if __name__ == "__main__":
    unittest.main()
