"""Sessions, one at a time: for people, and for an agent that summarises one itself."""

import time
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.job.cutting import cut_session
from openmem.job.reading import catch_up, read
from openmem.job.report import Options
from openmem.job.state import Job, job_lock
from openmem.memories.validation import printable
from openmem.models import Session, Turn
from openmem.settings import Settings
from openmem.storage.sources import Source
from openmem.storage.store import Store
from openmem.storage.stretches import Extracted

BY_CALLER = "caller"  # The extractor of a stretch that `mark_done` closed.


class Sessions:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.job = Job(store, settings, Options())

    def pending(self) -> tuple[list[Session], list[Source]]:
        """Return the sessions with turns to extract, and the transcripts that cannot be read."""
        read(self.job)
        return self.store.stretches.pending_sessions(self.settings.extract_headless), self.job.report.waiting

    def catch_up(self) -> None:
        catch_up(self.job)

    def named(self, prefix: str) -> Session:
        read(self.job)
        return self.store.sessions.named(printable(prefix))

    def read(self, session: Session) -> list[Turn]:
        with self.store.transaction():
            self.store.sessions.note_reading(session.id)
            return list(self.store.turns.with_copies(session.id))

    def mark_done(self, session: Session, memory_count: int = 0) -> bool:
        """Count what `read` showed as extracted, so that later turns stay pending. Return whether any was pending."""
        if memory_count < 0:
            raise OpenMemError("The memory count is negative; give 0 or more.")
        with self.store.transaction():
            last_turn = self.store.sessions.take_reading(session.id)
            cut_session(self.store, session.id, last_turn=last_turn)
            pending = self.store.stretches.extracted_by(None)
            stretches = [
                stretch for stretch in pending if stretch.session == session.id and stretch.last_turn <= last_turn
            ]
            for stretch in stretches:
                self.store.stretches.finish(
                    stretch, BY_CALLER, memory_count if stretch == stretches[-1] else 0, int(time.time())
                )
        return bool(stretches)

    def history(self) -> list[Extracted]:
        return self.store.stretches.history()

    def restore(self, session: Session) -> list[Path]:
        from openmem.archive.restoring import Restorer

        with job_lock(self.settings):
            self.settle(session)
            return Restorer(self.store, session).restore()

    def settle(self, session: Session) -> None:
        from openmem.archive.reducing import Reducer

        Reducer(self.store).settle()
        if busy := [archive for archive in self.store.archives.of_session(session.id) if archive.state == "swapping"]:
            raise OpenMemError(f"{busy[0].path} is in use or cannot be written; close that session and try again.")
