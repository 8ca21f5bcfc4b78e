"""The one way to write a memory."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from openmem.errors import OpenMemError
from openmem.memories.cache import refresh_cache
from openmem.memories.fingerprint import fingerprint
from openmem.memories.reconciling import Referee, Standing, Statement, reconcile
from openmem.models import PINNED, Evidence, Memory, Outcome, Revision
from openmem.search.finder import Finder
from openmem.settings import Settings
from openmem.storage.memories import new_uid
from openmem.storage.store import Store

EXTRACTED = "extracted:"
REPEAT_BONUS = 0.05
ACCEPTED = 0.5  # The importance of a suggestion that was accepted or said again.
_NO_DOUBT = dict.fromkeys(("doubt", "doubted_at", "doubt_turn"))

Settlement = Literal["both", "later", "ended"]


class Writer:
    """Its methods take validated values, and run inside `changing`."""

    def __init__(self, store: Store, settings: Settings, finder: Finder, is_rehearsal: bool = False) -> None:
        self.store = store
        self.settings = settings
        self.finder = finder
        self.is_rehearsal = is_rehearsal

    @contextmanager
    def changing(self, coming: Iterable[str | Statement] = ()) -> Iterator[None]:
        """Commit a block of changes durably, then refresh the cache. Models read what is `coming` before the lock."""
        self.finder.prepare([item if isinstance(item, str) else item.content for item in coming])
        with self.store.transaction():
            yield
        if not self.is_rehearsal and not self.store.db.in_transaction:
            refresh_cache(self.store, self.settings)

    def remember(
        self, statement: Statement, referee: Referee | None = None, replaces: Iterable[Memory] = ()
    ) -> Outcome:
        """Reconcile a statement with what is stored, and with the memories that it expressly `replaces`."""
        standing = reconcile(self.finder, statement, referee)
        corrected = [memory for memory in replaces if memory.is_live and memory.said_at <= statement.evidence.said_at]
        if standing.repeats in corrected and standing.repeats.content != statement.content:
            standing = standing._replace(repeats=None)
        outdated = tuple(dict.fromkeys(m for m in (*standing.replaces, *corrected) if m != standing.repeats))
        return self.put(statement, standing._replace(replaces=outdated))

    def put(self, statement: Statement, standing: Standing) -> Outcome:
        if standing.repeats:
            memory = self._strengthen(standing.repeats, statement)
        else:
            memory = self.insert(_first_said(statement, standing.replaced_by))
        self.store.memories.add_evidence(memory.id, statement.evidence)
        replaced = tuple(self.supersede(old, memory) for old in standing.replaces)
        return Outcome("duplicate" if standing.repeats else "added" if memory.is_live else "outdated", memory, replaced)

    def insert(self, memory: Memory) -> Memory:
        memory = self.store.memories.insert(memory)
        self.finder.embed(memory)
        return memory

    def supersede(self, memory: Memory, successor: Memory) -> Memory:
        return self.store.memories.update(memory, superseded_by=successor.id, updated_at=int(time.time()))

    def retire(self, memory: Memory) -> Memory:
        """Make a memory history, with no successor."""
        return self.supersede(memory, memory)

    def amend(self, memory: Memory, **changes: Any) -> Memory:
        """Change a memory's bookkeeping, or a wording that must not be kept. It does not count as updated."""
        amended = self.store.memories.update(memory, **changes)
        if "content" in changes:
            self.finder.embed(amended)
        return amended

    def add_evidence(self, memory: Memory, evidence: Evidence) -> None:
        self.store.memories.add_evidence(memory.id, evidence)

    def delete(self, memory: Memory) -> None:
        """Remove the row. What it replaced stays history. Forgetting does this, and removes its words elsewhere."""
        self.store.memories.delete(memory.id, None if memory.superseded_by == memory.id else memory.superseded_by)

    def bar(self, texts: Iterable[str], project: str | None = None) -> None:
        """Let nothing that was said until now yield these wordings again, in `project` or else anywhere."""
        self.store.memories.bar(map(fingerprint, texts), int(time.time()), project)

    def keep(self, memory: Memory) -> Memory:
        """Record that the person looked at a memory and keeps it, which also settles a doubt."""
        return self.amend(memory, reviewed_at=int(time.time()), **_NO_DOUBT)

    def accept(self, memory: Memory) -> Memory:
        """Make a suggestion a memory that agents are told."""
        return self.revise(self.keep(memory), importance=max(memory.importance, ACCEPTED))

    def settle(self, memory: Memory, choice: Settlement) -> Memory:
        """Settle a doubt as the person chose. Return the memory that is live, or else the one that ended."""
        if not (memory.doubt and memory.is_live):
            raise OpenMemError(f"#{memory.id} is not in doubt; there is nothing to settle.")
        kept = self.keep(memory)
        if choice == "both":
            return kept
        if choice == "ended":
            return self.retire(kept)
        said = Evidence(memory.doubt, memory.doubted_at or 0, "manual", turn=memory.doubt_turn)
        later = Statement(memory.doubt, memory.category, memory.importance, memory.project, said)
        return self.put(later._replace(is_life=memory.is_life), Standing(replaces=(kept,))).memory

    def edit(self, memory: Memory, **changes: Any) -> Memory:
        """Change a memory on purpose. An old transcript can no longer undo that."""
        now = int(time.time())
        if changes.get("content", memory.content) != memory.content:
            self.bar([memory.content], memory.project)
            changes["said_at"] = max(now, memory.said_at)
        return self.revise(memory, **changes, edited_at=now, faded=False)

    def revise(self, memory: Memory, **changes: Any) -> Memory:
        """Change a memory, keeping its earlier wording as history."""
        now = int(time.time())
        revised = self.store.memories.update(memory, **{"updated_at": now, **changes})
        if revised.content != memory.content:
            self.store.memories.add_revision(memory.id, Revision(memory.content, now))
        if "content" in changes:
            self.finder.embed(revised)
        return revised

    def revive(self, memory: Memory) -> Memory:
        if memory.is_live:
            raise OpenMemError(f"#{memory.id} is live already; only a replaced memory can be revived.")
        return self.edit(memory, superseded_by=None)

    def withdraw(self, memory: Memory) -> None:
        """Retire a memory that should never have been, and bring back what it replaced."""
        for earlier in self.store.memories.replaced_by(memory.id):
            self.store.memories.update(earlier, superseded_by=memory.superseded_by)
        self.retire(memory)

    def rewind(self, turns: list[int]) -> None:
        """Take back what rests on abandoned turns."""
        abandoned = set(turns)
        for found in reversed(self.store.memories.resting_on(turns)):
            memory = self.store.memories.get(found.id) or found  # Withdrawing another may have revived it.
            evidence = self.store.memories.evidence(memory.id)
            if kept := [item for item in evidence if item.turn not in abandoned]:
                self.rest_on(memory, kept)
            elif not memory.edited_at and memory.superseded_by != memory.id:
                self.withdraw(memory)

    def rest_on(self, memory: Memory, kept: list[Evidence]) -> None:
        """Drop a memory's other evidence."""
        for item in self.store.memories.evidence(memory.id):
            if item not in kept:
                self.store.memories.remove_evidence(memory.id, item)
        first, said_at = kept[0], max(kept[-1].said_at, memory.edited_at or 0)
        self.store.memories.update(
            memory, host=first.host, session_id=first.session_id, created_at=first.said_at, said_at=said_at
        )

    def is_barred(self, statement: Statement) -> bool:
        """Whether someone deleted or corrected these words after they were said."""
        texts = (statement.content, statement.evidence.quote)
        return any(
            self.store.memories.is_barred(fingerprint(text), statement.evidence.said_at, statement.project)
            for text in texts
        )

    def _strengthen(self, memory: Memory, statement: Statement) -> Memory:
        said = statement.evidence
        importance = memory.importance
        if not said.source.startswith(EXTRACTED):
            if not (memory.edited_at and said.source.startswith("agent")):
                importance = max(importance, statement.importance)
        elif not memory.edited_at and not self.store.memories.was_said_in(memory.id, said.session_id):
            importance = max(importance, statement.importance, min(round(importance + REPEAT_BONUS, 2), PINNED - 0.01))
        return self.store.memories.update(
            memory,
            importance=importance,
            tags=tuple(dict.fromkeys(memory.tags + statement.tags)),
            created_at=min(memory.created_at, said.said_at),
            said_at=max(memory.said_at, said.said_at),
            faded=memory.faded and said.said_at <= memory.said_at,
        )


def _first_said(statement: Statement, successor: Memory | None) -> Memory:
    said = statement.evidence
    return Memory(
        id=0,
        uid=new_uid(),
        content=statement.content,
        category=statement.category,
        importance=statement.importance,
        project=statement.project,
        tags=statement.tags,
        source=said.source,
        host=said.host,
        session_id=said.session_id,
        created_at=said.said_at,
        said_at=said.said_at,
        updated_at=int(time.time()),
        superseded_by=successor.id if successor else None,
        is_life=statement.is_life,
        is_placed=statement.is_placed and not said.source.startswith("agent"),
        folder=statement.folder,
        expires_at=statement.expires_at,
    )
