"""One round of judging: from unjudged sessions to changed memories."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import groupby
from math import exp

from openmem.extraction.speech import speeches
from openmem.inference.judge import Judgement, Pair
from openmem.job.state import Job
from openmem.memories.announcing import announces_change
from openmem.memories.bearing import Bearing, Shelf
from openmem.memories.changes import Change, Changes
from openmem.memories.comparing import LONGEST_JUDGED, judge
from openmem.memories.succession import without_past
from openmem.models import CLOCK_SKEW, SPOKEN, Memory, Turn
from openmem.scope import Agent, Filter, Scope
from openmem.storage.judged import Unjudged, mark_judged

LEAST_STRENGTH = 0.12
PAIRS_A_TURN = 3
PAIRS_AN_ANNOUNCEMENT = 8  # Such turns are few, and often name only what is new.
# A round judges its strongest pairs: all those of an hour's turns, and of a long history one for every ten turns.
PAIRS_A_ROUND = 300
TURNS_A_PAIR = 10
CONTEXT = 40  # Earlier turns, which tell whether a game is under way.
BATCH = 32  # Turns.
LEAST_DOUBT = 0.0005  # The judge is not right more often than this allows, whatever it says.
BRIEF_SECONDS = 1  # For embedding at the end of a turn. The newest turns go first.


def update_memories(job: Job, pending: list[Unjudged], is_brief: bool) -> None:
    due = [one for one in pending if one.last_memory and (one.last_turn > one.turn or one.follows_new_memory)]
    if due:
        seconds = BRIEF_SECONDS if is_brief else None if job.options.force else 60 * job.settings.model_minutes
        job.finder.fill(seconds, job.progress)
    by_turn = list(_bearings(job, due))
    allowance = PAIRS_A_ROUND + len(by_turn) // TURNS_A_PAIR
    bearings = nlargest(allowance, (found for of_turn in by_turn for found in of_turn), key=_strength)
    bearings.sort(key=lambda found: (found.turn.said_at, found.turn.id))
    changes = Changes(job.writer)
    found = list(_weighed(job, changes, bearings))
    with job.writer.changing(c.later for c in found if c.is_sure) if found else job.store.transaction():
        for outcome in filter(None, map(changes.make, found)):
            if outcome.action == "duplicate":  # Its words are no new memory, but neither were they said again.
                job.report.replaced += len(outcome.replaced)
            else:
                job.report.count(outcome)
        mark_judged(job.store.db, pending)


def _weighed(job: Job, changes: Changes, bearings: list[Bearing]) -> Iterator[Change]:
    outdated: set[int] = set()  # What later turns do to these, they do to their successors in the next round.
    turns = [list(of_turn) for _, of_turn in groupby(bearings, lambda found: found.turn.id)]
    for done in range(0, len(turns), BATCH):
        job.progress("Looking for changes", done, len(turns))
        batch = [
            [found for found in of_turn if found.memory.id not in outdated] for of_turn in turns[done : done + BATCH]
        ]
        judgements = iter(judge([_pair(found) for of_turn in batch for found in of_turn]))
        for of_turn in batch:
            judged = sorted(((found, next(judgements)) for found in of_turn), key=_plausibility, reverse=True)
            for found, judgement in (each for each in judged if each[0].memory.id not in outdated):
                rivals = [
                    its.outdated for other, its in judged if other is not found and other.passage == found.passage
                ]
                if change := changes.weigh(found, _pair(found), judgement, rivals):
                    outdated |= {found.memory.id} if change.is_sure else set()
                    yield change
    if turns:
        job.progress("Looking for changes", len(turns), len(turns))


def _pair(bearing: Bearing) -> Pair:
    return Pair(bearing.memory.content, bearing.passage)


def _plausibility(judged: tuple[Bearing, Judgement]) -> float:
    """Return the judge's odds on a change, weighted by nearness. The likeliest memory of a turn is changed first."""
    bearing, judgement = judged
    return judgement.outdated / max(1 - judgement.outdated, LEAST_DOUBT) * exp(bearing.nearness)


def _bearings(job: Job, pending: list[Unjudged]) -> Iterator[list[Bearing]]:
    """Yield the strongest bearings of each turn that has any memory still to be judged against."""
    by_project = defaultdict(list)
    for behind in pending:
        by_project[job.store.sessions.get(behind.session).project].append(behind)
    for project, sessions in by_project.items():
        if job.settings.excludes_project(project):
            continue
        oldest = min(0 if behind.last_turn > behind.turn else behind.memory for behind in sessions)
        if not (memories := [memory for memory in _known_in(job, project) if memory.id > oldest]):
            continue
        shelf, since = Shelf(job.store, memories), min(memory.said_at for memory in memories)
        for behind in sessions:
            first = 0 if behind.follows_new_memory else behind.turn + 1
            turns = job.store.turns.to_extract(behind.session, first, behind.last_turn)
            earlier = [turn for turn in job.store.turns.before(behind.session, first, CONTEXT) if turn.role in SPOKEN]
            said = [
                speech
                for speech in speeches([*earlier, *turns])
                if speech.turn.id >= first and since <= speech.turn.said_at <= job.now + CLOCK_SKEW
            ]
            for (turn, _, _), found in zip(said, shelf.bearings(said), strict=True):
                judged = behind.memory if turn.id <= behind.turn else 0
                strong = [b for b in found if b.strength >= LEAST_STRENGTH and b.memory.id > judged]
                is_announced = any(map(announces_change, {b.passage for b in strong}))
                most = PAIRS_AN_ANNOUNCEMENT if is_announced else PAIRS_A_TURN
                yield nlargest(most, (b for b in strong if _follows(job, turn, b.memory)), key=_strength)


def _known_in(job: Job, project: str | None) -> list[Memory]:
    """Return the memories that an agent there is told, and what the owner told it of their private life."""
    memories, scope = job.store.memories, Agent(project).scope()
    known = list(memories.find(Filter(scope), "id"))
    if not scope.with_life:
        private = memories.find(Filter(Scope(with_global=False, with_life=True)), "id")
        known += [memory for memory in private if memory.project is None and project in memories.said_in(memory.id)]
    return [m for m in known if not m.space and len(without_past(m.content)) <= LONGEST_JUDGED]


def _follows(job: Job, turn: Turn, memory: Memory) -> bool:
    """Whether the turn came after the memory's own, which its time alone does not tell within one second."""
    if turn.said_at > memory.said_at:
        return True
    return all(item.turn and item.turn < turn.id for item in job.store.memories.evidence(memory.id))


def _strength(bearing: Bearing) -> float:
    return bearing.strength
