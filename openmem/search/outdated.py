"""Marks for the turns that say what a memory no longer does."""

from collections.abc import Iterator

from openmem.models import SPOKEN, Memory, Turn
from openmem.scope import Filter
from openmem.storage.excerpts import superseded
from openmem.storage.store import Store
from openmem.text.stems import stems


def outdated_marks(store: Store, turns: list[Turn], related: list[Memory], where: Filter) -> dict[int, str]:
    """Mark the turns that a changed memory rests on, and those that repeat an earlier wording of a `related` one."""
    ids, marks = [turn.id for turn in turns], {}
    resting = [memory for memory in store.memories.resting_on(ids) if store.memories.get(memory.id, _all_of(where))]
    for memory in dict.fromkeys([*resting, *related]):
        for earlier, changed_at, mark in _changes(store, memory):
            old, new = set(stems(earlier)) - {"user"}, set(stems(memory.content.partition(" (changed from:")[0]))
            for turn in turns if old - new else []:
                if turn.role in SPOKEN and turn.said_at <= changed_at and _repeats(turn, old, new):
                    marks[turn.id] = mark
    for turn_id, successor in superseded(store.db, ids).items():
        marks[turn_id] = f"holds a statement superseded by #{successor}" if successor else "holds a retired statement"
    return marks


def _all_of(where: Filter) -> Filter:
    return Filter(where.scope, with_history=True)


def _changes(store: Store, memory: Memory) -> Iterator[tuple[str, int, str]]:
    """Yield each earlier wording, until when it held, and its mark. A better writer's rewording changes nothing."""
    for revision in store.memories.revisions(memory.id) if memory.edited_at else []:
        yield revision.content, revision.replaced_at, f"outdated by an edit of #{memory.id}"
    for old in store.memories.replaced_by(memory.id):
        yield old.content, memory.created_at - 1, f"holds a statement superseded by #{memory.id}"


def _repeats(turn: Turn, old: set[str], new: set[str]) -> bool:
    said = set(stems(turn.text[:4_000]))
    is_on_the_old = bool(said & old - new) and not (new - old and new - old <= said)
    return is_on_the_old and len(said & old) >= max(min(2, len(old)), len(old) / 3)
