"""Deleting memories so that their text leaves every file of ours, and does not come back."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from openmem.files import locking
from openmem.memories.fingerprint import fingerprint
from openmem.memories.scrubbing import Scrubber, loose_stems
from openmem.memories.writer import Writer
from openmem.models import Evidence, Memory, Session, Turn
from openmem.scope import Scope
from openmem.storage.backups import carry_into_backups
from openmem.storage.creation import held_by_predecessor


class Forgotten(NamedTuple):
    memories: list[Memory]  # With their earlier copies.
    left_in_history: list[Memory]  # What the deleted memories had replaced.
    still_in: list[str]  # Transcripts, archives and other places that we do not rewrite.
    turns: list[tuple[Turn, str]]  # Outside `sessions`, each turn that loses words, and what is left of it.
    sessions: list[Session]
    requoted: list[Memory]  # These stay, but lose a quote or the words that it gave them.


class Eraser:
    """One act of forgetting. `asker` is the scope of an agent that asks for it. A preview is rolled back."""

    def __init__(self, writer: Writer, asker: Scope | None = None, is_preview: bool = False) -> None:
        self.writer = writer
        self.store = writer.store
        self.is_preview = is_preview
        self.scrubber = Scrubber(writer.store, asker)
        self.now = int(time.time())
        self.deleted: dict[int, Memory] = {}
        self.sessions: list[Session] = []
        self.orphans: set[int] = set()
        self.originals: set[int] = set()  # Sessions that keep turns which a forgotten fork repeated.
        self.unreached: list[Path] = []  # Backups that could not be changed.
        self.is_flushed = True

    @contextmanager
    def erasing(self) -> Iterator[None]:
        if self.is_preview:
            with self.store.transaction():
                yield
                self.store.db.rollback()
            return
        with self.writer.changing():
            yield
            self.store.optimize()
        if not self.writer.is_rehearsal:
            with locking(self.writer.settings.folder):
                self.unreached = carry_into_backups(self.store, self.scrubber.requoted | set(self.deleted))
            self.is_flushed = self.store.empty_wal(wait=3)

    def delete(self, doomed: Memory) -> None:
        """Delete a memory, and the copies of it in its history."""
        if memory := self.store.memories.get(doomed.id):
            wording = fingerprint(memory.content)
            for copy in [memory, *(old for old in self._history(memory) if fingerprint(old.content) == wording)]:
                self._delete_one(copy.id)

    def erase_turn(self, turn: Turn, left: str = "") -> None:
        """Remove all of a turn but what is `left`, the assistant's repeats, and memories that nothing else supports."""
        for memory in self.store.memories.resting_on([turn.id]):
            evidence = self.store.memories.evidence(memory.id)
            kept = [item for item in evidence if item.turn != turn.id or (left and item.quote in left)]
            self._take_evidence(memory, kept)
        self.scrubber.erase(turn, left)

    def erase_session(self, session: Session) -> None:
        """Remove a session's turns, and the memories that nothing else supports."""
        originals, forks = self.store.turns.sharing_with(session.id)
        self.store.turns.erase_session(session.id)
        self.store.sessions.forget(session.id, self.now)
        for memory in self.store.memories.of_session(session.name):
            evidence = self.store.memories.evidence(memory.id)
            self._take_evidence(memory, [item for item in evidence if item.session_id != session.name])
        self.sessions.append(session)
        self.originals |= originals
        self.scrubber.sessions |= {session.id, *forks}

    def result(self) -> Forgotten:
        history, requoted = (
            list(filter(None, map(self.store.memories.get, sorted(ids - self.deleted.keys()))))
            for ids in (self.orphans, self.scrubber.requoted)
        )
        gone = {session.id for session in self.sessions}
        still_in = sorted(map(str, {*self._holders(gone), *self.unreached}))
        for original in map(self.store.sessions.get, sorted(self.originals - gone)):
            still_in.append(f"session {original.name}, which keeps the turns that the two share")
        if not self.is_flushed:
            still_in.append(f"{self.store.path}, until the program that is reading it has finished")
        turns = [cut for _, cut in sorted(self.scrubber.cuts.items()) if cut[0].session not in gone]
        return Forgotten(list(self.deleted.values()), history, still_in, turns, self.sessions, requoted)

    def _delete_one(self, memory_id: int) -> None:
        memories = self.store.memories
        if not (memory := memories.get(memory_id)):
            return
        evidence = memories.evidence(memory.id)
        wordings = {memory.content, *(revision.content for revision in memories.revisions(memory.id))}
        # "Go with 1" is a quote too, but says nothing of its own.
        topic = {stem for stem in loose_stems(" ".join(wordings), only_telling=True) if len(stem) > 1}
        texts = wordings | {item.quote for item in evidence if loose_stems(item.quote) & topic}
        self.writer.bar(texts, None if memory.is_life else memory.project)
        self.orphans |= {old.id for old in memories.replaced_by(memory.id)}
        self.scrubber.requoted |= {quoting.id for quoting in self.writer.delete(memory)}
        self.deleted[memory.id] = memory
        self.scrubber.scrub(memory, evidence, texts)

    def _take_evidence(self, found: Memory, kept: list[Evidence]) -> None:
        """Leave a memory only this evidence, and no words that only the rest of it said."""
        if not kept:
            self.delete(found)
        elif memory := self.store.memories.get(found.id):
            lost = [item for item in self.store.memories.evidence(memory.id) if item not in kept]
            gone, left = (loose_stems(" ".join(item.quote for item in items)) for items in (lost, kept))
            self.writer.rest_on(memory, kept)
            said = loose_stems(memory.content)
            if said & gone - left and said & left and not memory.edited_at:
                self.writer.amend(memory, content=max((item.quote for item in kept), key=len))
            self.scrubber.requoted.add(memory.id)

    def _history(self, memory: Memory) -> Iterator[Memory]:
        waiting, seen = [memory], {memory.id}
        while waiting:
            for old in self.store.memories.replaced_by(waiting.pop().id):
                if old.id not in seen:
                    seen.add(old.id)
                    waiting.append(old)
                    yield old

    def _holders(self, gone: set[int]) -> Iterator[Path]:
        folder, db = self.writer.settings.folder, self.store.path
        for session in self.scrubber.sessions:
            if session not in gone:
                yield from (folder / archive.file for archive in self.store.archives.of_session(session))
            sources = self.store.sources.of_session(session)
            yield from (path for source in sources if source.state != "stub" and (path := Path(source.path)).exists())
        if self.deleted:
            yield from held_by_predecessor(db, list(self.deleted.values()))
        if self.deleted or self.scrubber.sessions:
            yield from (path for path in folder.glob("*.damaged-*") if path.name.startswith(db.name))
