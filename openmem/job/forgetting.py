"""Forgetting memories, turns, whole sessions or a project, with the archives of those sessions."""

import shutil
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NamedTuple

from openmem.archive.copies import archive_folder
from openmem.job.sessions import Sessions
from openmem.job.state import Job, job_lock
from openmem.memories.forgetting import Eraser, Forgotten
from openmem.models import Memory, Session, Turn
from openmem.scope import Scope


class Doomed(NamedTuple):
    memories: Sequence[Memory] = ()
    turns: Sequence[Turn] = ()
    sessions: Sequence[Session] = ()
    project: str | None = None  # Whose folders and remote go too.


def forget(job: Job, doomed: Doomed, asker: Scope | None = None, is_preview: bool = False) -> Forgotten:
    # The job could be archiving one of the sessions.
    with job_lock(job.settings) if doomed.sessions and not is_preview else nullcontext():
        return forget_within_run(job, doomed, asker, is_preview)


def forget_within_run(job: Job, doomed: Doomed, asker: Scope | None = None, is_preview: bool = False) -> Forgotten:
    sessions, eraser = Sessions(job.store, job.settings), Eraser(job.writer, asker, is_preview)
    with_files = () if is_preview or job.options.dry_run else doomed.sessions
    for session in with_files:
        sessions.settle(session)
    with eraser.erasing():
        for session in doomed.sessions:
            eraser.erase_session(session)
            sessions.mark_done(session)
            for archive in job.store.archives.of_session(session.id):
                job.store.archives.remove(archive)
        for turn in doomed.turns:
            eraser.erase_turn(turn)
        for memory in doomed.memories:
            eraser.delete(memory)
        if doomed.project:
            job.store.projects.forget(doomed.project)
    for session in with_files:
        if (folder := job.settings.folder / archive_folder(session)).exists():
            shutil.rmtree(folder)
    return eraser.result()
