"""Write a made-up history of Claude Code sessions into a scratch home.

A session has 25 exchanges, put together from the written training lines, and about 1 MB of tool output.
"""

import argparse
import inspect
import random
import time
from pathlib import Path

from tests.transcripts import write

EXAMPLES = Path(__file__).parent.parent / "training/examples"
EXCHANGES = 25
LASTING = 0.08  # The share of the owner's turns that hold something to keep, as in real sessions.
PROJECTS = 12
YEAR = 365 * 24 * 3600


def lines_of(pattern):
    texts = (path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob(pattern)))
    return [line for text in texts for line in text.splitlines() if line and not line.startswith("#")]


def write_history(home, sessions, seed):
    dice, code = random.Random(seed), inspect.getsource(argparse)
    passing, lasting = lines_of("nothing.*"), lines_of("*.p*.txt")

    def exchange():
        said = dice.sample(passing, dice.choice((1, 1, 2))) + dice.sample(lasting, dice.random() < LASTING)
        yield ". ".join(said) + dice.choice((".", "", "?"))
        for _ in range(dice.randrange(4)):
            start = dice.randrange(len(code) // 2)
            yield "ran", f"sed -n {start},+400p module{dice.randrange(90)}.py"
            yield "output", code[start : start + dice.randrange(45_000)]
        yield "assistant", ". ".join(dice.sample(passing, dice.randrange(2, 9))) + "."

    for number in range(sessions):
        turns = [turn for _ in range(EXCHANGES) for turn in exchange()]
        started = time.time() - YEAR * (number / sessions + 0.01)
        write("claude-code", home, turns, started, folder=f"/home/user/project{number % PROJECTS}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--sessions", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    write_history(**vars(parser.parse_args()))
