"""What the judge learns from: the written pairs, roughened to look real, and real pairs that are merely near."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch

from openmem.inference import judge
from openmem.inference.judge import Pair
from training.fitting import Sample, fit
from training.near_pairs import fingerprint, near_cases, read_reviewed
from training.network import Base, Network
from training.sessions import Session
from training.written import CHANGES, Case, read_lines, read_replies, retype, sometimes

EPOCHS = 4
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
UNRELATED_SHARE = 0.4  # Of the changes, which are also set against another memory.
RESTATED_SHARE = 0.2
CHANGED_FROM_SHARE = 0.15
FILLER_SHARE = 0.25
CONTEXT_SHARE = 0.2


def train(
    base: Base, sessions: Sequence[Session], blocks: Sequence[Sequence[Case]], epochs: int, chance: random.Random
) -> Network:
    near, reviewed = near_cases(sessions), read_reviewed()
    hard = [case for case in near if fingerprint(case.pair) in reviewed]
    fillers = [line.text for line in read_lines() if line.category == "nothing"]
    fillers += sorted({pair.later for pair, _ in near if len(pair.later) < FILLER_CHARS})
    replies = read_replies() * 10 + sorted({pair.before for pair, _ in near})
    tokenizer, network = base.tokenizer(), _untrained(base)
    samples: list[Sample] = []
    for _ in range(epochs):
        cases = [_roughen(case, fillers, replies, chance) for case in _written(blocks, chance)]
        real = hard + _some(near, NEAR_SHARE, chance) + _some(list(_quotes(sessions)), QUOTE_SHARE, chance)
        for pair, verdict in real:
            cases.append(Case(pair._replace(before=sometimes(chance, CONTEXT_SHARE, pair.before)), verdict))
        chance.shuffle(cases)
        samples += [Sample(judge.passage(tokenizer, pair), np.array([TARGETS[verdict]])) for pair, verdict in cases]
    fit(network, samples, WIDTH)
    return network


def _untrained(base: Base) -> Network:
    """Start from the base model's own verdicts."""
    network = Network(base, judge.OUTPUTS)
    same, both, against = (base.inferences[name] for name in ("entailment", "neutral", "contradiction"))
    rows = torch.stack([(same + both) / 2, against, against, both, same]) / 2
    network.classifier.load_state_dict({"weight": rows, "bias": torch.zeros(len(rows))})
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
    for (memory, restated, before), verdict in block:
        if verdict == "same" and not before:
            yield Case(Pair(restated, memory), "same")
            yield from (Case(pair._replace(memory=restated), other) for pair, other in block if pair.later != restated)


def _changed_from(block: Sequence[Case], chance: random.Random) -> Iterator[Case]:
    """A change that does not stand alone is stored with the memory that it replaced."""
    if changes := [pair for pair, verdict in block if verdict == "replaces" and not pair.before]:
        old, new, _ = chance.choice(changes)
        memory = f"{new} (changed from: “{old}”)"
        yield Case(Pair(memory, old), "replaces")
        yield Case(Pair(memory, new), "same")
        yield from [Case(pair._replace(memory=memory), "stands") for pair, verdict in block if verdict == "both"][:1]


def _roughen(case: Case, fillers: Sequence[str], replies: Sequence[str], chance: random.Random) -> Case:
    """Put written words among unrelated ones, as real ones are."""
    (memory, later, before), verdict = case
    parts = [later]
    while chance.random() < FILLER_SHARE:
        parts.insert(chance.choice((0, len(parts))), chance.choice(fillers))
    style = chance.random()
    later = chance.choice((" ", ", ", "\n")).join(retype(part, style) for part in parts)
    before = before or sometimes(chance, CONTEXT_SHARE, chance.choice(replies))
    pair = Pair(retype(memory, chance.random()), later, before)
    return Case(pair, "stands" if verdict == "same" and len(parts) > 1 else verdict)


def _some(cases: Sequence[Case], share: float, chance: random.Random) -> list[Case]:
    return [case for case in cases if chance.random() < share]
