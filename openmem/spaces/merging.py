"""Bringing one file's changes into the memory that it stands for."""

from functools import cached_property
from typing import Any

from openmem.memories.fingerprint import fingerprint
from openmem.memories.reconciling import Standing
from openmem.models import Memory
from openmem.spaces.cards import Card, is_unchosen, path_of, tombstone_of, uid_at
from openmem.spaces.exchange import Exchange
from openmem.spaces.reconciling import Rivals
from openmem.storage.creation import needs_reach
from openmem.storage.memories import ANY, new_uid
from openmem.storage.space_files import Link
from openmem.transfer.fields import hashed
from openmem.transfer.placing import reaches

_GOES_WITH = {"project_id": "project", "doubt": "doubt_turn"}


class Merger:
    def __init__(self, exchange: Exchange, cards: dict[str, Card]) -> None:
        self.exchange = exchange
        self.writer, self.space, self.files = exchange.writer, exchange.space, exchange.files
        self.memories, self.result = exchange.memories, exchange.result
        self.successors: dict[int, str | None] = {}
        new = (card for path, card in cards.items() if not exchange.memory_of(self.files.at(path)))
        self.reaches = reaches(card.content for card in new if _lacks_reach(card)) if self.space.is_mirror else {}

    @cached_property
    def rivals(self) -> Rivals:
        return Rivals(self.exchange)

    def take(self, path: str, blob: str, card: Card) -> None:
        link, card = self.files.at(path) or Link(path), self.exchange.fitting(card)
        if memory := self.exchange.memory_of(link):
            link = self._merge(link, memory, card)
        elif link.memory is None:
            link = self._meet(link, card)
        elif link.base and "content" in card.changed_since(link.base):
            link = self._add(Link(path), card)
            self._note_conflict(f"A memory that you deleted was reworded in the space meanwhile; it is #{link.memory}.")
        self.files.save(link._replace(blob=blob, base=card.digest(), problem=None))

    def finish(self) -> None:
        """Link history, now that every successor has arrived."""
        for memory_id, uid in self.successors.items():
            if memory := self.memories.get(memory_id):
                successor = self.exchange.memory_of(self.files.at(path_of(uid))) if uid else None
                wanted = None if uid is None else successor.id if successor else memory.superseded_by or memory.id
                if wanted != memory.superseded_by:
                    self.writer.revise(memory, superseded_by=wanted)

    def _meet(self, link: Link, card: Card) -> Link:
        """Take a file that stands for no memory yet. Its uid alone gives it no hold on a private memory."""
        uid, name = uid_at(link.path), self.space.name
        holder = self.memories.by_uid(_alias(name, uid)) or self.memories.by_uid(uid)
        if holder is None:
            if self.files.deleted_at(link.path) or self._is_read_again(card):
                return link._replace(memory=0, changes=1)  # The push deletes it.
            kept_at = max(card.said_at, (card.reviewed_at or 0) + 1)
            was_deleted = self.files.at(tombstone_of(link.path))
            is_forgotten = was_deleted and self.memories.is_barred(fingerprint(card.content), kept_at)
            return link if is_forgotten else self._add(link, card)
        is_chosen = self.space.is_mirror or self.exchange.spaces.is_shared(name, uid)
        if holder.space == name or (holder.space is None and is_chosen):
            return self._merge(link._replace(memory=holder.id, changes=1), holder, card)
        return link if holder.space is None and holder.content == card.content else self._add(link, card)

    def _is_read_again(self, card: Card) -> bool:
        """Whether another of the person's machines took from an older transcript what was deleted here."""
        if not (self.space.is_mirror and is_unchosen(card)):
            return False
        wording = fingerprint(card.content)
        is_barred = self.memories.is_barred(wording, card.said_at, self.exchange.project_of(card))
        return is_barred and all(fingerprint(earlier) != wording for _, earlier in self.memories.reworded(ANY))

    def _add(self, link: Link, card: Card) -> Link:
        uid = uid_at(link.path)
        if holder := self.memories.by_uid(uid):
            if self.space.is_mirror and holder.space:
                self.writer.amend(holder, uid=_alias(holder.space, uid))
            else:
                uid = _alias(self.space.name, uid)
        space = None if self.space.is_mirror else self.space.name
        values = self._values(card, set(Card._fields))
        values["is_life"] |= _lacks_reach(card) and self.reaches.get(card.content, "work") != "work"
        memory = Memory(0, uid, host=None, session_id=None, updated_at=self.exchange.now, space=space, **values)
        standing = Standing() if card.replaced_by else self.rivals.standing(memory)
        if standing.repeats and standing.repeats.content == memory.content:
            return Link(link.path, memory=self.rivals.join(standing.repeats, memory).id, changes=1)
        memory = self.writer.insert(memory)
        self.result.received += 1
        if card.replaced_by:
            self.successors[memory.id] = card.replaced_by
        return Link(link.path, memory=memory.id, changes=int(self.rivals.settle(memory, standing)))

    def _merge(self, link: Link, memory: Memory, card: Card) -> Link:
        local = self.exchange.card(memory, card)
        filed, card = card, card.completed_from(local)
        link = link._replace(changes=link.changes + (card != filed))
        base = link.base or self._likely_base(memory, local, card).digest()
        theirs = card.changed_since(base) & card.changed_since(local.digest())
        is_reworded = "content" in theirs
        is_outdated = "replaced_by" in theirs and card.replaced_by and local.content != card.content
        is_guarded = memory.space is None and not self.space.is_trusted
        if (is_reworded or is_outdated) and "content" in local.changed_since(base) and memory.is_live:
            fork = self._fork(link, memory)
            # The wording here has moved to the fork, and must not outlast it as this memory's history.
            memory = self.writer.supersede(memory, fork) if is_guarded else memory._replace(content=card.content)
            theirs.add("content")
        if is_guarded:
            return self._keep_own(link, memory, card, theirs)
        if "replaced_by" in theirs or is_reworded:
            self.successors[memory.id] = card.replaced_by
        if self.space.is_mirror and is_reworded and memory.content != card.content:
            self.writer.bar([memory.content])
        if values := self._values(card, theirs):
            self.writer.revise(memory, **values, faded=False)
        self.result.received += bool(theirs)
        return link

    def _likely_base(self, memory: Memory, local: Card, card: Card) -> Card:
        """With no record of the last sync, the file is the newer unless it has a wording that we replaced."""
        is_older = any(revision.content == card.content for revision in self.memories.revisions(memory.id))
        base = card if is_older and card.said_at <= local.said_at else local
        is_life = base.is_life and card.is_life  # So that a file never widens the reach.
        return base._replace(replaced_by=local.replaced_by if memory.space else None, is_life=is_life)

    def _keep_own(self, link: Link, memory: Memory, card: Card, theirs: set[str]) -> Link:
        """An untrusted space may retire the person's own memory, but not reword it: that one is injected."""
        name = self.space.name
        if "content" in theirs:
            link = self._add(link, card)
            self.exchange.spaces.unshare(name, memory.uid)
            self.writer.revise(memory, superseded_by=memory.superseded_by or link.memory)
            self.result.notes.append(f"Your #{memory.id} was reworded in {name}; that version is #{link.memory}.")
        elif "replaced_by" in theirs and card.replaced_by and memory.is_live:
            self.successors[memory.id] = card.replaced_by
            self.result.received += 1
            self.result.notes.append(f"Your #{memory.id} was replaced in {name}, and is now history.")
        return link

    def _fork(self, link: Link, memory: Memory) -> Memory:
        fork = self.writer.insert(memory._replace(id=0, uid=new_uid()))
        for evidence in self.memories.evidence(memory.id):
            self.writer.add_evidence(fork, evidence)
        if link.is_edited and not self.space.is_mirror:
            self.exchange.spaces.share(self.space.name, fork.uid)
        self._note_conflict(f"#{memory.id} was changed on both sides; your wording is kept as #{fork.id}.")
        return fork

    def _note_conflict(self, note: str) -> None:
        self.result.conflicts += 1
        self.result.notes.append(note)

    def _values(self, card: Card, names: set[str]) -> dict[str, Any]:
        now = self.exchange.now
        values = card._asdict() | {
            "project": self.exchange.project_of(card),
            "doubt_turn": None,
            "created_at": min(card.created_at or card.said_at or now, now),
            "said_at": min(card.said_at or card.created_at or now, now),
        }
        names = names | {_GOES_WITH[name] for name in names & _GOES_WITH.keys()}
        return {name: values[name] for name in names if name in Memory._fields}


def _lacks_reach(card: Card) -> bool:
    return not (card.is_full or card.is_life) and needs_reach(card.project, card.source, card.importance)


def _alias(space: str, uid: str) -> str:
    """The uid here of a file whose own is taken."""
    return hashed(f"{space}/{uid}")
