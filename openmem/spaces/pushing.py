"""Publishing what changed here."""

from functools import cached_property

from openmem.memories.fingerprint import fingerprint
from openmem.models import MAX_MEMORY_CHARS, Memory
from openmem.scope import is_chat
from openmem.spaces.cards import MEMORIES, RETIRED, TOMBSTONES, Card, path_of, render, tombstone_of
from openmem.spaces.exchange import Exchange
from openmem.spaces.snapshot import Snapshot
from openmem.spaces.tombstones import Tombstone
from openmem.storage.memories import ANY
from openmem.storage.space_files import Link


def enlist(exchange: Exchange) -> None:
    """Give a file to each memory that should have one. From then on its changes are tracked, even in mid-push."""
    if exchange.space.is_read_only or not exchange.files.unlisted():
        return
    with exchange.writer.store.transaction():
        for memory in exchange.files.unlisted():
            if not exchange.files.at(path_of(memory.uid)):
                link = Link(path_of(memory.uid), memory=memory.id, changes=1, is_edited=bool(memory.edited_at))
                exchange.files.save(link)


class Push:
    def __init__(self, exchange: Exchange, snapshot: Snapshot) -> None:
        self.exchange = exchange
        self.snapshot = snapshot
        self.files = exchange.files
        self.outgoing: dict[str, bytes | None] = {}
        self.kept: list[Link] = []
        self.dropped: list[str] = []

    def run(self) -> None:
        enlist(self.exchange)
        store, clone = self.exchange.writer.store, self.snapshot.clone
        self.snapshot.load([link.path for link in self.files.waiting()])
        with store.transaction():
            self._withhold()
            for link in self.files.waiting():
                self._plan(link)
        sent = sum(path.startswith(MEMORIES) for path in self.outgoing)
        if self.outgoing:
            clone.push(self.outgoing, f"Sync {sent} {'memory' if sent == 1 else 'memories'}")
        entries = clone.entries(MEMORIES, TOMBSTONES) if self.outgoing else self.snapshot.entries
        with store.transaction():
            for link in self.kept:
                self.files.settle(link._replace(blob=entries[link.path].blob))
            for path in self.dropped:
                self.files.remove(path)
            for path in self.outgoing.keys() & entries.keys():
                if path.startswith(TOMBSTONES):
                    self.files.save(Link(path, entries[path].blob))
            self.exchange.spaces.record(self.exchange.space.name, head=clone.head)
        self.exchange.result.sent += sent

    def _withhold(self) -> None:
        """What was deleted or replaced before its first push never goes."""
        for link in self.files.waiting():
            memory = self.exchange.memory_of(link) if link.blob is None else None
            if link.blob is None and not (memory and memory.is_live and not is_chat(memory.project)):
                self.files.remove(link.path)

    def _plan(self, link: Link) -> None:
        memory, tombstone = self.exchange.memory_of(link), tombstone_of(link.path)
        published = self.snapshot.cards.get(link.path)
        if memory is None or is_chat(memory.project):
            self.outgoing |= {link.path: None} | ({} if memory else {tombstone: self._tombstone(link, published)})
            self.dropped.append(link.path)
        elif published or link.blob is None:
            card = self._next_card(link, memory, published)
            self.kept.append(link._replace(base=card.digest()))
            if not published or card.digest() != published.digest():
                self.outgoing[link.path] = render(card)
            if tombstone in self.snapshot.entries:
                self.outgoing[tombstone] = None
                self.dropped.append(tombstone)

    def _tombstone(self, link: Link, published: Card | None) -> bytes:
        """Name the wording, unless that would take a copy with it which the person has kept."""
        if not (self.exchange.space.is_mirror and published) or fingerprint(published.content) in self._wordings:
            return b""
        deleted_at = self.files.deleted_at(link.path) or published.said_at
        return Tombstone(fingerprint(published.content), deleted_at, published.project, published.project_id).render()

    @cached_property
    def _wordings(self) -> set[str]:
        return {fingerprint(memory.content) for memory in self.exchange.memories.find(ANY, order="id")}

    def _next_card(self, link: Link, memory: Memory, published: Card | None) -> Card:
        card = self.exchange.card(memory, published)
        if published is None:
            return card
        if card.replaced_by == RETIRED and not self._retires_for_others(memory):
            card = card._replace(replaced_by=published.replaced_by)
        if self.exchange.is_sent_whole(link) and len(card.content) <= MAX_MEMORY_CHARS:
            return card
        return published._replace(replaced_by=card.replaced_by)

    def _retires_for_others(self, memory: Memory) -> bool:
        """Only the person's own later words do: not an agent's, and not what happened in another space."""
        successor = self.exchange.memories.get(memory.superseded_by or 0)
        is_own = successor and successor != memory and not successor.by_agent and not successor.space
        return self.exchange.space.is_mirror or bool(is_own)
