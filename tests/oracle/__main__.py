"""The command line of `./dev oracle`."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from oracle import OracleError
from oracle.apitrace import Trace
from oracle.compare import Report, capture, compare

SHOWN_MISMATCHES = 20


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def count_or_all(text: str) -> int | None:
    return None if text == "all" else positive(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev oracle", usage="%(prog)s [OPTION…] (-- PROGRAM [ARGUMENT…] | FILE.trace)",
        description="Records a program with apitrace, captures the replay with Drawscope, and "
                    "checks that both see the same draws, pixels and uniforms. Exits 1 if not.")
    parser.add_argument("--frame", type=positive, default=1, metavar="N",
                        help="the frame to check (default: 1)")
    parser.add_argument("--images", type=count_or_all, metavar="N|all",
                        help="how many draws have their pixels checked (default: all)")
    parser.add_argument("--states", type=count_or_all, default=16, metavar="N|all",
                        help="how many draws have their uniforms checked, at one replay each "
                             "(default: 16, spread evenly)")
    parser.add_argument("--api", choices=["egl", "gl"],
                        help="whether the program uses EGL or GLX (default: try both)")
    parser.add_argument("--seconds", type=positive, default=10, metavar="S",
                        help="end the program after this long (default: 10)")
    parser.add_argument("--session", type=Path, metavar="FILE",
                        help="check this session's last capture, and make none")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="leave the trace, the session and the images in this new folder")
    parser.add_argument("program", nargs="+", help=argparse.SUPPRESS)
    return parser.parse_args()


def check(options: argparse.Namespace, folder: Path) -> Report:
    if len(options.program) == 1 and options.program[0].endswith(".trace"):
        trace = Trace(Path(options.program[0]).resolve(strict=True))
    elif shutil.which(options.program[0]):
        trace = Trace.record(options.program, folder / "program.trace",
                             [options.api] if options.api else ["egl", "gl"], options.seconds)
    else:
        raise OracleError(f"there is no program {options.program[0]}")
    if options.frame > len(trace.frames):
        raise OracleError(f"the trace ends after frame {len(trace.frames)}")
    session = options.session or folder / "replay.drawscope"
    if not options.session:
        capture(trace, options.frame, session)
    return compare(trace, options.frame, session, folder, options.images, options.states)


def main() -> int:
    options = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="drawscope-oracle-") as scratch:
            if options.keep:
                options.keep.mkdir(parents=True)
            report = check(options, (options.keep or Path(scratch)).resolve())
    except (OracleError, OSError, AssertionError) as error:
        print(f"oracle: {error}", file=sys.stderr)
        return 2
    for what, count in report.tally.items():
        print(f"{count:7} {what}")
    print(f"{len(report.mismatches):7} mismatches")
    for mismatch in report.mismatches[:SHOWN_MISMATCHES]:
        print(mismatch)
    return 1 if report.mismatches else 0


if __name__ == "__main__":
    sys.exit(main())
