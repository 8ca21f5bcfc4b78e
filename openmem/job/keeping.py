"""From a session's new turns to memories in the owner's own words."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import NamedTuple

from openmem.errors import ModelFailed
from openmem.extraction.base import LESSON, Draft, capped
from openmem.extraction.verbatim import Verbatim, verbatim
from openmem.job.cutting import runs_of
from openmem.job.drafts import confirm, dialogue_of, is_forgotten, statement_of, surviving
from openmem.job.state import Job
from openmem.job.tying import Tie, find_ties, tie
from openmem.memories.reconciling import Statement
from openmem.models import Memory, Session

COMMIT_SECONDS = 2  # Each commit also rewrites the cache, so a backlog's sessions share them.
SESSIONS_AHEAD = 8  # The picker reads on in these while the others' memories are reconciled and written.


class _Run(NamedTuple):
    held: list[Memory]
    ties: list[Tie]
    drafts: Future[list[Draft]]


class _Started(NamedTuple):
    session: Session
    last_turn: int
    runs: list[_Run]


class _Picked(NamedTuple):
    session: Session
    last_turn: int
    ties: list[Tie]
    statements: list[Statement]


def keep_from(job: Job, sessions: list[Session]) -> None:
    writer, pool = verbatim(job.settings.extractor), ThreadPoolExecutor(2)
    waiting: list[_Picked] = []
    committed_at = time.monotonic()
    try:
        for done, started in enumerate(_started(job, writer, sessions, pool)):
            job.progress("Picking memories", done, len(sessions))
            with surviving(job, started.session):
                waiting.append(_finished(started, writer))
            if time.monotonic() > committed_at + COMMIT_SECONDS:
                _commit(job, waiting)
                waiting, committed_at = [], time.monotonic()
        _commit(job, waiting)
    except ModelFailed as error:
        job.report.failures.append(str(error))
    finally:
        pool.shutdown(cancel_futures=True)
    job.progress("Picking memories", len(sessions), len(sessions))


def _started(job: Job, writer: Verbatim, sessions: list[Session], pool: Executor) -> Iterator[_Started]:
    ahead: deque[_Started] = deque()
    for session in sessions:
        with surviving(job, session):
            ahead.append(_start(job, writer, session, pool))
        if len(ahead) > SESSIONS_AHEAD:
            yield ahead.popleft()
    yield from ahead


def _start(job: Job, writer: Verbatim, session: Session, pool: Executor) -> _Started:
    store = job.store
    picked_to, rows = store.stretches.picked_to(session.id), store.stretches.open_turns(session.id)
    started = _Started(session, max((row[0] for row in rows), default=picked_to), [])
    if job.settings.excludes_project(session.project):
        return started
    for run in (run for run in runs_of(rows) if run[-1][0] > picked_to):
        dialogue = dialogue_of(store, session.id, max(run[0][0], picked_to + 1), run[-1][0])
        ties = find_ties(store, writer, session, dialogue, until=run[-1][1])
        held = store.memories.resting_on(row[0] for row in run if row[0] <= picked_to)
        started.runs.append(_Run(held, ties, pool.submit(writer.extract, dialogue)))
    return started


def _finished(started: _Started, writer: Verbatim) -> _Picked:
    picked = _Picked(started.session, started.last_turn, [], [])
    for held, ties, extracted in started.runs:
        drafts = [draft for draft in extracted.result() if not any(each.covers(draft) for each in ties)]
        picked.ties.extend(ties)
        picked.statements.extend(
            statement_of(draft, started.session, writer.name) for draft in _fitting(drafts, held, ties)
        )
    return picked


def _fitting(drafts: list[Draft], held: list[Memory], ties: list[Tie]) -> list[Draft]:
    """Return the drafts for which a stretch has room that `held` these memories."""
    if ties or any(memory.by_agent and memory.source != LESSON for memory in held):
        # The agent in the conversation keeps memories, so it has read these words too, and passed over them.
        drafts = [draft._replace(is_sure=draft.is_protected) for draft in drafts]
    suggested = sum(memory.is_suggestion for memory in held)
    return capped(drafts, len(held) + len(ties) - suggested, suggested)


def _commit(job: Job, sessions: list[_Picked]) -> None:
    """Commit memories together with the marks that say how far their sessions were read."""
    statements = sorted((each for picked in sessions for each in picked.statements), key=lambda s: s.evidence.said_at)
    has_changes = statements or any(picked.ties for picked in sessions)
    with job.writer.changing(statements) if has_changes else job.store.transaction():
        for picked in sessions:
            for each in picked.ties:
                tie(job, picked.session, each)
            job.store.stretches.mark_picked(picked.session.id, picked.last_turn)
        outcomes = [job.writer.remember(statement) for statement in statements if not is_forgotten(job, statement)]
    confirm(job, outcomes)
