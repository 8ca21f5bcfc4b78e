"""Bringing what changed in a space into the database."""

from openmem.memories.fingerprint import fingerprint
from openmem.memories.forgetting import Eraser
from openmem.models import Memory
from openmem.spaces.cards import MEMORIES, PAGES, TOMBSTONES, is_unchosen, path_of, tombstone_of
from openmem.spaces.exchange import Exchange
from openmem.spaces.merging import Merger
from openmem.spaces.pages import erase_page, store_page
from openmem.spaces.snapshot import Snapshot
from openmem.spaces.tombstones import Tombstone
from openmem.storage.space_files import Link


def drop(eraser: Eraser, memory: Memory) -> None:
    """Erase someone else's memory. Its words stay in the person's conversations, which a space may not edit."""
    eraser.writer.delete(memory)
    eraser.deleted[memory.id] = memory


class Pull:
    def __init__(self, exchange: Exchange, snapshot: Snapshot, last_head: str | None) -> None:
        self.exchange = exchange
        self.snapshot = snapshot
        self.last_head = last_head
        self.writer, self.space, self.files = exchange.writer, exchange.space, exchange.files
        self.result = exchange.result
        self.eraser = Eraser(self.writer)

    def run(self) -> None:
        entries, known = self.snapshot.entries, self.files.all()
        changed = [path for path, entry in entries.items() if path not in known or known[path].blob != entry.blob]
        gone = [path for path, link in known.items() if link.blob and path not in entries]
        buried = [path for path in changed if path.startswith(TOMBSTONES)]
        self.snapshot.load(changed)
        pages = self.files.pages()
        stale = [session for path, session in pages.items() if path not in entries or path in self.snapshot.pages]
        is_reset = self._is_reset([path for path in gone if known[path].memory and tombstone_of(path) not in entries])
        self.writer.finder.prepare(card.content for card in self.snapshot.cards.values())
        merger = Merger(self.exchange, self.snapshot.cards)
        with self.eraser.erasing() if gone or stale or buried else self.writer.changing():
            self._take(merger, changed, stale)
            for path in gone:
                self._lose(path, is_reset and tombstone_of(path) not in entries)
            for path in buried:
                self._bury(path.removeprefix(TOMBSTONES), known)
            if self.space.is_mirror:
                self._bar([stone for path in buried if (stone := self.snapshot.tombstones.get(path))])
            self.exchange.spaces.record(self.space.name, head=self.snapshot.clone.head)

    def _is_reset(self, missing: list[str]) -> bool:
        """Whether files are missing because the repository was emptied or rewritten, and not each on purpose."""
        if not missing:
            return False
        is_emptied = len(missing) > 1 and not any(path.startswith(MEMORIES) for path in self.snapshot.entries)
        if not is_emptied and self.snapshot.clone.descends_from(self.last_head):
            return False
        self.result.notes.append(
            f"{self.space.name} was emptied or its history was rewritten. Your own memories go back into it; "
            "other people's are kept as history until their files return."
        )
        return True

    def _take(self, merger: Merger, changed: list[str], stale: list[int]) -> None:
        store, snapshot = self.writer.store, self.snapshot
        for session in stale:
            erase_page(store, session)
        for path in changed:
            blob = snapshot.entries[path].blob
            if path in snapshot.cards:
                merger.take(path, blob, snapshot.cards[path])
                continue
            self.files.save(
                (self.files.at(path) or Link(path))._replace(blob=blob, problem=snapshot.problems.get(path))
            )
            if path in snapshot.pages:
                store_page(store, f"{self.space.name}/{path}", snapshot.pages[path], self.exchange.now)
                self.result.received += 1
        merger.finish()

    def _lose(self, path: str, is_reset: bool) -> None:
        link = self.files.at(path)
        memory = self.exchange.memory_of(link)
        self.files.remove(path)
        self.result.removed += path.startswith(PAGES)
        if not (link and memory) or (is_reset and memory.space is None):
            return
        if self._is_reworded(link, memory):
            self.files.save(Link(path, memory=memory.id, changes=1, is_edited=True))
            self.result.conflicts += 1
            self.result.notes.append(f"#{memory.id} was deleted in the space while you reworded it, so it stays.")
        elif memory.space and not is_reset:
            drop(self.eraser, memory)
            self.result.removed += 1
        elif self.space.is_mirror and tombstone_of(path) in self.snapshot.entries:
            self._erase(memory)
        else:
            self._retire(memory, is_reset)

    def _is_reworded(self, link: Link, memory: Memory) -> bool:
        if not (link.base and link.changes and memory.is_live and self.exchange.is_sent_whole(link)):
            return False
        return "content" in self.exchange.card(memory).changed_since(link.base)

    def _bury(self, uid: str, known: dict[str, Link]) -> None:
        """Keep a memory that was deleted before this database knew of its file from going back into the space."""
        path, memory = path_of(uid), self.exchange.memories.by_uid(uid)
        if not memory or path in self.snapshot.entries or known.get(path, Link(path)).blob:
            return
        if path in known or memory.space == self.space.name:
            self.files.remove(path)
            stone = self.snapshot.tombstones.get(TOMBSTONES + uid)
            kept_at = max(memory.said_at, memory.reviewed_at or 0)
            if not self.space.is_mirror or (not stone and memory.edited_at):
                self._retire(memory, is_reset=False)
            elif not stone or kept_at <= stone.deleted_at:
                self._erase(memory)

    def _bar(self, stones: list[Tombstone]) -> None:
        """Forget what was deleted elsewhere as of that moment, also where this machine has just read it again."""
        waiting = self.files.waiting() if stones else []
        unpublished = [memory for link in waiting if not link.blob and (memory := self.exchange.memory_of(link))]
        bars = {
            (stone.fingerprint, self.exchange.project_of(stone)): min(stone.deleted_at, self.exchange.now)
            for stone in sorted(stones, key=lambda stone: stone.deleted_at)
        }
        for memory in unpublished:
            deleted_at = bars.get((fingerprint(memory.content), memory.project), -1)
            if memory.said_at <= deleted_at and is_unchosen(self.exchange.card(memory)):
                self._erase(memory)
        for (wording, project), deleted_at in bars.items():
            self.writer.bar_fingerprints([wording], deleted_at, project)

    def _erase(self, memory: Memory) -> None:
        self.eraser.delete(memory)
        self.result.removed += 1

    def _retire(self, memory: Memory, is_reset: bool) -> None:
        self.exchange.spaces.unshare(self.space.name, memory.uid)
        if memory.is_live:
            self.writer.retire(memory)
            self.result.removed += 1
            if not is_reset:
                self.result.notes.append(
                    f"#{memory.id} was deleted in {self.space.name}, and is now history; "
                    f"`openmem update {memory.id} --revive` brings it back."
                )
