"""Links that are cut or stall, and hosts that die, with a real program at the other end."""

import os
import signal
import subprocess

import support
import targets
from support import query
from targets import case, is_alive, wait_for

PAUSING_HOST = support.BUILD / "tests/remote/host/pausing-host"


class FaultTest(targets.TestCase):
    def setUp(self):
        super().setUp()
        os.environ["DRAWSCOPE_TOKEN"] = "the token"

    def over_ssh(self, identity="ed25519"):
        self.cable = self.cable_to(self.serve(accepts=[identity]).port)
        self.configure(self.cable.port, identity=identity)
        return self.board

    def over_tcp(self, *program):
        self.program, listed = self.run_on_target(*program, token="the token")
        self.cable = self.cable_to(listed["port"])
        return ["--target", f"tcp://127.0.0.1:{self.cable.port}"]

    def start_recording(self, *arguments):
        return self.start("record", "-o", self.session, *arguments)

    def wait_for_frames(self, run):
        wait_for(lambda: self.stored(f"SELECT max(frames) FROM runs WHERE run >= {run}"))

    def break_in_mid_capture(self, fault, *options):
        """Returns the result of a recording whose link fails, and comes back."""
        recorder = self.start_recording(*options, "--frame", 2, "--",
                                        *case("endless_frame", self.flag))
        pid = self.ready_pid(recorder)
        wait_for(lambda: self.stored("SELECT count(*) FROM event"))
        self.cable.after(777, fault)
        wait_for(lambda: self.stored("SELECT count(*) > 1 FROM runs WHERE pid"))
        self.flag.unlink()
        result = self.finish(recorder)

        info = self.info()
        [capture] = info["captures"]
        self.assertEqual((capture["frame"], capture["complete"]), (2, False))
        self.assertEqual(query("pixel", self.session, "--event", 1, "--at", "0,0")["value"][3], 1)
        self.assertEqual({run["pid"] for run in info["runs"]}, {pid})
        self.assertEqual(info["runs"][0]["ending"], "cut")
        self.assertEqual(query("check", self.session), {"ok": True, "faults": []})
        self.assert_error(result, "link was lost", "frame 2 is incomplete")
        self.assertIn("is restored", result.stderr)

    def test_a_capture_survives_a_cut(self):
        options = self.over_ssh()
        self.break_in_mid_capture(self.cable.cut, *options)

    def test_a_capture_survives_a_cut_under_the_system_client(self):
        options = self.over_ssh("rsa")
        self.break_in_mid_capture(self.cable.cut, *options)

    def test_a_stall_times_out_and_keeps_what_arrived(self):
        options = self.over_ssh()
        self.break_in_mid_capture(self.cable.stall, *options, "--timeout", 4)

    def test_a_recording_continues_after_an_outage(self):
        recorder = self.start_recording(*self.over_tcp(*self.loop), "--reconnect", 600)
        self.wait_for_frames(1)
        self.cable.unplug()
        self.assertIn("reconnecting", next(line for line in recorder.stderr if "link" in line))
        self.cable.plug()
        self.wait_for_frames(2)
        recorder.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(recorder).returncode, 0)
        self.assertEqual([run["ending"] for run in self.info()["runs"]], ["cut", "detached"])
        self.assertIsNone(self.program.poll())

    def test_a_link_that_stays_down_keeps_the_session_and_the_program(self):
        recorder = self.start_recording(*self.over_ssh(), "--reconnect", 1, "--", *self.loop)
        pid = self.ready_pid(recorder)
        self.addCleanup(os.kill, pid, signal.SIGKILL)
        self.wait_for_frames(1)
        self.cable.unplug()
        result = self.finish(recorder)
        self.assert_error(result, "not restored")
        self.assertIn("may still be running", result.stderr)
        self.assertGreater(self.info()["frames"], 0)
        self.assertTrue(is_alive(pid))

    def wait_until_free(self):
        wait_for(lambda: (self.describe(self.program) or {}).get("busy") is False)

    def test_a_paused_program_resumes_when_its_host_falls_silent(self):
        address = self.over_tcp(*self.loop)[1]
        host = self.enterContext(subprocess.Popen(
            [PAUSING_HOST, address, str(self.program.pid), self.session]))
        self.addCleanup(host.kill)
        wait_for(lambda: self.stored("SELECT count(*) FROM report WHERE topic = 'time' AND "
                                     "json_extract(fields, '$.suspend')"))
        self.cable.stall()
        host.kill()
        self.flag.unlink()
        self.assertEqual(self.program.wait(timeout=120), 0)

    def test_experiments_and_edits_are_marked_and_end_with_their_host(self):
        self.program, _ = self.run_on_target(*self.loop)
        options = [*self.over_ssh(), "--pid", self.program.pid]
        normal = self.folder / "normal.drawscope"
        look = ["record", "-o", normal, "--force", *options, "--frame", 2, "--frames", 2]
        support.cli(*look)
        before = targets.pixels(normal)

        host = self.start_recording(*options, "--experiment", "scissor-1x1", "--edit-frame", 2,
                                    "--hide-draw", 2)
        wait_for(lambda: self.stored("SELECT count(*) = 2 FROM capture WHERE complete"))
        host.kill()
        host.wait()
        info = self.info()
        for conditions in info["captures"][1], info["runs"][0]["conditions"][0]:
            self.assertEqual([item["name"] for item in conditions["experiments"]], ["scissor-1x1"])
        self.assertEqual([(each["capture"], len(each["edits"]))
                          for each in query("edits", self.session)["captures"]],
                         [(1, 0), (2, 1)])
        self.assertNotEqual(targets.pixels(self.session), before)

        self.wait_until_free()
        support.cli(*look)
        self.assertEqual(targets.pixels(normal), before)


if __name__ == "__main__":
    targets.main()
