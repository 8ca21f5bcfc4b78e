"""What both directions of a sync work with."""

import time
from dataclasses import dataclass, field

from openmem.memories.writer import Writer
from openmem.models import Memory
from openmem.spaces.cards import RETIRED, Card, card_of, uid_at
from openmem.spaces.projects import Projects
from openmem.spaces.tombstones import Tombstone
from openmem.storage.space_files import Link, SpaceFiles
from openmem.storage.spaces import Space, SpaceTable


@dataclass
class Synced:
    """What the sync of one space did. No line here holds a memory's text."""

    space: str
    received: int = 0  # Memories and pages that are new or changed here.
    removed: int = 0
    sent: int = 0
    conflicts: int = 0
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # A line for each malformed file.
    failure: str | None = None

    @property
    def problems(self) -> list[str]:
        return [*self.skipped, *([self.failure] if self.failure else [])]


class Exchange:
    def __init__(self, writer: Writer, space: Space) -> None:
        self.writer = writer
        self.space = space
        self.memories = writer.store.memories
        self.spaces = SpaceTable(writer.store.db)
        self.files = SpaceFiles(writer.store.db, space)
        self.projects = Projects(writer.store)
        self.result = Synced(space.name)
        self.now = int(time.time())

    def memory_of(self, link: Link | None) -> Memory | None:
        return self.memories.get(link.memory) if link and link.memory else None

    def card(self, memory: Memory, published: Card | None = None) -> Card:
        """Return a memory's card. Its project keeps the name that it is `published` under, which others know it by."""
        project = self.projects.outward(memory.project)
        if published and published.project_id and self.project_of(published) == memory.project:
            project = published.project, published.project_id
        return self.fitting(card_of(memory, *project, self._successor(memory)))

    def fitting(self, card: Card) -> Card:
        return card if self.space.is_mirror else card.impersonal()

    def project_of(self, card: Card | Tombstone) -> str | None:
        return self.projects.inward(card.project, card.project_id)

    def is_sent_whole(self, link: Link) -> bool:
        """Whether the memory's changes may go. Other people get only those that the person made on purpose."""
        return self.space.is_mirror or bool(link.is_edited)

    def _successor(self, memory: Memory) -> str | None:
        if memory.superseded_by is None:
            return None
        link = self.files.of(memory.superseded_by) if memory.superseded_by != memory.id else None
        return uid_at(link.path) if link else RETIRED
