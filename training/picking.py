"""What the picker learns from: the real sessions' turns, and turns put together from the written lines."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from openmem.inference import picker
from openmem.inference.encoder import Tokenizer
from openmem.inference.picker import GRADES, KINDS, REACHES, Prompt
from training.fitting import Sample, fit
from training.network import Base, Network
from training.sessions import Session
from training.written import STOPS, Line, read_lines, read_replies, retype, sometimes

EPOCHS = 3
WIDTH = 160
CLASSES = (*GRADES, *KINDS, *REACHES)
LABELLED_CHARS = 700  # The labelling model saw this much of each end of a turn.
SHORT_CHARS = 300
CODING = {"project", "work", "coding", "orders", "pasted", "specs", "tasks"}
SCARCE = {"work", "decision", "lesson"}  # Written lines of these kinds and reaches are in every epoch.

# What counts for how much, against a real sentence with nothing to keep.
ITEM_WEIGHT = 2
UNSEEN_WEIGHT = 0.2
WRITTEN_WEIGHT = 0.5
SIDE_WEIGHT = 0.5  # Of kind and reach.

# The share of each source in one epoch.
WRITTEN_SHARE = 0.45
MEMORY_SHARE = 0.25
LONG_AND_EMPTY_SHARE = 0.4
CONTEXT_SHARE = 0.55  # The prompt hook does not see the turn before.


class Sentence(NamedTuple):
    text: str
    target: np.ndarray


class Example(NamedTuple):
    prompt: Prompt
    targets: np.ndarray


def train(base: Base, sessions: Sequence[Session], epochs: int, chance: random.Random) -> Network:
    tokenizer, network = base.tokenizer(), Network(base, picker.OUTPUTS)
    samples: list[Sample] = []
    for _ in range(epochs):
        epoch = [sample for example in _epoch(sessions, chance) for sample in _samples(tokenizer, example, chance)]
        samples += chance.sample(epoch, len(epoch))
    fit(network, samples, WIDTH)
    return network


def _epoch(sessions: Sequence[Session], chance: random.Random) -> Iterator[Example]:
    short = []
    for session in sessions:
        for at, prompt in session.prompts():
            example = _real(session, at, prompt)
            if len(prompt.text) < SHORT_CHARS:
                texts = (prompt.text[start:end] for start, end in prompt.spans)
                short.append(list(map(Sentence, texts, example.targets)))
            is_long_and_empty = len(prompt.text) > 2 * LABELLED_CHARS and not example.targets[:, 1:].any()
            if not is_long_and_empty or chance.random() < LONG_AND_EMPTY_SHARE:
                yield example

    def amid_real(sentences: list[Sentence], share: float) -> list[Sentence]:
        host = chance.choice(short) if chance.random() < share else []
        at = chance.randint(0, len(host))
        return [*host[:at], *sentences, *host[at:]]

    coding_replies = [turn.text for session in sessions for turn in session.turns if turn.role == "assistant"]
    chat_replies = read_replies()
    lines = [line for line in read_lines() if SCARCE & {line.category, line.topic} or chance.random() < WRITTEN_SHARE]
    for turn in _written_turns([line for line in lines if line.topic in CODING], chance):
        yield _compose(amid_real(turn, 0.3), chance.choice(coding_replies))
    for turn in _written_turns([line for line in lines if line.topic not in CODING], chance):
        yield _compose(turn, chance.choice(chat_replies if chance.random() < 0.85 else coding_replies))
    for item in (item for session in sessions for item in session.items if chance.random() < MEMORY_SHARE):
        memory = Sentence(retype(item.text, chance.random()), _kept(item.sure, item.kind, item.reach))
        yield _compose(amid_real([memory], 0.5), chance.choice(coding_replies))


def _real(session: Session, at: int, prompt: Prompt) -> Example:
    spans = [span for span in prompt.spans if picker.is_read(prompt, span)]
    targets = np.zeros((len(spans), len(CLASSES)), np.float32)
    for target, (start, end) in zip(targets, spans, strict=True):
        if items := [item for item in session.items if item.turn == at and item.covers(start, end)]:
            item = max(items, key=lambda item: item.sure)
            target += ITEM_WEIGHT * _kept(item.sure, item.kind, item.reach)
        elif not any(item.is_stated_by(prompt.text[start:end]) for item in session.items):  # A repeat has no label.
            was_seen = start < LABELLED_CHARS or end > len(prompt.text) - LABELLED_CHARS
            target += _weights(nothing=1 if was_seen else UNSEEN_WEIGHT)
    return Example(prompt._replace(spans=spans), targets)


def _written_turns(lines: list[Line], chance: random.Random) -> Iterator[list[Sentence]]:
    chance.shuffle(lines)
    while lines:
        count, style = chance.choice((1, 1, 1, 2, 2, 3)), chance.random()
        yield [Sentence(retype(line.text, style), WRITTEN_WEIGHT * _written_target(line)) for line in lines[-count:]]
        del lines[-count:]


def _written_target(line: Line) -> np.ndarray:
    if line.category == "nothing":
        return _weights(nothing=1)
    # In real sessions, many a sentence that looks like a project's rule or fact is about one task.
    sure = 0.6 if line.topic == "project" else 0.9
    return _kept(sure, "fact" if line.category == "event" else line.category, line.topic)


def _kept(sure: float, kind: str, reach: str) -> np.ndarray:
    return _weights(sure=sure, acceptable=1 - sure, **{kind: SIDE_WEIGHT, reach: SIDE_WEIGHT})


def _weights(**classes: float) -> np.ndarray:
    return np.array([classes.get(name, 0) for name in CLASSES], np.float32)


def _compose(sentences: Sequence[Sentence], before: str) -> Example:
    text, spans = "", []
    for sentence, _ in sentences:
        spans.append((len(text), len(text) + len(sentence)))
        text += sentence + (" " if sentence[-1] in STOPS else "\n")
    return Example(Prompt(text, spans, before), np.array([target for _, target in sentences]))


def _samples(tokenizer: Tokenizer, example: Example, chance: random.Random) -> Iterator[Sample]:
    prompt, targets = example
    for passage in picker.passages(tokenizer, prompt._replace(before=sometimes(chance, CONTEXT_SHARE, prompt.before))):
        yield Sample(passage, targets[: len(passage.spans)])
        targets = targets[len(passage.spans) :]
