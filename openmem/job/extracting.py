"""The step that closes the stretches that are due, after a model has read them if there is one."""

import time

from openmem.job.cutting import cut_session
from openmem.job.state import Job
from openmem.models import HOUR
from openmem.storage.stretches import Stretch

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
    pending = [stretch for stretch in store.stretches.extracted_by(None) if _is_picked(job, stretch)]
    if pending or job.options.redo:
        from openmem.job.distilling import Distiller

        Distiller(job).run(pending)
        job.extracted_all = job.is_idle and not store.stretches.extracted_by(None)


def _is_picked(job: Job, stretch: Stretch) -> bool:
    return stretch.last_turn <= job.store.stretches.picked_to(stretch.session)


def _midnight(now: int) -> int:
    return int(time.mktime((*time.localtime(now)[:3], 0, 0, 0, 0, 0, -1)))
