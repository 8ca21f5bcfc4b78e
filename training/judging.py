"""What the judge learns from: the written pairs, roughened to look real, and real pairs that are merely near."""

import logging
import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from openmem.inference import judge
from openmem.inference.judge import Judge, Judgement, Pair
from openmem.memories.succession import past_of
from training.contrasts import contrasts
from training.fitting import Sample, fit
from training.near_pairs import foreign_cases, near_cases, read_reviewed
from training.network import Base, Network
from training.restoring import read_network
from training.sessions import Session
from training.written import CHANGES, STOPS, Case, fingerprint, read_lines, retype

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
ASIDE_CHARS = 70

# The share of each source, or of the pairs that are varied in each way, in one epoch.
NEAR_SHARE = 0.15
QUOTE_SHARE = 0.4
UNRELATED_SHARE = 0.2  # Of the changes, which are also set against another memory.
RESTATED_SHARE = 0.2
CHANGED_FROM_SHARE = 0.15
FILLER_SHARE = 0.25
ASIDE_SHARE = 0.3

# A short last round adds pairs that differ only in their subject. Without it the judge leans on the words of change.
CONTRASTS = 8_000
REPLAYED_SHARE = 0.5  # Of an epoch.
LAST_RATE = 1.2e-4

# In a revision the exported judge reads freshly varied pairs, at an eighth of the cost of learning from them. It then
# learns from those that it is unsure of, and from a few of the others.
REVISIONS = 3
REVISION_PASSES = 2
REVISION_RATE = 1.5e-4
REVISED_CONTRASTS = 3_000
REVISED_NEAR_SHARE = 0.3
FOREIGN_PAIRS = 6_000
KNOWN = 0.97  # The judge knows a pair if it gives the right verdict this chance.
REVIEWED_SHARE = 0.14  # Of all pairs, in each pass.

log = logging.getLogger(__name__)


class Syllabus:
    """Each call varies the pairs anew."""

    def __init__(self, sessions: Sequence[Session], blocks: Sequence[Sequence[Case]], chance: random.Random) -> None:
        self.chance, self._sessions, self._blocks = chance, sessions, blocks
        self._near, reviewed = near_cases(sessions), read_reviewed()
        self._hard = [case for case in self._near if fingerprint(*case.pair) in reviewed]
        self._fillers = [line.text for line in read_lines() if line.category == "nothing"]
        self._fillers += sorted({pair.later for pair, _ in self._near if len(pair.later) < FILLER_CHARS})
        self._asides = [filler for filler in self._fillers if len(filler) < ASIDE_CHARS]

    def epoch(self, near_share: float = NEAR_SHARE) -> list[Case]:
        quotes = _some(list(_quotes(self._sessions)), QUOTE_SHARE, self.chance)
        written = map(self._roughen, _written(self._blocks, self.chance))
        return [*written, *self._hard, *_some(self._near, near_share, self.chance), *quotes]

    def contrasts(self, count: int) -> list[Case]:
        return list(map(self._roughen, contrasts(count, self.chance)))

    def revision(self) -> list[Case]:
        foreign = foreign_cases(self._sessions, FOREIGN_PAIRS, self.chance)
        return self.epoch(REVISED_NEAR_SHARE) + self.contrasts(REVISED_CONTRASTS) + foreign

    def _roughen(self, case: Case) -> Case:
        """Put written words among unrelated ones, as real ones are. A memory in its owner's words has asides too."""
        (memory, later), verdict, chance = case.pair, case.verdict, self.chance
        parts, clauses = [later], [memory]
        while chance.random() < FILLER_SHARE:
            parts.insert(chance.choice((0, len(parts))), chance.choice(self._fillers))
        if chance.random() < ASIDE_SHARE and not past_of(memory):
            clauses.insert(chance.choice((0, 1)), chance.choice(self._asides))
        style = chance.random()
        later = chance.choice((" ", ", ", "\n")).join(retype(part, style) for part in parts)
        memory = chance.choice((", ", ", ", "; ")).join([*(each.rstrip(STOPS) for each in clauses[:-1]), clauses[-1]])
        pair = Pair(retype(memory, chance.random()), later)
        return Case(pair, "stands" if verdict == "same" and len(parts) > 1 else verdict)


def train(base: Base, syllabus: Syllabus, epochs: int) -> Network:
    network, chance = _untrained(base), syllabus.chance
    fit(network, [sample for _ in range(epochs) for sample in _samples(base, syllabus.epoch(), chance)], WIDTH, RATE)
    last = syllabus.contrasts(CONTRASTS) + _some(syllabus.epoch(), REPLAYED_SHARE, chance)
    fit(network, _samples(base, last, chance), WIDTH, LAST_RATE)
    return network


def revise(base: Base, syllabus: Syllabus, folder: Path, is_last: bool) -> Network:
    """Go on from the judge that is in `folder`. The last revision goes only half way, which errs less."""
    cases, chance = syllabus.revision(), syllabus.chance
    judgements = Judge(folder).compare([case.pair for case in cases])
    unknown = [case for case, found in zip(cases, judgements, strict=True) if _chance_of(case.verdict, found) < KNOWN]
    log.info("The judge is unsure of %d of %d pairs", len(unknown), len(cases))
    passes = (unknown + _some(cases, REVIEWED_SHARE, chance) for _ in range(REVISION_PASSES))
    network = read_network(Network(base, judge.OUTPUTS), folder / "judge.onnx")
    before = deepcopy(network.state_dict())
    fit(network, [sample for chosen in passes for sample in _samples(base, chosen, chance)], WIDTH, REVISION_RATE)
    if is_last:
        network.load_state_dict({name: (before[name] + after) / 2 for name, after in network.state_dict().items()})
    return network


def _chance_of(verdict: str, judgement: Judgement) -> float:
    if verdict in CHANGES:
        return judgement.outdated
    return 1 - judgement.outdated if verdict == "stands" else getattr(judgement, verdict)


def _samples(base: Base, cases: list[Case], chance: random.Random) -> list[Sample]:
    tokenizer, shuffled = base.tokenizer(), chance.sample(cases, len(cases))
    return [Sample(judge.passage(tokenizer, pair), np.array([TARGETS[verdict]])) for pair, verdict in shuffled]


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


def _some(cases: Sequence[Case], share: float, chance: random.Random) -> list[Case]:
    return [case for case in cases if chance.random() < share]
