"""The step that judges the owner's turns against the memories that were said before them."""

from openmem.errors import ModelFailed
from openmem.inference.encoder import is_available
from openmem.job.state import Job
from openmem.storage.judged import unjudged

MOST_ROUNDS = 10


def judge_turns(job: Job) -> None:
    """A change makes a new memory, which a later turn may change again, so this goes round until all is judged."""
    try:
        for _ in range(MOST_ROUNDS if is_available() else 0):
            if not (pending := unjudged(job.store.db, job.settings.extract_headless)):
                return
            from openmem.job.updating import update_memories

            update_memories(job, pending)
    except ModelFailed as error:
        job.report.failures.append(str(error))
