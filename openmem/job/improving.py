"""Putting a model's memories in the place of those in the owner's own words."""

from collections.abc import Iterator
from contextlib import contextmanager

from openmem.extraction.base import REJECTED, REQUESTED, Dialogue, Draft
from openmem.extraction.pasted import own_words
from openmem.extraction.rewriting import Rewriter
from openmem.job.drafts import confirm, is_forgotten, is_in_own_words, statement_of
from openmem.job.state import Job
from openmem.memories.reconciling import Statement
from openmem.memories.validation import valid_content
from openmem.memories.writer import EXTRACTED
from openmem.models import Memory, Session
from openmem.scope import Agent, Filter

MOST_KNOWN = 24


def bearing_on(job: Job, session: Session, dialogue: Dialogue) -> list[Memory]:
    """Return the earlier memories nearest to the owner's turns, of those that the session's agent may be told."""
    where = Filter(Agent(session.project).scope(), until=dialogue.turns[0].said_at, trusted_only=True)
    prompts = [own_words(turn.text).strip()[:500] for turn in dialogue.turns if turn.role == "owner"]
    nearest = [[memory for memory, _ in job.finder.neighbours(prompt, where, limit=3)] for prompt in prompts]
    by_rank = (memory for rank in range(3) for found in nearest for memory in found[rank : rank + 1])
    return list(dict.fromkeys(memory for memory in by_rank if not memory.is_suggestion))[:MOST_KNOWN]


@contextmanager
def take_reading(job: Job, name: str, session: Session, dialogue: Dialogue, drafts: list[Draft]) -> Iterator[None]:
    """Reword and confirm what the model also found, demote what it passed over, and add the rest.

    The block runs in the same transaction.
    """
    memories, turns = job.store.memories, {turn.id for turn in dialogue.turns}
    with job.writer.changing([statement_of(draft, session, name) for draft in drafts]):
        left = [draft for draft in drafts if not is_forgotten(job, statement_of(draft, session, name))]
        for memory in sorted(memories.resting_on(turns), key=lambda memory: -memory.importance):
            evidence = memories.evidence(memory.id)
            # What was asked for, was said elsewhere too or has replaced something keeps its weight.
            is_requested = memory.importance == REQUESTED
            is_firm = (
                is_requested or any(item.turn not in turns for item in evidence) or memories.replaced_by(memory.id)
            )
            match = next(((d, item) for d in left for item in evidence if d.overlaps(item.turn, item.quote)), None)
            if match:
                left.remove(match[0])
                draft = match[0]._replace(quote=match[1].quote, is_requested=match[0].is_requested or is_requested)
                if is_in_own_words(memory):
                    _adopt(job, memory, statement_of(draft, session, name), draft, bool(is_firm))
            elif is_in_own_words(memory) and not is_firm and memory.importance > REJECTED:
                job.writer.revise(memory, importance=REJECTED)
        outcomes = [
            job.writer.remember(statement_of(draft, session, name), replaces=_replaced(job, draft)) for draft in left
        ]
        yield
    confirm(job, outcomes)


def _adopt(job: Job, memory: Memory, said: Statement, draft: Draft, is_firm: bool) -> None:
    job.writer.revise(
        memory,
        content=said.content,
        category=said.category,
        importance=max(said.importance, memory.importance if is_firm else 0),
        source=said.evidence.source,
        project=said.project,
        is_life=said.is_life,
        folder=said.folder,
    )
    job.report.reworded += said.content != memory.content
    if replaced := _replaced(job, draft):
        job.report.replaced += len(job.writer.remember(said, replaces=replaced).replaced)


def _replaced(job: Job, draft: Draft) -> list[Memory]:
    """The memory that the model named is read again, since it may have changed meanwhile."""
    memory = job.store.memories.get(draft.replaces.id) if draft.replaces else None
    return [memory] if memory else []


@contextmanager
def reword(job: Job, rewriter: Rewriter, dialogue: Dialogue) -> Iterator[None]:
    """Have a small model rewrite what a stretch injects. The block runs in the transaction that stores them."""
    memories, spoken = job.store.memories, [*dialogue.earlier, *dialogue.turns]
    wordings: dict[Memory, str] = {}
    for at, turn in enumerate(dialogue.turns, len(dialogue.earlier)):
        for memory in memories.resting_on([turn.id]):
            # A successor quotes what it replaced, and those words must stay where forgetting can find them.
            is_spared = memory.is_suggestion or memory in wordings or memories.replaced_by(memory.id)
            if is_in_own_words(memory) and not is_spared:
                quote = next(item.quote for item in memories.evidence(memory.id) if item.turn == turn.id)
                context = own_words(turn.text)[: turn.text.find(quote)].strip() or (spoken[at - 1].text if at else "")
                wordings[memory] = valid_content(rewriter.rewrite(memory.content, context))
    with job.writer.changing(wordings.values()):
        for memory, content in wordings.items():
            if memories.get(memory.id) == memory:
                job.writer.revise(memory, content=content, source=EXTRACTED + rewriter.name)
                job.report.reworded += content != memory.content
        yield
