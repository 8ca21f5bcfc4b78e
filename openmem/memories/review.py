"""The review queue: suggestions, doubtful changes and what agents added, for the person to keep or reject."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from openmem.errors import NotFound, OpenMemError
from openmem.memories.writer import Settlement, Writer
from openmem.models import Memory
from openmem.storage.journal import journal
from openmem.storage.overview import Overview

# What a decision did: each memory that it touched, as it was (None if it is new) and as it became.
Decision = list[tuple[Memory | None, Memory]]


class Review:
    def __init__(self, writer: Writer, update: Callable[..., Memory]) -> None:
        self._writer = writer
        self._memories = writer.store.memories
        self._overview = Overview(writer.store.db)
        self._update = update

    def waiting(self) -> dict[str, int]:
        """Return how many wait as a "doubt", as an "agent"'s, and as a "suggestion"."""
        return self._overview.waiting()

    def next(self, why: str | None = None, skipped: int = 0) -> Memory | None:
        return self._overview.next_to_review(why, skipped)

    def challenger(self, memory: Memory) -> Memory | None:
        """Return the memory that raised a doubt, if one did and not only a turn."""
        return self._writer.mentioned_in(memory.doubt) if memory.doubt else None

    def keep(self, memory_id: int, **changes: Any) -> Decision:
        """Keep a memory, with any changes that `OpenMem.update` takes. From now on agents are told a suggestion."""
        with self._deciding(memory_id) as (memory, decision):
            memory = self._update(memory.id, **changes) if changes else memory
            self._writer.accept(memory) if memory.is_suggestion else self._writer.keep(memory)
        return decision

    def reject(self, memory_id: int) -> Decision:
        """Retire a memory so that it is not learnt again, and bring back what it replaced. No words are erased."""
        with self._deciding(memory_id) as (memory, decision):
            self._writer.withdraw(self._writer.amend(self._writer.keep(memory), rejected_at=int(time.time())))
        return decision

    def settle(self, memory_id: int, choice: Settlement) -> Decision:
        """Say of a memory in doubt that "both" are true, that only the "later" words are, or that it has "ended"."""
        with self._deciding(memory_id) as (memory, decision):
            self._writer.settle(memory, choice)
        return decision

    def undo(self, decision: Decision) -> None:
        """Take a decision back whole, unless what it changed has been changed again."""
        with self._writer.changing():
            for before, after in sorted(decision, key=lambda change: change[0] is None):
                fields = _changed_fields(before, after) if before else {"content", "superseded_by", "edited_at"}
                now = self._memories.get(after.id)
                if not now or fields & _changed_fields(after, now):
                    raise OpenMemError(f"#{after.id} has been changed or deleted since, so that cannot be undone.")
                if before:
                    self._writer.revise(now, **{name: getattr(before, name) for name in (*fields, "updated_at")})
                else:
                    self._writer.delete(now)

    @contextmanager
    def _deciding(self, memory_id: int) -> Iterator[tuple[Memory, Decision]]:
        """Yield the memory, and a decision that is filled in when the block ends."""
        decision: Decision = []
        with self._writer.changing(), journal(self._writer.store.db) as before:
            if not (memory := self._memories.get(memory_id)):
                raise NotFound(f"There is no memory #{memory_id}; it may have been deleted.")
            if not memory.is_live or memory.space:
                raise OpenMemError(f"#{memory_id} does not wait for review: it was replaced, or belongs to a space.")
            yield memory, decision
            decision += [(before[after.id], after) for after in map(self._memories.get, before) if after]


def _changed_fields(before: Memory, after: Memory) -> set[str]:
    return {name for name in Memory._fields if getattr(before, name) != getattr(after, name)} - {"updated_at"}
