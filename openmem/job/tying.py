"""Tying what the agent in the conversation added to the owner's words that support it."""

from typing import NamedTuple

from openmem.extraction.base import Dialogue, Draft
from openmem.extraction.grounding import denies, invented, share_in
from openmem.extraction.pasted import own_words
from openmem.extraction.reach import allowed_reach
from openmem.extraction.verbatim import Verbatim
from openmem.job.drafts import is_forgotten, is_in_own_words, is_untouched, statement_of
from openmem.job.state import Job
from openmem.models import Evidence, Session
from openmem.scope import Agent, Filter
from openmem.storage.store import Store
from openmem.storage.writers import untied

PROMPTS_BACK = 3  # An agent may store something a few prompts after it was said,
LAG = 600  # and this many seconds after the last turn that its host has written down.
LEAST_QUOTED = 0.25  # The share of the agent's words that must stand in the quote,
LEAST_SUPPORTED = 0.5  # in the owner's turn with the line before it,
LEAST_OWNED = 0.6  # and in the owner's turn alone, for the memory to leave its project.


class Tie(NamedTuple):
    memory_id: int
    added: Evidence  # Its quote is what the agent wrote.
    draft: Draft  # The owner's words.

    def covers(self, draft: Draft) -> bool:
        """Tell whether the agent's memory stands in for a draft. For a request or a correction it must say the same."""
        restated = share_in(draft.content, self.added.quote) if draft.turn == self.draft.turn else 0
        if draft.is_protected:
            return restated >= LEAST_SUPPORTED and denies(draft.content) <= denies(self.added.quote)
        return restated >= LEAST_OWNED or self.draft.overlaps(draft.turn.id, draft.quote)


def find_ties(store: Store, writer: Verbatim, session: Session, dialogue: Dialogue, until: int) -> list[Tie]:
    spoken = [*dialogue.earlier, *dialogue.turns]
    here = Filter(Agent(session.project).scope()._replace(with_life=True), with_history=True)
    ties = []
    for memory_id, added in untied(store.db, spoken[0].said_at, until + LAG) if spoken else ():
        prompts = [turn for turn in spoken if turn.role == "owner" and turn.said_at <= added.said_at][-PROMPTS_BACK:]
        if not (prompts and store.memories.get(memory_id, here)):
            continue
        first, last = spoken.index(prompts[0]), spoken.index(prompts[-1])
        drafts = writer.extract(Dialogue(spoken[first : last + 1], spoken[:first]), least=0)
        if best := max(reversed(drafts), key=lambda draft: share_in(added.quote, draft.content), default=None):
            at = spoken.index(best.turn)
            around = "\n".join([own_words(best.turn.text), *(turn.text for turn in spoken[max(at - 1, 0) : at])])
            if share_in(added.quote, best.content) >= LEAST_QUOTED and share_in(added.quote, around) >= LEAST_SUPPORTED:
                ties.append(Tie(memory_id, added, best))
    return ties


def tie(job: Job, session: Session, found: Tie) -> None:
    """Give the agent's memory the owner's quote, and the reach and weight that those words deserve."""
    memories, writer, draft = job.store.memories, job.writer, found.draft
    memory, words = memories.get(found.memory_id), own_words(draft.turn.text)
    if not memory:
        return
    is_owned = share_in(memory.content, words) >= LEAST_OWNED and not invented(memory.content, words)
    is_owned = is_owned and denies(memory.content) == denies(draft.quote)
    reach = draft.reach if is_owned or draft.reach == "life" else "project"
    said = statement_of(draft._replace(reach=allowed_reach(reach, memory.content)), session, "")
    if is_forgotten(job, said):
        return
    quoted = said.evidence._replace(source=found.added.source)
    writer.add_evidence(memory, quoted)
    writer.rest_on(memory, [item for item in memories.evidence(memory.id) if item != found.added])
    if not (memory.by_agent and is_untouched(memory)):
        return
    if (memory.project, memory.is_life) == Agent(session.project).place or said.is_life:
        memory = writer.amend(memory, project=said.project, is_life=said.is_life, folder=said.folder)
    writer.amend(memory, importance=max(memory.importance, said.importance if is_owned else 0))
    for twin in filter(is_in_own_words, memories.resting_on([draft.turn.id])):
        if found.covers(draft) and all(draft.overlaps(item.turn, item.quote) for item in memories.evidence(twin.id)):
            writer.supersede(twin, memory)
