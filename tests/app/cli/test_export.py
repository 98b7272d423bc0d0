"""Exports of a run's counters, and choosing among the lines of its log."""

import csv
import json
import sys
import unittest

import support

DEMO = [support.DEMO, "--offscreen", "--deterministic", "--size", "64x36", "--frames", 5]

# Speaks once the agent is recording, which is when the demo has been and gone.
SPEAKER = """
import subprocess, sys
subprocess.run(sys.argv[2:], check=True)
print('Loading "a.png"\\x1f'); print("again"); print("again"); sys.stdout.flush()
print("cannot open b.png", file=sys.stderr)
for i in range(int(sys.argv[1])):
    print("line", i)
"""


class ExportTest(support.TestCase):
    def record(self, flood=0):
        self.session = self.folder / "run.drawscope"
        support.cli("record", "-o", self.session, "--frame", 2, "--frames", 99, "--",
                    sys.executable, "-c", SPEAKER, flood, *DEMO)

    def export(self, kind):
        path = self.folder / f"out.{kind}"
        support.cli("export", self.session, "--format", kind, "-o", path)
        return path.read_text()

    def texts(self, *options):
        return [line["text"] for line in support.query("log", self.session, *options)]

    def test_each_format_holds_the_recorded_values(self):
        self.record()
        recorded = support.query("counters", self.session, "--counter", "draw_calls")
        draws = recorded["counters"][0]["values"]
        self.assertEqual(len(draws), 5)

        rows = list(csv.DictReader(self.export("csv").splitlines()))
        self.assertEqual([float(row["draw_calls"]) for row in rows], draws)
        self.assertEqual(rows[1]["frame_time"], "")

        counters = {c["id"]: c["values"] for c in json.loads(self.export("json"))["counters"]}
        self.assertEqual(counters["draw_calls"], draws)
        self.assertIsNone(counters["frame_time"][1])

        events = json.loads(self.export("trace"))["traceEvents"]
        frames = [event for event in events if event["ph"] == "X"]
        self.assertEqual([frame["args"]["frame"] for frame in frames], [1, 2, 3, 4, 5])
        self.assertEqual([frame["ts"] + frame["dur"] for frame in frames[:-1]],
                         [frame["ts"] for frame in frames[1:]])
        track = [e["args"] for e in events if e["ph"] == "C" and e["name"] == "draw_calls"]
        self.assertEqual(track[-1], {"count": draws[-1]})
        marks = {event["name"] for event in events if event["ph"] == "i"}
        self.assertLessEqual({"Capture 1", 'Loading "a.png"\x1f'}, marks)

        refused = support.cli("export", self.session, "--format", "csv", "-o", self.session,
                              status=2)
        self.assertIn("the session itself", refused.stderr)
        support.cli("check", self.session)

    def test_the_log_is_filtered_and_folded(self):
        self.record()
        self.assertEqual(self.texts("--search", "B.PNG"), ["cannot open b.png"])
        self.assertEqual(self.texts("--search", "^again$"), [])
        self.assertEqual(self.texts("--pattern", "^again$"), ["again", "again"])
        self.assertEqual(self.texts("--source", "stderr", "--search", "png"), ["cannot open b.png"])
        self.assertEqual(self.texts("--source", "logcat"), [])
        self.assertEqual(self.texts("--level", "warning", "--search", "png"), [])
        self.assertIn("again (×2)", support.cli("log", self.session).stdout)
        self.assertIn("(", support.cli("log", self.session, "--pattern", "(", status=2).stderr)

    def test_a_flood_keeps_its_ends_and_counts_the_rest(self):
        self.record(flood=200000)
        kept = self.texts("--pattern", "^line ")
        gaps = self.texts("--search", "too fast")
        self.assertEqual((kept[0], kept[-1]), ("line 0", "line 199999"))
        self.assertLess(len(kept), 100000)
        # Standard error has a pipe of its own, so its one line may be read in mid-flood.
        errors = self.texts("--source", "stderr", "--search", "b.png")
        self.assertEqual(len(kept) + len(errors) + sum(int(gap.split()[0]) for gap in gaps), 200001)


if __name__ == "__main__":
    unittest.main()
