"""Trains the judge, and revises it on the pairs that it is unsure of."""

import logging
import random
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from openmem.inference import judge
from openmem.inference.judge import Judge, Judgement
from training.fitting import Sample, fit
from training.network import Base, Network
from training.restoring import read_network
from training.syllabus import Syllabus, some
from training.written import CHANGES, Case

EPOCHS = 4
RATE = 3e-4
WIDTH = 144
TARGETS = {
    "same": (1, 0, 0, 0, 1),
    "both": (1, 0, 0, 1, 0),
    "stands": (1, 0, 0, 0, 0),  # Whether the words repeat the memory is not known.
    "replaces": (0, 1, 0, 0, 0),
    "ends": (0, 0, 1, 0, 0),
}

# A short last round adds pairs that differ only in their subject. Without it the judge leans on the words of change.
CONTRASTS = 8_000
REPLAYED_SHARE = 0.5  # Of an epoch.
LAST_RATE = 1.2e-4

# In a revision the exported judge reads freshly varied pairs, at an eighth of the cost of learning from them. It then
# learns from those that it is unsure of, and from a few of the others.
REVISIONS = 3
REVISION_PASSES = 2
REVISION_RATE = 1.5e-4
KNOWN = 0.97  # The judge knows a pair if it gives the right verdict this chance.
REVIEWED_SHARE = 0.14  # Of all pairs, in each pass.

log = logging.getLogger(__name__)


def train(base: Base, syllabus: Syllabus, epochs: int) -> Network:
    network, chance = _untrained(base), syllabus.chance
    fit(network, [sample for _ in range(epochs) for sample in _samples(base, syllabus.epoch(), chance)], WIDTH, RATE)
    last = syllabus.contrasts(CONTRASTS) + some(syllabus.epoch(), REPLAYED_SHARE, chance)
    fit(network, _samples(base, last, chance), WIDTH, LAST_RATE)
    return network


def revise(base: Base, syllabus: Syllabus, folder: Path, is_last: bool) -> Network:
    """Go on from the judge that is in `folder`. The last revision goes only half way, which errs less."""
    cases, chance = syllabus.revision(), syllabus.chance
    judgements = Judge(folder).compare([case.pair for case in cases])
    unknown = [case for case, found in zip(cases, judgements, strict=True) if _chance_of(case.verdict, found) < KNOWN]
    log.info("The judge is unsure of %d of %d pairs", len(unknown), len(cases))
    passes = (unknown + some(cases, REVIEWED_SHARE, chance) for _ in range(REVISION_PASSES))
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
