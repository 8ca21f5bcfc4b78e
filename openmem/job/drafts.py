"""What the steps that turn drafts into memories have in common."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from openmem.errors import ModelFailed
from openmem.extraction.base import LESSON, Dialogue, Draft
from openmem.extraction.speech import GAME_TURNS
from openmem.job.state import Job
from openmem.memories.reconciling import Statement
from openmem.memories.validation import valid_content
from openmem.memories.writer import EXTRACTED
from openmem.models import CLOCK_SKEW, FORGOTTEN, MAX_MEMORY_CHARS, PINNED, SPOKEN, Evidence, Memory, Outcome, Session
from openmem.scope import Agent, Filter, is_chat, place_of
from openmem.storage.store import Store

OWN_WORDS = ("builtin", "heuristic")  # The extractors that a model may improve on.


def dialogue_of(store: Store, session: int, first_turn: int, last_turn: int) -> Dialogue:
    turns = store.turns.to_extract(session, first_turn, last_turn)
    earlier = [turn for turn in store.turns.before(session, first_turn, 4 * GAME_TURNS) if turn.role in SPOKEN]
    typed = [turn for turn in turns if not store.stretches.is_template(turn)]
    return Dialogue(typed, earlier, is_chat=is_chat(store.sessions.get(session).project))


def statement_of(draft: Draft, session: Session, extractor: str) -> Statement:
    source = EXTRACTED + extractor if draft.turn.role == "owner" else LESSON
    # Nothing could replace a memory that a wrong clock dated in the future.
    said_at = draft.turn.said_at if draft.turn.said_at < time.time() + CLOCK_SKEW else int(time.time())
    place = place_of(session.project, draft.reach, draft.is_requested)
    return Statement(
        valid_content(draft.content[:MAX_MEMORY_CHARS]),
        draft.category,
        draft.importance,
        place.project,
        Evidence(draft.quote, said_at, source, session.host, session.name, draft.turn.id),
        is_life=place.is_life,
        folder=session.folder if place.project and not place.is_life else None,
        heard_by=Agent(session.project),
        is_requested=draft.is_requested,
    )


def is_forgotten(job: Job, statement: Statement) -> bool:
    """The turn is read again, since the person may have deleted something while a model worked."""
    said = statement.evidence
    turn = job.store.turns.get(said.turn or 0, Filter())
    return not (turn and said.quote in turn.text) or FORGOTTEN in said.quote or job.writer.is_barred(statement)


def is_untouched(memory: Memory) -> bool:
    """Tell whether a memory is live, and the person has not edited, placed, pinned or kept it."""
    is_chosen = memory.edited_at or memory.reviewed_at or memory.is_placed or memory.importance >= PINNED
    return memory.is_live and not is_chosen


def is_in_own_words(memory: Memory) -> bool:
    return is_untouched(memory) and memory.source.removeprefix(EXTRACTED) in OWN_WORDS


def confirm(job: Job, outcomes: list[Outcome]) -> None:
    """Read committed memories back. If one is not there, its turn is picked again, and its transcript stays."""
    for outcome in outcomes:
        stored = job.store.memories.get(outcome.memory.id)
        if stored and stored.uid == outcome.memory.uid:
            job.report.count(outcome)
        else:
            job.store.stretches.reopen(outcome.memory.session_id, outcome.memory.said_at)
            job.report.failures.append(f"Memory #{outcome.memory.id} was not there when read back; it will be retried.")


@contextmanager
def surviving(job: Job, session: Session) -> Iterator[None]:
    """One odd session never stops the rest."""
    try:
        yield
    except (sqlite3.Error, OSError, ModelFailed):
        raise
    except Exception as error:  # The message could quote the session.
        job.report.failures.append(
            f"Extracting session {session.name} raised {type(error).__name__}; please report this."
        )
