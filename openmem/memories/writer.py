"""The one way to write a memory."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from openmem.errors import OpenMemError
from openmem.memories.cache import refresh_cache
from openmem.memories.choices import as_placed, rejected_twin
from openmem.memories.comparing import are_same
from openmem.memories.fingerprint import fingerprint
from openmem.memories.reconciling import Standing, Statement, reconcile, successor_of
from openmem.memories.repeats import ACCEPTED, NO_DOUBT, strengthened
from openmem.memories.succession import quotes_as_past, with_past, without_past
from openmem.memories.upkeep import expiry_of, missing_expiries, stale
from openmem.memories.walls import EXTRACTED as EXTRACTED
from openmem.memories.walls import HIGHEST_UNPINNED, JUDGED, is_extracted, is_guarded, is_within
from openmem.models import PINNED, Evidence, Memory, Outcome, Revision
from openmem.search.finder import Finder
from openmem.settings import Settings
from openmem.storage.store import Store

_SEE = "An agent says that this has changed; see #"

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
        coming = list(coming)
        self.finder.prepare([item if isinstance(item, str) else item.content for item in coming])
        for item in coming:
            if isinstance(item, Statement):
                reconcile(self.finder, item)
        with self.store.transaction():
            yield
        if not self.is_rehearsal and not self.store.db.in_transaction:
            refresh_cache(self.store, self.settings)

    def remember(self, statement: Statement, replaces: Iterable[Memory] = ()) -> Outcome:
        """Reconcile a statement with what is stored, and with the memories that it expressly `replaces`."""
        if rejected := rejected_twin(self.store, statement):
            return Outcome("outdated", rejected)
        statement, twin = as_placed(self.finder, statement)
        standing = reconcile(self.finder, statement, replaces)
        return self.put(statement, standing._replace(repeats=twin or standing.repeats))

    def put(self, statement: Statement, standing: Standing) -> Outcome:
        said, new = statement.evidence, statement.as_memory()
        new = new._replace(expires_at=new.expires_at or expiry_of(new))
        if not (memory := standing.repeats):
            memory = self.insert(new._replace(superseded_by=standing.replaced_by.id if standing.replaced_by else None))
        elif not is_guarded(memory, new, statement.heard_by):
            is_new_session = not self.store.memories.was_said_in(memory.id, new.session_id)
            memory = self.amend(memory, **strengthened(memory, new, is_new_session))
        self.add_evidence(memory, said)
        replaced = tuple(self.supersede(old, memory) for old in standing.replaces)
        for old in replaced:
            memory = self.inherit(memory, old)
        if standing.replaced_by and not standing.repeats:
            self.inherit(standing.replaced_by, memory)
        doubted = tuple(self.doubt(old, said._replace(quote=_mention(memory, old))) for old in standing.doubts)
        if standing.repeats:
            return Outcome("duplicate", memory, replaced, doubted)
        return Outcome("added" if memory.is_live else "outdated", memory, replaced, doubted)

    def inherit(self, successor: Memory, earlier: Memory) -> Memory:
        """Give an extracted memory the weight of the one that it replaces, and enough of it to stand alone."""
        if not is_extracted(successor) or successor.edited_at:
            return successor
        changes: dict[str, Any] = {"importance": max(successor.importance, min(earlier.importance, HIGHEST_UNPINNED))}
        is_verbatim = any(
            are_same(item.quote, successor.content) for item in self.store.memories.evidence(successor.id)
        )
        if is_verbatim and is_within(successor, earlier):
            changes["content"] = with_past(successor.content, earlier.content)
        return self.amend(successor, **changes)

    def doubt(self, memory: Memory, said: Evidence) -> Memory:
        """Put later words beside a memory, unless it has later ones or the person has kept it since."""
        if said.said_at < max(memory.doubted_at or 0, memory.reviewed_at or 0):
            return memory
        return self.amend(memory, doubt=said.quote, doubted_at=said.said_at, doubt_turn=said.turn)

    def insert(self, memory: Memory) -> Memory:
        memory = self.store.memories.insert(memory)
        self.finder.embed(memory)
        return memory

    def supersede(self, memory: Memory, successor: Memory) -> Memory:
        return self.revise(memory, superseded_by=successor.id, **NO_DOUBT)

    def retire(self, memory: Memory) -> Memory:
        """Make a memory history, with no successor."""
        return self.supersede(memory, memory)

    def amend(self, memory: Memory, **changes: Any) -> Memory:
        """Change a memory's bookkeeping, or a wording that must not be kept. It does not count as updated."""
        amended = self.store.memories.update(memory, **changes)
        if amended.content != memory.content:
            self.finder.embed(amended)
        return amended

    def add_evidence(self, memory: Memory, evidence: Evidence) -> None:
        self.store.memories.add_evidence(memory.id, evidence)

    def delete(self, memory: Memory) -> list[Memory]:
        """Remove the row, and return the other memories that quoted it. What it replaced stays history."""
        memories = self.store.memories
        # What the judge found is a turn's words, and a doubt that quotes a turn goes when the turn's words do.
        quoting = [] if memory.source == JUDGED else self._drop_doubts_from(memory)
        later = memories.get(memory.superseded_by or 0)
        while later and quotes_as_past(later.content, memory.content):
            quoting.append(self.amend(later, content=without_past(later.content)))
            later = memories.get(later.superseded_by or 0)
        memories.delete(memory.id, None if memory.superseded_by == memory.id else memory.superseded_by)
        return quoting

    def bar(self, texts: Iterable[str], project: str | None = None) -> None:
        """Let nothing that was said until now yield these wordings again, in `project` or else anywhere."""
        self.bar_fingerprints(map(fingerprint, texts), int(time.time()), project)

    def bar_fingerprints(self, fingerprints: Iterable[str], at: int, project: str | None = None) -> None:
        self.store.memories.bar(fingerprints, at, project)

    def add_revision(self, memory: Memory, revision: Revision) -> None:
        self.store.memories.add_revision(memory.id, revision)

    def age(self, now: int) -> None:
        """Fade what has gone stale, and give an expiry to dated memories that were stored or restored without one."""
        for memory, expires_at in missing_expiries(self.store, now):
            self.amend(memory, expires_at=expires_at)
        for memory in stale(self.store, now):
            self.amend(memory, faded=True)

    def keep(self, memory: Memory) -> Memory:
        """Record that the person looked at a memory and keeps it, which also settles a doubt."""
        return self.amend(memory, reviewed_at=int(time.time()), **NO_DOUBT)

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
        if later := self.mentioned_in(memory.doubt):
            return self.inherit(later, self.supersede(kept, later))
        said = Evidence(memory.doubt, memory.doubted_at or 0, JUDGED, turn=memory.doubt_turn)
        if said.turn:
            session = self.store.sessions.get(self.store.turns.session_of(said.turn))
            said = said._replace(host=session.host, session_id=session.name)
        successor = self.put(successor_of(memory, said), Standing(replaces=(kept,))).memory
        return self.keep(self.amend(successor, importance=memory.importance))

    def edit(self, memory: Memory, **changes: Any) -> Memory:
        """Change a memory on purpose. An old transcript can no longer undo that."""
        now = int(time.time())
        if changes.get("content", memory.content) != memory.content:
            self.bar([memory.content], memory.project)
            changes = {"said_at": max(now, memory.said_at), **NO_DOUBT, **changes}
        if memory.importance < PINNED <= changes.get("importance", 0):
            changes["unpinned_importance"] = memory.importance
        return self.revise(memory, **changes, edited_at=now, faded=False)

    def revise(self, memory: Memory, **changes: Any) -> Memory:
        """Change a memory, keeping its earlier wording as history."""
        now = int(time.time())
        revised = self.store.memories.update(memory, **{"updated_at": now, **changes})
        if revised.content != memory.content:
            self.add_revision(memory, Revision(memory.content, now))
        if "content" in changes:
            self.finder.embed(revised)
        return revised

    def revive(self, memory: Memory) -> Memory:
        if memory.is_live:
            raise OpenMemError(f"#{memory.id} is live already; only a replaced memory can be revived.")
        return self.edit(memory, superseded_by=None, rejected_at=None, **NO_DOUBT)

    def withdraw(self, memory: Memory) -> None:
        """Retire a memory that should never have been, and bring back what it replaced."""
        for earlier in self.store.memories.replaced_by(memory.id):
            self.store.memories.update(earlier, superseded_by=memory.superseded_by)
        self._drop_doubts_from(memory)
        self.retire(memory)

    def rewind(self, turns: list[int]) -> None:
        """Take back what rests on abandoned turns."""
        abandoned = set(turns)
        for ended in self.store.memories.ended_by(turns):
            self.amend(ended, superseded_by=None, **NO_DOUBT)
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

    def mentioned_in(self, doubt: str) -> Memory | None:
        """Return the memory that raised this doubt, unless a turn alone did."""
        if doubt.startswith(_SEE) and (number := doubt.removeprefix(_SEE)).isdecimal():
            return self.store.memories.get(int(number))
        return next(self.store.memories.worded(doubt), None)

    def _drop_doubts_from(self, memory: Memory) -> list[Memory]:
        doubted = self.store.memories.doubted_by([without_past(memory.content), f"{_SEE}{memory.id}"])
        return [self.amend(other, **NO_DOUBT) for other in doubted]


def _mention(later: Memory, doubted: Memory) -> str:
    """Return the later words, or only their number if some who are told the doubt may not read them."""
    return without_past(later.content) if is_within(doubted, later) else f"{_SEE}{later.id}"
