"""The steps that choose which transcripts become stubs."""

from collections.abc import Iterator

from openmem.hosts.base import Transcript
from openmem.job.state import Job
from openmem.models import DAY, Session
from openmem.storage.sources import Source

IDLE_BEFORE_REDUCING = DAY


def finish_reducing(job: Job) -> None:
    """Finish what a run that died began, so that its late turns are read now."""
    _reduce(job, [])


def reduce(job: Job) -> None:
    # An archive is conversation text too.
    if job.is_idle and not job.options.no_wipe and job.settings.keep_conversations:
        _reduce(job, list(_due(job)))


def _due(job: Job) -> Iterator[tuple[Transcript, Source, Session]]:
    for host in job.settings.reduce:
        for source in job.store.sources.reducible(host, job.now - IDLE_BEFORE_REDUCING, job.settings.extract_headless):
            if (transcript := job.transcripts.get((source.path, source.part))) and source.session:
                session = job.store.sessions.get(source.session)
                if not job.settings.excludes_project(session.project):
                    yield transcript, source, session


def _reduce(job: Job, due: list[tuple[Transcript, Source, Session]]) -> None:
    if due or job.store.archives.in_state("swapping"):
        from openmem.archive.reducing import Reducer

        reducer = Reducer(job.store, job.options.dry_run)
        reducer.reduce_all(due, job.progress)
        if not job.options.dry_run:
            reducer.settle()
        job.report.reduced += reducer.reduced
        job.report.bytes_saved += reducer.bytes_saved
        job.report.failures += reducer.failures
