"""What the steps of one run share."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from openmem.errors import Busy
from openmem.files import locking
from openmem.hosts.base import Transcript
from openmem.job.report import Options, Report, no_progress
from openmem.models import CLOCK_SKEW, HOUR, Progress
from openmem.search.finder import Finder
from openmem.settings import Settings
from openmem.storage.store import Store

if TYPE_CHECKING:
    from openmem.memories.writer import Writer


@contextmanager
def job_lock(settings: Settings) -> Iterator[None]:
    lock = settings.db.with_name(f"{settings.db.name}.lock")
    lock.touch(mode=0o600)
    with ExitStack() as stack:
        try:
            stack.enter_context(locking(lock, wait=False))
        except BlockingIOError:
            raise Busy("The hourly job is running; try again when it has finished.") from None
        yield


class Job:
    """One run. For a dry run, `store` is a temporary copy."""

    def __init__(
        self,
        store: Store,
        settings: Settings,
        options: Options,
        progress: Progress = no_progress,
        now: int | None = None,
    ) -> None:
        self.store = store
        self.settings = settings
        self.options = options
        self.progress = progress
        self.now = int(time.time()) if now is None else now
        self.report = Report()
        self.finder = Finder(store, settings)
        self.transcripts: dict[tuple[str, str], Transcript] = {}  # By path and part.
        self.deleted_transcripts: list[Transcript] = []  # By the person, in their host.
        self.extracted_all = False

    @cached_property
    def writer(self) -> "Writer":
        from openmem.memories.writer import Writer

        return Writer(self.store, self.settings, self.finder, is_rehearsal=self.options.dry_run)

    @cached_property
    def is_idle(self) -> bool:
        """Whether the owner has stopped typing. Ask only once the transcripts are read."""
        last_typed = self.store.sessions.last_typed(self.now + CLOCK_SKEW) or 0
        return self.options.force or max(self.now - last_typed, 0) >= self.settings.compress_inactivity * HOUR
