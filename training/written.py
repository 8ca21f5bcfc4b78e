"""Reads the examples that were written for this project."""

import re
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from openmem.inference.judge import Pair

FOLDER = Path(__file__).parent
VERDICTS = {"S": "same", "R": "replaces", "E": "ends", "B": "both"}
SECTIONS = {"[duplicate]": "same", "[supersedes]": "replaces", "[distinct]": "both"}
CHANGES = ("replaces", "ends")
STOPS = ".!?。！？"
MARK = re.compile(r"\[\[([123]) (\w+) (\w+): (.+?)\]\](?!\])")


class Line(NamedTuple):
    """A sentence from examples/CATEGORY.TOPIC.txt."""

    text: str
    category: str
    topic: str


class Mark(NamedTuple):
    start: int
    end: int
    grade: str
    kind: str
    reach: str


class MarkedTurn(NamedTuple):
    """A turn from turns/, and those of its words that are worth anything."""

    text: str
    marks: list[Mark]


class Case(NamedTuple):
    pair: Pair
    verdict: str


def read_lines() -> list[Line]:
    paths = sorted(FOLDER.glob("examples/*.*.txt"))
    return [Line(text, *path.stem.split(".")) for path in paths for text in lines_of(path)]


def read_turns() -> list[MarkedTurn]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("turns/*.txt")))
    return [_unmarked(turn.strip()) for text in texts for turn in text.split("\n====\n") if turn.strip()]


def _unmarked(turn: str) -> MarkedTurn:
    text, *parts = MARK.split(turn)
    marks = []
    for grade, kind, reach, words, rest in zip(*[iter(parts)] * 5, strict=True):
        marks.append(Mark(len(text), len(text) + len(words), grade, kind, reach))
        text += words + rest
    return MarkedTurn(text, marks)


def read_labels(name: str) -> dict[str, str]:
    """Return the labels of real texts, which are not in this repository, by their fingerprints."""
    rows = (line.split() for line in lines_of(FOLDER / name))
    return {text: label.removesuffix(":") for label, *texts in rows for text in texts}


def fingerprint(*texts: str) -> str:
    return sha256("\n".join(texts).encode()).hexdigest()[:8]


def read_blocks() -> list[list[Case]]:
    """Return the cases of each memory in changes/, and each of the benchmark's development pairs."""
    blocks: list[list[Case]] = []
    for path in sorted(FOLDER.glob("changes/*.txt")):
        for line in lines_of(path):
            mark, text = line.split(": ", 1)
            if mark == "M":
                memory = text
                blocks.append([])
            else:
                blocks[-1].append(Case(Pair(memory, text), VERDICTS[mark]))
    for line in lines_of(FOLDER.parent / "benchmarks/pairs_data/development.txt"):
        if line in SECTIONS:
            verdict = SECTIONS[line]
        else:
            blocks.append([Case(Pair(*line.split(" | ")), verdict)])
    return blocks


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").splitlines() if line and not line.startswith("#")]


def retype(text: str, style: float) -> str:
    """Vary capitals and the full stop by a number from 0 to 1, so that neither gives away a label."""
    if style < 0.4:
        return text[0].upper() + text[1:] + ("" if text[-1] in STOPS else "." if text[-1] < "\u3000" else "。")
    return text.lower().rstrip(".。") if style < 0.6 else text
