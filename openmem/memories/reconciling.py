"""How a new statement stands to the memories near it."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from openmem.inference.judge import SAME
from openmem.memories.comparing import adds_nothing, compare, compare_ahead
from openmem.memories.comparing import are_same as are_same
from openmem.memories.walls import HIGHEST_UNPINNED, JUDGED, OUTRIGHT, are_apart, effect_on, is_extracted, is_within
from openmem.models import Evidence, Memory
from openmem.scope import Agent, Filter, Scope, is_chat
from openmem.search.finder import Finder
from openmem.storage.memories import new_uid
from openmem.text.stems import stems

MOST_JUDGED = 3
NEAR = 0.33  # As a cosine, or as the share of the shorter text's words that the other has.
NEAR_IF_EXTRACTED = 0.65  # These are many, and their turns are judged too.


class Statement(NamedTuple):
    content: str
    category: str
    importance: float
    project: str | None
    evidence: Evidence
    tags: tuple[str, ...] = ()
    is_placed: bool = False  # Someone chose its project, so a global duplicate does not stand in for it.
    is_life: bool = False
    folder: str | None = None
    expires_at: int | None = None
    heard_by: Agent | None = None  # The agent that was told it, or that adds it. None when the person adds it.
    is_requested: bool = False  # The owner said to remember it.

    def as_memory(self) -> Memory:
        said = self.evidence
        return Memory(
            id=0,
            uid=new_uid(),
            content=self.content,
            category=self.category,
            importance=self.importance,
            project=self.project,
            tags=self.tags,
            source=said.source,
            host=said.host,
            session_id=said.session_id,
            created_at=said.said_at,
            said_at=said.said_at,
            updated_at=int(time.time()),
            is_life=self.is_life,
            is_placed=self.is_placed and not said.source.startswith("agent"),
            folder=self.folder,
            expires_at=self.expires_at,
        )


def successor_of(memory: Memory, said: Evidence) -> Statement:
    """Return later words as a statement that takes the memory's place."""
    importance = min(memory.importance, HIGHEST_UNPINNED)
    statement = Statement(said.quote, memory.category, importance, memory.project, said, memory.tags)
    return statement._replace(is_placed=memory.is_placed, is_life=memory.is_life, folder=memory.folder)


class Standing(NamedTuple):
    repeats: Memory | None = None
    replaces: tuple[Memory, ...] = ()
    replaced_by: Memory | None = None
    doubts: tuple[Memory, ...] = ()


def reconcile(finder: Finder, statement: Statement, named: Iterable[Memory] = ()) -> Standing:
    """Compare by when things were said, so that the order of reading does not matter. It outdates what is `named`."""
    new = statement.as_memory()
    outdated = {
        m: OUTRIGHT for m in named if m.is_live and _is_earlier(m, new) and not are_same(m.content, new.content)
    }
    near = [memory for memory in _neighbours(finder, statement) if memory not in outdated]
    compare_ahead((m.content for m in near if _is_earlier(m, new) and is_within(m, new)), new.content)
    repeats = next((memory for memory in near if _is_repeat(statement, memory)), None)
    replaced_by = None
    for memory in near:
        # Saying a thing again does not undo someone's decision to keep its neighbour.
        if memory == repeats or (repeats and (memory.edited_at or memory.reviewed_at)):
            continue
        if _is_earlier(memory, new):
            outdated[memory] = compare(memory.content, new.content).outdated if is_within(memory, new) else 0
        elif not (repeats or replaced_by) and is_within(new, memory):
            is_replaced = effect_on(new, memory, compare(new.content, memory.content).outdated) == "replaces"
            replaced_by = memory if is_replaced else None
    if replaced_by:
        history = _neighbours(finder, statement, with_history=True)
        repeats = next((memory for memory in history if not memory.is_live and _is_repeat(statement, memory)), None)
    effects = {memory: effect_on(memory, new, sure, statement.heard_by) for memory, sure in outdated.items()}
    replaces, doubts = (tuple(m for m in effects if effects[m] == effect) for effect in ("replaces", "doubts"))
    return Standing(repeats, replaces, replaced_by, doubts)


def _is_earlier(memory: Memory, new: Memory) -> bool:
    return max(memory.said_at, memory.edited_at or 0) <= new.said_at


def _is_repeat(statement: Statement, memory: Memory) -> bool:
    new = statement.as_memory()
    if is_within(memory, new):
        # A narrower memory stands in only if the person put it there.
        may_join = memory.is_placed or is_within(new, memory)
    else:
        # Those who are told the memory are shown its quotes too.
        may_join = is_within(new, memory) and adds_nothing(memory.content, statement.evidence.quote)
    is_elsewhere = memory.folder not in (None, new.folder) and not memory.is_placed
    if memory.source == JUDGED and memory.said_at == new.said_at and new.content.rstrip(".") in memory.content:
        return may_join  # The judge came to these words first.
    # The stored wording is the one kept, so it has to say all that the new one does.
    return may_join and not is_elsewhere and compare(memory.content, new.content).same >= SAME


def _neighbours(finder: Finder, statement: Statement, with_history: bool = False) -> list[Memory]:
    """Return the few memories that are worth the judge's time, those with the same words first."""
    new, words, near = statement.as_memory(), set(stems(statement.content)), []
    least = NEAR_IF_EXTRACTED if is_extracted(new) else NEAR
    for memory, cosine in finder.neighbours(new.content, Filter(_scope(statement), with_history=with_history)):
        if not memory.space and not are_apart(memory, new):
            theirs = set(stems(memory.content))
            shared = len(words & theirs) / (min(len(words), len(theirs)) or 1)
            if (is_same := are_same(memory.content, new.content)) or max(shared, cosine or 0) >= least:
                near.append((is_same, is_within(memory, new), shared + 2 * (cosine or 0), memory))
    return [found[-1] for found in sorted(near, key=lambda found: found[:3], reverse=True)[:MOST_JUDGED]]


def _scope(statement: Statement) -> Scope:
    """Return what the statement's hearer could see, and the place that the statement goes to."""
    project, seen = statement.project, statement.heard_by.scope() if statement.heard_by else Scope()
    stands_alone = project and (statement.is_placed or is_chat(project))
    is_blind = statement.heard_by and not is_extracted(statement.as_memory())  # An agent is told what its add met.
    return Scope(
        tuple(dict.fromkeys([*seen.projects, *filter(None, [project])])),
        with_global=seen.with_global and not stands_alone,
        with_life=seen.with_life or (statement.is_life and not is_blind),
    )
