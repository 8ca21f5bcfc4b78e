"""The step that judges the owner's turns against the memories that were said before them."""

from collections.abc import Collection

from openmem.errors import ModelFailed
from openmem.inference.encoder import is_available
from openmem.job.state import Job
from openmem.storage.judged import unjudged

MOST_ROUNDS = 10


def judge_turns(job: Job, sessions: Collection[int] | None = None) -> None:
    """A change makes a new memory, which a later turn may change again, so this goes round until all is judged."""
    try:
        for _ in range(MOST_ROUNDS if is_available() else 0):
            pending = unjudged(job.store.db, job.settings.extract_headless)
            if not (pending := [behind for behind in pending if sessions is None or behind.session in sessions]):
                return
            from openmem.job.updating import update_memories

            update_memories(job, pending, is_brief=sessions is not None)
    except ModelFailed as error:
        job.report.failures.append(str(error))
