"""The step that looks once more at the memories that an earlier release extracted."""

from typing import TYPE_CHECKING, Any

from openmem.errors import ModelFailed
from openmem.inference.encoder import is_available
from openmem.job.state import Job
from openmem.models import Evidence, Memory, Turn
from openmem.scope import Filter
from openmem.storage.writers import mark_sorted, unsorted

if TYPE_CHECKING:
    from openmem.extraction.base import Draft

BATCH = 200


def clean_up(job: Job) -> None:
    """Demote what the picker would not inject, and give back to every agent what is clearly about work."""
    try:
        while (waiting := unsorted(job.store.db, BATCH)) and is_available():
            found = {memory_id: job.store.memories.get(memory_id) for memory_id in waiting}
            changes = {memory: _changes(job, memory, waiting[memory.id]) for memory in found.values() if memory}
            with job.writer.changing():
                for memory, changed in changes.items():
                    if changed and job.store.memories.get(memory.id) == memory:
                        job.writer.revise(memory, **changed)
                for memory_id in waiting:
                    mark_sorted(job.store.db, memory_id)
    except ModelFailed as error:
        job.report.failures.append(str(error))


def _changes(job: Job, memory: Memory, was_global: bool) -> dict[str, Any]:
    from openmem.extraction.base import REJECTED, SUGGESTED
    from openmem.extraction.reach import allowed_reach
    from openmem.inference.picker import LIKELY
    from openmem.job.drafts import is_untouched

    if not is_untouched(memory):
        return {}
    evidence = job.store.memories.evidence(memory.id)[-3:] or [Evidence(memory.content, memory.said_at, memory.source)]
    found = [(item.session_id, draft) for item in evidence for draft in _picked_again(job, item)]
    drafts = [draft for _, draft in found]
    changes: dict[str, Any] = {}
    likely_in = {session for session, draft in found if draft.score >= LIKELY}
    if memory.source.startswith("extracted:") and len(likely_in) < 2 and not any(draft.is_sure for draft in drafts):
        changes["importance"] = min(memory.importance, SUGGESTED if likely_in else REJECTED)
    reaches = {allowed_reach(draft.reach, memory.content) for draft in drafts} or {
        allowed_reach("project", memory.content)
    }
    if was_global and "life" in reaches:
        is_requested = any(draft.is_requested for draft in drafts)
        changes |= {"project": memory.project if is_requested else None, "is_life": True}
    elif was_global and reaches == {"work"}:
        changes |= {"project": None, "is_life": False}
    return changes


def _picked_again(job: Job, said: Evidence) -> list["Draft"]:
    """Return what the picker makes of quoted words: in their conversation if that is still stored."""
    from openmem.extraction.base import Dialogue
    from openmem.extraction.verbatim import verbatim
    from openmem.job.drafts import dialogue_of

    turn = job.store.turns.get(said.turn or 0, Filter())
    if not (turn and said.quote in turn.text):
        return verbatim().extract(Dialogue([Turn("owner", said.quote, said.said_at)]), least=0)
    dialogue = dialogue_of(job.store, turn.session, turn.id, turn.id)
    return [draft for draft in verbatim().extract(dialogue, least=0) if draft.overlaps(turn.id, said.quote)]
