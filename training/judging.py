"""What the judge learns from: the written pairs, roughened to look real, and real pairs that are merely near."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from openmem.inference import judge
from openmem.inference.judge import Pair
from training.contrasts import contrasts
from training.fitting import Sample, fit
from training.near_pairs import near_cases, read_reviewed
from training.network import Base, Network
from training.sessions import Session
from training.written import CHANGES, Case, fingerprint, read_lines, retype

EPOCHS = 4
RATE = 3e-4
WIDTH = 112
TARGETS = {
    "same": (1, 0, 0, 0, 1),
    "both": (1, 0, 0, 1, 0),
    "stands": (1, 0, 0, 0, 0),  # Whether the words repeat the memory is not known.
    "replaces": (0, 1, 0, 0, 0),
    "ends": (0, 0, 1, 0, 0),
}
FILLER_CHARS = 120

# The share of each source, or of the pairs that are varied in each way, in one epoch.
NEAR_SHARE = 0.15
QUOTE_SHARE = 0.4
UNRELATED_SHARE = 0.2  # Of the changes, which are also set against another memory.
RESTATED_SHARE = 0.2
CHANGED_FROM_SHARE = 0.15
FILLER_SHARE = 0.25

# A short last round adds pairs that differ only in their subject. Without it the judge leans on the words of change.
CONTRASTS = 8_000
REPLAYED_SHARE = 0.5  # Of an epoch.
LAST_RATE = 1.2e-4


def train(
    base: Base, sessions: Sequence[Session], blocks: Sequence[Sequence[Case]], epochs: int, chance: random.Random
) -> Network:
    near, reviewed = near_cases(sessions), read_reviewed()
    hard = [case for case in near if fingerprint(*case.pair) in reviewed]
    fillers = [line.text for line in read_lines() if line.category == "nothing"]
    fillers += sorted({pair.later for pair, _ in near if len(pair.later) < FILLER_CHARS})
    tokenizer, network = base.tokenizer(), _untrained(base)

    def epoch() -> list[Case]:
        cases = [_roughen(case, fillers, chance) for case in _written(blocks, chance)]
        return cases + hard + _some(near, NEAR_SHARE, chance) + _some(list(_quotes(sessions)), QUOTE_SHARE, chance)

    def samples(cases: list[Case]) -> list[Sample]:
        chance.shuffle(cases)
        return [Sample(judge.passage(tokenizer, pair), np.array([TARGETS[verdict]])) for pair, verdict in cases]

    fit(network, [sample for _ in range(epochs) for sample in samples(epoch())], WIDTH, RATE)
    last = [_roughen(case, fillers, chance) for case in contrasts(CONTRASTS, chance)]
    fit(network, samples(last + _some(epoch(), REPLAYED_SHARE, chance)), WIDTH, LAST_RATE)
    return network


def _untrained(base: Base) -> Network:
    """Start from the base model's own verdicts."""
    network = Network(base, judge.OUTPUTS)
    same, both, against = (base.inferences[name] for name in ("entailment", "neutral", "contradiction"))
    rows = torch.stack([(same + both) / 2, against, against, both, same]) / 2
    network.heads[-1].classifier.load_state_dict({"weight": rows, "bias": torch.zeros(len(rows))})
    return network


def _quotes(sessions: Sequence[Session]) -> Iterator[Case]:
    for session in sessions:
        for item in session.items:
            if session.said("user", item.turn) and item.is_stated_by(session.quote(item)):
                yield Case(Pair(item.text, session.quote(item)), "same")


def _written(blocks: Sequence[Sequence[Case]], chance: random.Random) -> Iterator[Case]:
    cases = [case for block in blocks for case in block]
    yield from cases
    for pair, _ in _some([case for case in cases if case.verdict in CHANGES], UNRELATED_SHARE, chance):
        if (memory := chance.choice(cases).pair.memory) != pair.memory:
            yield Case(pair._replace(memory=memory), "both")
    for block in blocks:
        yield from _some(list(_restated(block)), RESTATED_SHARE, chance)
        if chance.random() < CHANGED_FROM_SHARE:
            yield from _changed_from(block, chance)


def _restated(block: Sequence[Case]) -> Iterator[Case]:
    """Words that repeat a memory could have been the memory."""
    for (memory, restated), verdict in block:
        if verdict == "same":
            yield Case(Pair(restated, memory), "same")
            yield from (Case(pair._replace(memory=restated), other) for pair, other in block if pair.later != restated)


def _changed_from(block: Sequence[Case], chance: random.Random) -> Iterator[Case]:
    """A change that does not stand alone is stored with the memory that it replaced."""
    if changes := [pair for pair, verdict in block if verdict == "replaces"]:
        old, new = chance.choice(changes)
        memory = f"{new} (changed from: “{old}”)"
        yield Case(Pair(memory, old), "replaces")
        yield Case(Pair(memory, new), "same")
        yield from [Case(pair._replace(memory=memory), "stands") for pair, verdict in block if verdict == "both"][:1]


def _roughen(case: Case, fillers: Sequence[str], chance: random.Random) -> Case:
    """Put written words among unrelated ones, as real ones are."""
    (memory, later), verdict = case
    parts = [later]
    while chance.random() < FILLER_SHARE:
        parts.insert(chance.choice((0, len(parts))), chance.choice(fillers))
    style = chance.random()
    later = chance.choice((" ", ", ", "\n")).join(retype(part, style) for part in parts)
    pair = Pair(retype(memory, chance.random()), later)
    return Case(pair, "stands" if verdict == "same" and len(parts) > 1 else verdict)


def _some(cases: Sequence[Case], share: float, chance: random.Random) -> list[Case]:
    return [case for case in cases if chance.random() < share]
