"""The command line of `./dev piglit`."""

import argparse
import collections
import dataclasses
import hashlib
import json
import os
import re
import shlex
import sys
from collections.abc import Iterator

from piglit import catalogue, trial
from piglit.catalogue import Test
from piglit.trial import Outcome
from support import AGENT, BUILD, CLI

FOLDER = BUILD / "piglit"


class Results:
    """What is known of each test. A captured result counts only for the build that gave it."""

    def __init__(self) -> None:
        self.path = FOLDER / "results.json"
        saved = json.loads(self.path.read_text()) if self.path.exists() else {}
        self.alone: dict[str, str] = saved.get("alone", {})
        self.builds: dict[str, str] = saved.get("builds", {})
        self.captured = {name: Outcome(**fields)
                         for name, fields in saved.get("captured", {}).items()}
        self.build = hashlib.sha256(AGENT.read_bytes() + CLI.read_bytes()).hexdigest()[:12]

    def save(self) -> None:
        captured = {name: dataclasses.asdict(outcome) for name, outcome in self.captured.items()}
        draft = self.path.with_suffix(".new")
        draft.write_text(json.dumps({"alone": self.alone, "builds": self.builds,
                                     "captured": captured}, indent=1))
        draft.replace(self.path)

    def passes_alone(self, test: Test) -> bool:
        if test.name not in self.alone:
            self.alone[test.name] = trial.run_alone(test)
            self.save()
        return self.alone[test.name] == "pass"

    def capture(self, test: Test) -> Outcome:
        """Keeps the session of a test that fails, with the command that made it."""
        session = FOLDER / (re.sub(r"[^\w.-]+", "_", test.name)[:200] + ".drawscope")
        outcome = self.captured[test.name] = trial.run_captured(test, session)
        self.builds[test.name] = self.build
        self.save()
        recipe = session.with_suffix(".sh")
        if not outcome.failed:
            session.unlink(missing_ok=True)
            recipe.unlink(missing_ok=True)
        else:
            folder = shlex.quote(str(catalogue.ROOT))
            recipe.write_text(f"cd {folder} && PIGLIT_SOURCE_DIR={folder} "
                              f"{shlex.join(trial.record_command(test, session))}\n")
        return outcome


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev piglit",
        description="Runs a sample of piglit's tests alone and then under capture. Each that "
                    "passes alone must still pass, and leave a sound session that holds its draws. "
                    f"Results, and the sessions of failures, are kept in {FOLDER}.")
    parser.add_argument("pattern", nargs="?", default="",
                        help="take only the tests whose names match this regular expression")
    parser.add_argument("--count", type=int, default=750, metavar="N",
                        help="how many tests that pass alone to take (default: 750)")
    parser.add_argument("--failed", action="store_true",
                        help="run only those that failed under capture last time")
    parser.add_argument("--alone", action="store_true", help="only find the tests that pass alone")
    parser.add_argument("--nice", type=int, default=19, metavar="N",
                        help="the niceness to run at (default: 19)")
    return parser.parse_args()


def choose(arguments: argparse.Namespace, results: Results) -> Iterator[Test]:
    taken = 0
    for test in catalogue.ordered():
        if taken >= arguments.count:
            return
        if not re.search(arguments.pattern, test.name):
            continue
        if arguments.failed and not results.captured.get(test.name, Outcome("pass")).failed:
            continue
        if results.passes_alone(test):
            taken += 1
            yield test


def summarize(tests: list[Test], results: Results) -> bool:
    by_kind = collections.defaultdict(list)
    for test in tests:
        by_kind[results.captured[test.name].kind].append(test)
    passed, eventless = by_kind.pop("pass", []), by_kind.pop(trial.NO_EVENTS, [])
    for kind, failures in sorted(by_kind.items()):
        print(f"\n{kind}: {len(failures)}")
        for test in failures:
            print(f"  {test.name}: {results.captured[test.name].detail[:200]}")
    draws = [results.captured[test.name].draws for test in passed]
    print(f"\n{len(tests):5} tests pass alone\n"
          f"{len(passed):5} pass under capture and leave a sound session "
          f"({sum(test.is_gles for test in passed)} on GLES); "
          f"{sum(map(bool, draws))} of them draw, {sum(draws)} times in all\n"
          f"{len(eventless):5} pass under capture, but have no event to capture\n"
          f"{sum(map(len, by_kind.values())):5} fail")
    return not by_kind


def main() -> int:
    arguments = parse_arguments()
    if not catalogue.ROOT.is_dir():
        print(f"piglit is not in {catalogue.ROOT}; set PIGLIT_DIR", file=sys.stderr)
        return 2
    os.nice(arguments.nice)
    FOLDER.mkdir(exist_ok=True)
    results, tests = Results(), []
    for test in choose(arguments, results):
        tests.append(test)
        if not arguments.alone and (arguments.failed
                                    or results.builds.get(test.name) != results.build):
            print(f"{len(tests):4} {results.capture(test).kind}: {test.name}", flush=True)
    if not tests and not arguments.failed:
        print("No test that matches passes alone", file=sys.stderr)
        return 2
    if arguments.alone:
        print(f"{len(tests)} tests pass alone")
        return 0
    return 0 if summarize(tests, results) else 1


if __name__ == "__main__":
    sys.exit(main())
