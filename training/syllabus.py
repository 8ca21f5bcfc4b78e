"""What the judge learns from: the written pairs, roughened to look real, and real pairs that change nothing."""

import random
from collections.abc import Iterator, Sequence

from openmem.inference.judge import Pair
from openmem.memories.succession import past_of
from training.contrasts import contrasts
from training.near_pairs import foreign_cases, near_cases, read_reviewed, stray_cases
from training.sessions import Session
from training.written import CHANGES, STOPS, Case, fingerprint, read_lines, retype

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

# What a revision has in their place, or besides.
REVISED_CONTRASTS = 3_000
REVISED_NEAR_SHARE = 0.3
FOREIGN_PAIRS = 6_000
STRAY_PAIRS = 5_000
ALIKE_BLOCKS = range(15, 300)  # Blocks so far apart are mostly of one field, and seldom of one subject.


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
        quotes = some(list(_quotes(self._sessions)), QUOTE_SHARE, self.chance)
        written = map(self._roughen, _written(self._blocks, self.chance))
        return [*written, *self._hard, *some(self._near, near_share, self.chance), *quotes]

    def contrasts(self, count: int) -> list[Case]:
        return list(map(self._roughen, contrasts(count, self.chance)))

    def revision(self) -> list[Case]:
        foreign = foreign_cases(self._sessions, FOREIGN_PAIRS, self.chance)
        changes = [case.pair.later for block in self._blocks for case in block if case.verdict in CHANGES]
        stray = stray_cases(self._sessions, changes, STRAY_PAIRS, self.chance)
        misdirected = [wrong for wrong, _ in self.misdirected()]
        return self.epoch(REVISED_NEAR_SHARE) + self.contrasts(REVISED_CONTRASTS) + foreign + stray + misdirected

    def misdirected(self) -> Iterator[tuple[Case, Case]]:
        """Yield each change set against another memory of its field, as in a full store, and against its own."""
        for at, block in enumerate(self._blocks):
            for case in (case for case in block if case.verdict in CHANGES):
                other = self._blocks[(at - self.chance.choice(ALIKE_BLOCKS)) % len(self._blocks)][0].pair.memory
                yield Case(case.pair._replace(memory=other), "both"), case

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


def _quotes(sessions: Sequence[Session]) -> Iterator[Case]:
    for session in sessions:
        for item in session.items:
            if session.said("user", item.turn) and item.is_stated_by(session.quote(item)):
                yield Case(Pair(item.text, session.quote(item)), "same")


def _written(blocks: Sequence[Sequence[Case]], chance: random.Random) -> Iterator[Case]:
    cases = [case for block in blocks for case in block]
    yield from cases
    for pair, _ in some([case for case in cases if case.verdict in CHANGES], UNRELATED_SHARE, chance):
        if (memory := chance.choice(cases).pair.memory) != pair.memory:
            yield Case(pair._replace(memory=memory), "both")
    for block in blocks:
        yield from some(list(_restated(block)), RESTATED_SHARE, chance)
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


def some(cases: Sequence[Case], share: float, chance: random.Random) -> list[Case]:
    return [case for case in cases if chance.random() < share]
