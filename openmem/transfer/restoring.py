"""Putting exported memories into a database, which may be in use."""

import time
from collections import Counter

from openmem.memories.fingerprint import fingerprint
from openmem.memories.writer import Writer
from openmem.models import Memory
from openmem.storage.imported import claim_note
from openmem.storage.memories import ANY, new_uid
from openmem.transfer.records import Record

LARGEST_ID = 10**9  # Every later id would follow a larger one.
_EDITABLE = ("content", "category", "importance", "project", "tags", "source", "said_at", "updated_at", "edited_at")
_SINCE_REACH = tuple(name for name in Memory._fields[Memory._fields.index("is_life") :] if name != "doubt_turn")


class Restorer:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.memories = writer.store.memories
        self.tally: Counter[str] = Counter()
        self.added: list[Memory] = []
        self.local_ids: dict[int, int] = {}
        self.successors: dict[int, int | None] = {}

    def restore(self, records: list[Record]) -> None:
        stored = list(self.memories.find(ANY, order="id"))
        by_uid = {memory.uid: memory for memory in stored}
        by_text = {_wording(memory): memory for memory in sorted(stored, key=lambda memory: memory.is_live)}
        taken, renumbered = {0, *(memory.id for memory in stored)}, []
        for record in records:
            memory = record.memory
            twin = by_text.get(_wording(memory))
            is_twin = twin and (not memory.uid or twin.is_live == memory.is_live)
            if known := by_uid.get(memory.uid) or (twin if is_twin else None):
                self._refresh(known, record)
            elif not memory.uid and self.memories.is_barred(fingerprint(memory.content), 0):
                self.tally["forgotten"] += 1
            elif not memory.uid and not claim_note(self.writer.store.db, memory.project, memory.content):
                self.tally["known"] += 1
            elif memory.id in taken or memory.id > LARGEST_ID:
                renumbered.append(record)
            else:
                taken.add(memory.id)
                self._add(record, memory.id)
        for record in renumbered:
            self._add(record, 0)
        self._link_history()

    def _add(self, record: Record, memory_id: int) -> None:
        memory = record.memory
        if memory.is_live and self.memories.is_barred(fingerprint(memory.content), memory.said_at, memory.project):
            memory = memory._replace(reviewed_at=int(time.time()))  # So that a mirror does not delete it again.
        added = self.writer.insert(memory._replace(id=memory_id, uid=memory.uid or new_uid(), superseded_by=None))
        self._add_evidence(added, record)
        for revision in record.revisions:
            self.writer.add_revision(added, revision)
        self.local_ids[memory.id] = added.id
        if not memory.is_live:
            self.successors[added.id] = memory.superseded_by
        self.added.append(added)

    def _refresh(self, known: Memory, record: Record) -> None:
        """Of two copies of one memory, the one changed last wins, and the other's wording becomes history."""
        memory = record.memory
        self.local_ids[memory.id] = known.id
        is_successor = known.content in (revision.content for revision in record.revisions)
        is_newer = (memory.updated_at, is_successor or not memory.is_live) > (known.updated_at, not known.is_live)
        names = _EDITABLE + _SINCE_REACH * record.knows_reach
        changes = {name: getattr(memory, name) for name in names if getattr(memory, name) != getattr(known, name)}
        is_different = changes.keys() - {"updated_at"} or memory.is_live != known.is_live
        if memory.uid == known.uid and memory.space == known.space and is_newer and is_different:
            self.writer.revise(known, **changes)
            self.successors[known.id] = memory.superseded_by
            self.tally["updated"] += 1
        else:
            self.tally["known"] += 1
        if not known.space or memory.space:
            self._add_evidence(known, record)

    def _add_evidence(self, memory: Memory, record: Record) -> None:
        # A quote that is here already may point to its turn, or have had forgotten words cut out.
        present = {(item.said_at, item.session_id) for item in self.memories.evidence(memory.id)}
        for item in record.evidence:
            if (item.said_at, item.session_id) not in present:
                self.writer.add_evidence(memory, item)

    def _link_history(self) -> None:
        for memory_id, successor in self.successors.items():
            if memory := self.memories.get(memory_id):
                local = self.local_ids.get(successor, memory_id) if successor else memory_id
                self.writer.amend(memory, superseded_by=None if successor is None else local)


def _wording(memory: Memory) -> tuple[str, str | None, str | None]:
    return memory.content, memory.project, memory.space
