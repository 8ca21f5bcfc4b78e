"""The step that decides which stretches are due, and has them distilled."""

import os
import time

from openmem.job.cutting import cut_session
from openmem.job.state import Job
from openmem.models import HOUR

LONGEST_WAIT = 6 * HOUR  # A stretch that ended this long ago goes even while the owner is typing.


def extract(job: Job) -> None:
    if job.settings.once_a_day and not job.options.force and job.store.runs.extracted_all_since(_midnight(job.now)):
        job.report.skipped = "extraction has run today, and `once_a_day` is on"
    else:
        _extract_due(job)
    job.report.stretches_pending = len(job.store.stretches.extracted_by(None))


def _extract_due(job: Job) -> None:
    store = job.store
    if uncut := store.stretches.uncut_sessions(job.settings.extract_headless):
        with store.transaction():
            for session in uncut:
                cut_session(store, session, None if job.is_idle else job.now - LONGEST_WAIT)
    if not job.is_idle:
        job.report.skipped = f"you typed to an agent in the last {job.settings.compress_inactivity:g} hours"
    pending = [stretch for stretch in store.stretches.extracted_by(None) if _is_wanted(job, stretch.session)]
    if pending or job.options.redo:
        from openmem.job.distilling import Distiller

        Distiller(job.writer, job.options, job.report).run(pending, job.progress)
        job.extracted_all = job.is_idle and not store.stretches.extracted_by(None)


def _is_wanted(job: Job, session_id: int) -> bool:
    """Check that a session has not been excluded since it was read, and drop what is left of a deleted one."""
    session = job.store.sessions.get(session_id)
    sources = job.store.sources.of_session(session_id)
    if session.name in job.deleted and not any((source.path, source.part) in job.transcripts for source in sources):
        job.store.turns.erase_unextracted(session_id)
    return not (session.project and os.path.isabs(session.project) and job.settings.excludes(session.project))


def _midnight(now: int) -> int:
    return int(time.mktime((*time.localtime(now)[:3], 0, 0, 0, 0, 0, -1)))
