"""fixed_inputs.py session|stream FOLDER: writes the inputs of a short run, the same every time.

These two targets have threads, whose coverage varies, so libFuzzer's own choices would too.
"""

import pathlib
import random
import sys

INPUTS = 600
HEAD_SIZE, CHANGE_SIZE = 8, 16  # of an Input in fuzz-session.c
SEEDS = sorted((pathlib.Path(__file__).parent / "seeds/stream").iterdir())


def make_session(choice):
    return choice.randbytes(HEAD_SIZE + CHANGE_SIZE * choice.randint(1, 7))


def make_stream(choice):
    data = bytearray(choice.choice(SEEDS).read_bytes())
    for _ in range(choice.randint(1, 4)):
        data[choice.randrange(len(data))] = choice.choice([0, 0x7f, 0xff, choice.randrange(256)])
    return data


if __name__ == "__main__":
    make = {"session": make_session, "stream": make_stream}[sys.argv[1]]
    for seed in range(INPUTS):
        pathlib.Path(sys.argv[2], str(seed)).write_bytes(make(random.Random(seed)))
