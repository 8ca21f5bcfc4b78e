"""What the picker learns from: the real sessions' turns, written turns, and turns put together from written lines."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from openmem.inference import picker
from openmem.inference.picker import GRADES, KINDS, REACHES, Prompt
from openmem.inference.tokenizer import Tokenizer
from openmem.text.sentences import spans
from training.fitting import Sample, fit
from training.network import LAYERS, Base, Network
from training.sessions import Session, overlap
from training.written import STOPS, Line, MarkedTurn, fingerprint, read_labels, read_lines, read_turns, retype

EPOCHS = 3
RATE = 1.2e-4
WIDTH = 144
DEPTHS = (3, LAYERS)  # Most turns plainly hold nothing, and three layers can tell.
CLASSES = (*GRADES, *KINDS, *REACHES)
LABELLED_CHARS = 700  # The model that labelled the items saw this much of each end of a turn.
CODING = {"project", "work", "coding", "orders", "pasted", "specs", "tasks"}
SCARCE = {"work", "decision", "lesson"}  # Written lines of these kinds and reaches are in every epoch.
# How often a real sentence of each grade carries an item.
BY_GRADE = {
    "0": {"nothing": 1},
    "1": {"nothing": 0.6, "acceptable": 0.35, "sure": 0.05},
    "2": {"nothing": 0.2, "acceptable": 0.45, "sure": 0.35},
    "3": {"acceptable": 0.1, "sure": 0.9},
}

# What counts for how much, against a real sentence with nothing to keep.
KEPT_WEIGHT = 2
TURN_WEIGHT = 0.7
LINE_WEIGHT = 0.5
SIDE_WEIGHT = 0.5  # Of kind and reach.

# The share of each source in one epoch.
TURN_SHARE = 0.6
LINE_SHARE = 0.35
LONG_AND_EMPTY_SHARE = 0.4


class Example(NamedTuple):
    prompt: Prompt
    targets: np.ndarray


def train(base: Base, sessions: Sequence[Session], epochs: int, chance: random.Random) -> Network:
    tokenizer, network = base.tokenizer(), Network(base, picker.OUTPUTS, DEPTHS)
    samples: list[Sample] = []
    for _ in range(epochs):
        epoch = [sample for example in _epoch(sessions, chance) for sample in _samples(tokenizer, example)]
        samples += chance.sample(epoch, len(epoch))
    fit(network, samples, WIDTH, RATE)
    return network


def _epoch(sessions: Sequence[Session], chance: random.Random) -> Iterator[Example]:
    grades, seen = read_labels("graded.txt"), set()
    for session in sessions:
        for at, prompt in session.prompts():
            example = _real(session, at, prompt, grades)
            is_long_and_empty = len(prompt.text) > 2 * LABELLED_CHARS and not example.targets[:, 1:].any()
            if prompt.text not in seen and (not is_long_and_empty or chance.random() < LONG_AND_EMPTY_SHARE):
                yield example
            seen.add(prompt.text)
    yield from (_marked(turn) for turn in read_turns() if chance.random() < TURN_SHARE)
    lines = [line for line in read_lines() if SCARCE & {line.category, line.topic} or chance.random() < LINE_SHARE]
    yield from _composed([line for line in lines if line.topic in CODING], chance)
    yield from _composed([line for line in lines if line.topic not in CODING], chance)


def _real(session: Session, at: int, prompt: Prompt, grades: dict[str, str]) -> Example:
    """A sentence's grade and its item are two opinions, which count the same."""
    read = [span for span in prompt.spans if picker.is_read(prompt, span)]
    targets = np.zeros((len(read), len(CLASSES)), np.float32)
    for target, (start, end) in zip(targets, read, strict=True):
        sentence = prompt.text[start:end]
        target += _graded(grades.get(fingerprint(sentence), "0")) / 2
        if items := [item for item in session.items if item.turn == at and item.covers(start, end)]:
            item = max(items, key=lambda item: item.sure)
            target += _weights({"sure" if item.sure else "acceptable": KEPT_WEIGHT / 2}) + _sides(item.kind, item.reach)
        elif start < LABELLED_CHARS or end > len(prompt.text) - LABELLED_CHARS:
            is_repeat = any(item.is_stated_by(sentence) for item in session.items)  # Only its first saying is labelled.
            target += _weights({"nothing": 0 if is_repeat else 1 / 2})
    return Example(prompt._replace(spans=read), targets)


def _marked(turn: MarkedTurn) -> Example:
    sentences = spans(turn.text)
    targets = np.tile(_graded("0"), (len(sentences), 1))
    for mark in turn.marks:
        for at, sentence in enumerate(sentences):
            if overlap(sentence, (mark.start, mark.end)):
                targets[at] = _graded(mark.grade) + _sides(mark.kind, mark.reach)
    return Example(Prompt(turn.text, sentences), TURN_WEIGHT * targets)


def _composed(lines: list[Line], chance: random.Random) -> Iterator[Example]:
    chance.shuffle(lines)
    while lines:
        count, style = chance.choice((1, 1, 1, 2, 2, 3)), chance.random()
        text, sentences = "", []
        for sentence in (retype(line.text, style) for line in lines[-count:]):
            sentences.append((len(text), len(text) + len(sentence)))
            text += sentence + (" " if sentence[-1] in STOPS else "\n")
        yield Example(Prompt(text, sentences), LINE_WEIGHT * np.array([*map(_line_target, lines[-count:])]))
        del lines[-count:]


def _line_target(line: Line) -> np.ndarray:
    if line.category == "nothing":
        return _graded("0")
    # In real sessions, many a sentence that looks like a project's rule or fact is about one task.
    grade = "2" if line.topic == "project" and line.category != "rule" else "3"
    return _graded(grade) / KEPT_WEIGHT + _sides("fact" if line.category == "event" else line.category, line.topic)


def _graded(grade: str) -> np.ndarray:
    return _weights(BY_GRADE[grade]) * (1 if grade == "0" else KEPT_WEIGHT)


def _sides(*classes: str) -> np.ndarray:
    return _weights(dict.fromkeys(classes, SIDE_WEIGHT))


def _weights(classes: dict[str, float]) -> np.ndarray:
    return np.array([classes.get(name, 0) for name in CLASSES], np.float32)


def _samples(tokenizer: Tokenizer, example: Example) -> Iterator[Sample]:
    prompt, targets = example
    for passage in picker.passages(tokenizer, prompt):
        yield Sample(passage, targets[: len(passage.spans)])
        targets = targets[len(passage.spans) :]
