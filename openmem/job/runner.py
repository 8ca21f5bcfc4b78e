"""The hourly job: read, extract, reduce, tidy. Each step is imported only when it has work to do."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from openmem.errors import Busy, OpenMemError
from openmem.files import locking, modified_at
from openmem.hosts.base import Transcript
from openmem.hosts.registry import find_sources
from openmem.job.cutting import cut_session
from openmem.job.log import write_log
from openmem.job.report import Options, Report, no_progress
from openmem.job.tidying import tidy
from openmem.models import CLOCK_SKEW, DAY, HOUR, Progress, Run, Session
from openmem.search.finder import Finder
from openmem.settings import Settings
from openmem.storage.connection import explaining
from openmem.storage.sources import Source
from openmem.storage.spaces import has_spaces
from openmem.storage.store import Store

if TYPE_CHECKING:
    from openmem.memories.writer import Writer

LONGEST_WAIT = 6 * HOUR  # A stretch that ended this long ago goes even while the owner is typing.
IDLE_BEFORE_REDUCING = DAY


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
        self.sources: dict[tuple[str, str], Transcript] = {}
        self.deleted: set[str] = set()  # The names of sessions that the person deleted in their host.
        self.extracted_all = False

    @cached_property
    def writer(self) -> "Writer":
        from openmem.memories.writer import Writer

        return Writer(self.store, self.settings, self.finder, is_rehearsal=self.options.dry_run)

    def run(self) -> Report:
        if self.options.dry_run:
            self._work()
            return self.report
        try:
            with job_lock(self.settings):
                try:
                    with explaining(self.store.path):
                        self._work()
                        self._sync()
                        tidy(self)
                except Exception as error:
                    known = isinstance(error, OpenMemError | OSError)
                    self.report.failures.append(
                        str(error) if known else f"The job crashed with {type(error).__name__}."
                    )
                    raise
                finally:
                    self._record()
        except Busy:
            self.report.skipped = "another run is under way"
        return self.report

    def read(self) -> None:
        """Store the new turns of every transcript."""
        versions = self._list()
        for bookmark in self.store.sources.waiting():
            if (bookmark.path, bookmark.part) not in self.sources:
                self.store.sources.remove(bookmark)
        self._take_in(self._changed(versions))
        self.report.waiting = self.store.sources.waiting()

    def catch_up(self) -> None:
        """Store the last day's new turns, of the hosts that the job reads already."""
        versions = self._list()
        hosts = {source.host for key, source in self.sources.items() if key in versions}
        self._take_in([s for s in self._changed(versions) if s.host in hosts and modified_at(s.path) > self.now - DAY])

    def _list(self) -> dict[tuple[str, str], str]:
        """Find the transcripts, and return the versions that were read."""
        found = list(find_sources(self.settings))
        self.sources = {(source.path, source.part): source for source in found if not source.is_deleted}
        self.deleted = {os.path.basename(source.path).partition(".jsonl")[0] for source in found if source.is_deleted}
        return self.store.sources.versions()

    def _changed(self, versions: dict[tuple[str, str], str]) -> list[Transcript]:
        return [source for key, source in self.sources.items() if versions.get(key) != source.version]

    def _take_in(self, sources: list[Transcript]) -> None:
        if sources:
            from openmem.job.reading import Intake

            Intake(self.writer, self.report).read_all(sources, self.progress)

    def _work(self) -> None:
        self._reduce([])  # Finishes what a run that died began, so that its late turns are read now.
        self.read()
        last_typed = self.store.sessions.last_typed(self.now + CLOCK_SKEW) or 0
        is_idle = self.options.force or max(self.now - last_typed, 0) >= self.settings.compress_inactivity * HOUR
        if (
            self.settings.once_a_day
            and not self.options.force
            and self.store.runs.extracted_all_since(self._midnight())
        ):
            self.report.skipped = "extraction has run today, and `once_a_day` is on"
        else:
            self._extract(is_idle)
        self.report.stretches_pending = len(self.store.stretches.extracted_by(None))
        # An archive is conversation text too.
        if is_idle and not self.options.no_wipe and self.settings.keep_conversations:
            self._reduce(list(self._due_for_reducing()))

    def _extract(self, is_idle: bool) -> None:
        if uncut := self.store.stretches.uncut_sessions(self.settings.extract_headless):
            with self.store.transaction():
                for session in uncut:
                    cut_session(self.store, session, None if is_idle else self.now - LONGEST_WAIT)
        if not is_idle:
            self.report.skipped = f"you typed to an agent in the last {self.settings.compress_inactivity:g} hours"
        pending = [span for span in self.store.stretches.extracted_by(None) if self._is_wanted(span.session)]
        if pending or self.options.redo:
            from openmem.job.distilling import Distiller

            Distiller(self.writer, self.options, self.report).run(pending, self.progress)
            self.extracted_all = is_idle and not self.store.stretches.extracted_by(None)

    def _is_wanted(self, session_id: int) -> bool:
        """Check that a session has not been excluded since it was read, and drop what is left of a deleted one."""
        session = self.store.sessions.get(session_id)
        sources = self.store.sources.of_session(session_id)
        if session.name in self.deleted and not any((source.path, source.part) in self.sources for source in sources):
            self.store.turns.erase_unextracted(session_id)
        return not (session.project and os.path.isabs(session.project) and self.settings.excludes(session.project))

    def _due_for_reducing(self) -> Iterator[tuple[Transcript, Source, Session]]:
        for host in self.settings.reduce:
            for bookmark in self.store.sources.reducible(
                host, self.now - IDLE_BEFORE_REDUCING, self.settings.extract_headless
            ):
                if (source := self.sources.get((bookmark.path, bookmark.part))) and bookmark.session:
                    yield source, bookmark, self.store.sessions.get(bookmark.session)

    def _reduce(self, due: list[tuple[Transcript, Source, Session]]) -> None:
        if due or self.store.archives.in_state("swapping"):
            from openmem.archive.reducing import Reducer

            reducer = Reducer(self.store, self.options.dry_run)
            reducer.reduce_all(due, self.progress)
            if not self.options.dry_run:
                reducer.settle()
            self.report.reduced += reducer.reduced
            self.report.bytes_saved += reducer.bytes_saved
            self.report.failures += reducer.failures

    def _sync(self) -> None:
        if has_spaces(self.store.db):
            from openmem.spaces.spaces import Spaces

            for result in Spaces(self.writer).sync():
                self.report.warnings += result.skipped
                self.report.failures += [result.failure] if result.failure else []

    def _record(self) -> None:
        report = self.report
        problem = next(iter(report.failures), None) or self._blindness()
        run = Run(
            self.now,
            max(self.now, int(time.time())),
            self.extracted_all,
            report.added,
            report.replaced,
            report.bytes_saved,
            problem,
        )
        # Whatever stopped the run, such as a full disk, must not be hidden by a failure to record it.
        with suppress(sqlite3.Error):
            self.store.runs.add(run)
        with suppress(OSError):
            write_log(self.settings.log_file, json.dumps(report.figures() | {"reduced": len(report.reduced)}))

    def _blindness(self) -> str | None:
        """Say so if a host's newest conversation cannot be read. One old, bad file is no failure of the job."""
        hosts = self.store.sessions.by_host() if self.report.waiting else {}
        for item in self.report.waiting:
            if modified_at(item.path) > (hosts.get(item.host, (0, None))[1] or 0):
                return f"{item.path}: {item.state}. {item.problem}"
        return None

    def _midnight(self) -> int:
        return int(time.mktime((*time.localtime(self.now)[:3], 0, 0, 0, 0, 0, -1)))
