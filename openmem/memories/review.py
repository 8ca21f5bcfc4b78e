"""The review queue: suggestions, doubtful changes and what agents added, for the person to keep or reject."""

import time
from collections.abc import Callable
from typing import Any

from openmem.errors import NotFound, OpenMemError
from openmem.memories.writer import Settlement, Writer
from openmem.models import Memory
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

    def keep(self, memory_id: int, **changes: Any) -> Decision:
        """Keep a memory, with any changes that `OpenMem.update` takes. From now on agents are told a suggestion."""

        def keep(memory: Memory) -> Memory:
            memory = self._update(memory.id, **changes) if changes else memory
            return self._writer.accept(memory) if memory.is_suggestion else self._writer.keep(memory)

        return self._decide(memory_id, keep)

    def reject(self, memory_id: int) -> Decision:
        """Retire a memory so that it is not learnt again, and bring back what it replaced. No words are erased."""

        def reject(memory: Memory) -> Memory:
            rejected = self._writer.amend(self._writer.keep(memory), rejected_at=int(time.time()))
            self._writer.withdraw(rejected)
            return rejected

        return self._decide(memory_id, reject)

    def settle(self, memory_id: int, choice: Settlement) -> Decision:
        """Say of a memory in doubt that "both" are true, that only the "later" words are, or that it has "ended"."""
        return self._decide(memory_id, lambda memory: self._writer.settle(memory, choice))

    def undo(self, decision: Decision) -> None:
        """Take a decision back whole, unless what it changed has been changed again."""
        with self._writer.changing():
            for before, after in decision:
                fields = _changed_fields(before, after) if before else ["content", "superseded_by"]
                now = self._memories.get(after.id)
                if not now or any(getattr(now, name) != getattr(after, name) for name in {*fields} - {"updated_at"}):
                    raise OpenMemError(f"#{after.id} has been changed or deleted since, so that cannot be undone.")
                if before:
                    self._writer.revise(now, **{name: getattr(before, name) for name in (*fields, "updated_at")})
                else:
                    self._writer.delete(now)

    def _decide(self, memory_id: int, act: Callable[[Memory], Memory]) -> Decision:
        with self._writer.changing():
            if not (memory := self._memories.get(memory_id)):
                raise NotFound(f"There is no memory #{memory_id}; it may have been deleted.")
            if not memory.is_live or memory.space:
                raise OpenMemError(f"#{memory_id} does not wait for review: it was replaced, or belongs to a space.")
            before = {touched.id: touched for touched in (memory, *self._memories.replaced_by(memory.id))}
            ids = dict.fromkeys([*before, act(memory).id])
            pairs = [(before.get(after.id), after) for after in map(self._memories.get, ids) if after]
        return [(was, after) for was, after in pairs if was != after or after.id == memory_id]


def _changed_fields(before: Memory, after: Memory) -> list[str]:
    return [name for name, was, now in zip(Memory._fields, before, after, strict=True) if was != now]
