"""Kills the workbench, the recorder or the program at seeded moments, and looks at what is left.

After each kill the session must pass `check`, and hold every capture and note that was finished.
The counters lost are the time from the first present that has no sample to the kill, by the
program's own clock. It exits 1 if anything is missing, or if that time is over a second.
"""

import argparse
import contextlib
import os
import pathlib
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time

import support
from support import cli, query, ui
from support.desktop import Desktop, wait_for

KINDS = [("recorder", "recording"), ("recorder", "capturing"), ("recorder", "noting"),
         ("program", "recording"), ("program", "capturing"),
         ("workbench", "recording"), ("workbench", "capturing"), ("workbench", "noting"),
         ("workbench", "saving")]
MOST_SECONDS_LOST = 1


def parse_arguments():
    parser = argparse.ArgumentParser(prog="dev bench kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=6 * len(KINDS), help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=0,
                        help="of the first kill; each further one takes the next")
    parser.add_argument("--victim", choices=sorted({victim for victim, _ in KINDS}),
                        help="skip the seeds that kill another")
    parser.add_argument("--rest", type=int, default=15, metavar="MS",
                        help="of the program, between frames (default: %(default)s)")
    return parser.parse_args()


def require(condition, fault):
    if not condition:
        raise AssertionError(fault)


class Trial(contextlib.ExitStack):
    """One recording and its kill. `captures` and `notes` are those known to be finished."""

    def __init__(self, seed, rest):
        super().__init__()
        self.chance = random.Random(seed)
        self.folder = pathlib.Path(self.enter_context(
            tempfile.TemporaryDirectory(prefix="drawscope-bench-")))
        self.report = self.folder / "report"
        self.report.touch()
        self.env = {"TEST_REPORT": str(self.report),
                    "DRAWSCOPE_RUNTIME_DIR": str(self.folder / "run")}
        self.program = [support.PROGRAMS / "gl-cases", "timed_presents", "--argument", rest]
        self.session = self.folder / "a.drawscope"
        self.captures, self.notes = set(), set()

    def reported(self, key):
        lines = self.report.read_text().split("\n")[:-1]
        return [line.split()[1] for line in lines if line.startswith(key + " ")]

    def wait_for_program(self):
        self.pid = int(wait_for(lambda: self.reported("ready"), "the program")[0])
        self.handle = os.pidfd_open(self.pid)
        self.callback(os.close, self.handle)
        self.callback(self.end_program)
        wait_for(lambda: self.reported("presented"), "a frame")

    def end_program(self):
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self.handle, signal.SIGKILL)

    def pause(self, most_seconds):
        time.sleep(self.chance.uniform(0, most_seconds))

    def kill(self, pid):
        self.moment = time.monotonic()
        os.kill(pid, signal.SIGKILL)

    def start(self, *arguments):
        process = self.enter_context(subprocess.Popen(
            [support.CLI, *map(str, arguments)], env={**os.environ, **self.env},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        self.callback(process.kill)
        return process

    def list_complete(self):
        return {capture["capture"] for capture in query("info", self.session)["captures"]
                if capture["complete"]}

    def kill_under_cli(self, victim, activity):
        recorder = self.start("record", "-o", self.session, "--frame", 1, "--burst",
                              10000 if activity == "capturing" else 1, "--", *self.program)
        self.wait_for_program()
        self.pause(3)
        self.captures = self.list_complete()
        if activity == "noting":
            cli("note", "add", self.session, "--text", "finished")
            self.notes.add("finished")
            writer = self.start("note", "add", self.session, "--text", "under way")
        self.pause(0.5)
        self.kill(self.pid if victim == "program" else recorder.pid)
        if activity == "noting":
            writer.kill()
            if writer.wait() == 0:
                self.notes.add("under way")
        recorder.wait()

    def open_workbench(self, desktop, *arguments):
        workbench = ui.Workbench(desktop, self.folder, *arguments, env=self.env)
        self.callback(workbench.process.wait)
        self.callback(workbench.process.kill)
        return workbench

    def drafts(self):
        return list(self.folder.glob(".drawscope-*"))

    def begin_saving(self, workbench, path):
        workbench.activate("save-as")
        workbench.window("Save Session")
        workbench.desktop.press("ctrl+a")
        workbench.desktop.type(str(path))
        workbench.wait(lambda: any(node.text == str(path) for node in workbench.windows()[-1].walk()
                                   if node.role == "text box"), "the name")
        with subprocess.Popen(["xdotool", "key", "Return"], env=workbench.env):
            deadline = time.monotonic() + 60
            while not self.drafts() and not path.exists():
                require(time.monotonic() < deadline, "the save never began")
                time.sleep(0.0005)
            self.pause(0.01)
            self.kill(workbench.process.pid)

    def kill_workbench(self, desktop, activity):
        workbench = self.open_workbench(desktop, *self.program)
        self.wait_for_program()
        self.session, = self.folder.glob("data/drawscope/recordings/*/*.drawscope")
        saved = self.folder / "saved.drawscope"
        workbench.activate("capture")
        self.captures.add(workbench.wait_capture())
        if activity in ("noting", "saving"):
            workbench.show_panel("notes")
            workbench.write_note("finished")
            workbench.find("finished", "label", workbench.panel("Notes"))
            self.notes.add("finished")
        self.pause(1.5)

        if activity == "saving":
            self.begin_saving(workbench, saved)
        else:
            if activity == "capturing":
                workbench.activate("capture")
            elif activity == "noting":
                workbench.write_note("under way")
            self.pause(0.1 if activity == "capturing" else 0.005)
            self.kill(workbench.process.pid)
        workbench.process.wait()
        self.end_program()
        if saved.exists():
            self.verify(saved)

        workbench = self.open_workbench(desktop)
        desktop.click(workbench.find("Recovered recording, not saved", "label").point())
        workbench.wait_capture()
        if self.drafts():
            workbench.activate("save-as")
            workbench.choose_file("Save Session", self.folder / "again.drawscope")
            workbench.wait_title("again.drawscope – Drawscope")
            self.verify(self.folder / "again.drawscope")
            require(not self.drafts(), "the killed save's draft outlasted the next save")

    def verify(self, session):
        warning = cli("check", session).stderr
        require(not warning, warning)
        captures = query("info", session)["captures"]
        require(self.captures <= {each["capture"] for each in captures if each["complete"]},
                "a finished capture is missing")
        require(all(each["complete"] or each["reason"] for each in captures),
                "an incomplete capture has no reason")
        require(self.notes <= {note["text"] for note in query("note", "list", session)},
                "a finished note is missing")

    def measure_loss(self):
        """The frames that were presented before the kill and have no sample, and their seconds."""
        stored = query("info", self.session)["frames"]
        if stored:
            draws, = (counter["values"] for counter in query("counters", self.session)["counters"]
                      if counter["id"] == "draw_calls")
            require(len(draws) == stored and None not in draws, "the counters have a gap")
        lost = [moment for moment in map(float, self.reported("presented")[stored:])
                if moment < self.moment]
        return len(lost), self.moment - lost[0] if lost else 0


def run_trial(desktop, seed, rest):
    victim, activity = KINDS[seed % len(KINDS)]
    with Trial(seed, rest) as trial:
        if victim == "workbench":
            trial.kill_workbench(desktop, activity)
        else:
            trial.kill_under_cli(victim, activity)
        trial.verify(trial.session)
        return trial.measure_loss()


def main():
    options = parse_arguments()
    losses, faults = {}, 0
    with Desktop((1366, 768)) as desktop:
        for seed in range(options.seed, options.seed + options.kills):
            victim, activity = KINDS[seed % len(KINDS)]
            if options.victim not in (None, victim):
                continue
            print(f"seed {seed:3}: {victim}, {activity}: ", end="", flush=True)
            try:
                frames, seconds = run_trial(desktop, seed, options.rest)
            except AssertionError as fault:
                print(f"FAILED: {fault}")
                faults += 1
                continue
            print(f"lost {frames} frames, {seconds:.2f} s")
            losses.setdefault(victim, []).append(seconds)
            faults += seconds > MOST_SECONDS_LOST
    for victim, seconds in losses.items():
        print(f"{victim}: {len(seconds)} kills; counters lost: median "
              f"{statistics.median(seconds):.2f} s, most {max(seconds):.2f} s")
    print(f"{faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
