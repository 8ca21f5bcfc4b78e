"""The end of each run: spaces, fading, indexes, the backup and missing vectors."""

import time

from openmem.errors import ModelFailed
from openmem.files import locking, modified_at
from openmem.job.state import Job
from openmem.models import DAY
from openmem.storage.paths import backup_path
from openmem.storage.spaces import has_spaces


def sync(job: Job) -> None:
    if has_spaces(job.store.db):
        from openmem.spaces.spaces import Spaces

        for result in Spaces(job.writer).sync():
            job.report.warnings += result.skipped
            job.report.failures += [result.failure] if result.failure else []


def tidy(job: Job) -> None:
    store, settings = job.store, job.settings
    day = time.strftime("%Y-%m-%d", time.localtime(job.now))
    backed_up_at = modified_at(backup_path(store.path, day))
    if not settings.keep_conversations:
        _erase_conversations(job)
    if not backed_up_at:
        with job.writer.changing():
            job.writer.age(job.now)
            store.runs.prune(job.now - 30 * DAY)
        store.optimize()
    # Every write refreshes the cache, so its time tells whether the backup is behind.
    if job.report.reduced or modified_at(settings.cache_file) > backed_up_at:
        from openmem.storage.backups import back_up

        with locking(settings.folder):
            back_up(store, day)
    try:
        job.finder.fill(None if job.options.force else 60 * settings.model_minutes, job.progress)
    except ModelFailed as error:
        job.report.failures.append(str(error))
    store.empty_wal()


def _erase_conversations(job: Job) -> None:
    with job.store.transaction():
        erased = job.store.turns.erase_extracted(with_headless=not job.settings.extract_headless)
    if erased:
        from openmem.memories.forgetting import Eraser

        with Eraser(job.writer).erasing():
            pass  # Takes the erased text out of the indexes, the backups and the WAL.
