"""Everything that is stored, as the person looks through it. Looking changes nothing, and does not count as use."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from openmem.errors import NotFound
from openmem.models import DAY, PINNED, Detail, Evidence, Memory, Revision, Run, Session, Turn
from openmem.scope import Agent, Filter
from openmem.search.conversation import rank_turns
from openmem.search.finder import Finder
from openmem.search.query import all_terms, check_query, every
from openmem.search.recall import passage
from openmem.storage.excerpts import sessions_among, turns_among
from openmem.storage.index import memories_among
from openmem.storage.injectable import injectable
from openmem.storage.overview import Overview, Selection, SessionRow

BEST_MATCHES = 50
AROUND_QUOTE = 240  # Characters of the turn, on each side.
PASSAGE_CHARS = 300
MOST_LEFT_OUT = 200


class Row(NamedTuple):
    memory: Memory
    evidence: list[Evidence]
    revisions: list[Revision]


class Quote(NamedTuple):
    """Quoted words within their turn, and what the assistant had said just before."""

    evidence: Evidence
    turn: Turn | None
    before: str = ""
    after: str = ""
    answers: str = ""


class Excerpt(NamedTuple):
    session: Session
    turn: Turn
    passage: str


class Activity(NamedTuple):
    """What happened on each day. Days count from 1970, in the present time zone."""

    today: int
    added: dict[int, list[int]]
    retired: dict[int, list[int]]
    bytes_saved: dict[int, int]
    last_run: Run | None


class Totals(NamedTuple):
    sessions: int
    turns: int
    bytes_saved: int


class Browser:
    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._store = finder.store
        self._overview = Overview(finder.store.db)

    def count(self, where: Filter, **narrowing: Any) -> int:
        return self._overview.count(_selection(where, **narrowing))

    def ids(self, where: Filter, order: str, limit: int = -1, offset: int = 0, **narrowing: Any) -> list[int]:
        """Return the memories of a `kind`, of a `session`, or that had a `change` on a `day`."""
        return self._overview.ids(_selection(where, **narrowing), order, limit, offset)

    def search(self, query: str, where: Filter, order: str | None = None, **narrowing: Any) -> list[int]:
        """Return what `openmem search` finds, then every other memory that has all of the words."""
        selection = _selection(where, **narrowing)
        where = where._replace(with_history=selection.kind in ("replaced", "rejected", "all"))
        best = [memory.id for memory in self._finder.search(query, where, BEST_MATCHES)]
        holders = self._finder.index.holding(every(terms)) if (terms := all_terms(query)) else []
        ranked = list(dict.fromkeys(best + holders))
        ordered = self._overview.ids(selection._replace(among=ranked), order or "id")
        return ordered if order else list(filter(set(ordered).__contains__, ranked))

    def memories(self, ids: Sequence[int]) -> list[Memory]:
        """Return those that are still there, in this order."""
        return memories_among(self._store.db, list(ids))

    def rows(self, ids: Sequence[int]) -> list[Row]:
        stored = self._store.memories
        return [Row(memory, stored.evidence(memory.id), stored.revisions(memory.id)) for memory in self.memories(ids)]

    def detail(self, memory_id: int) -> Detail:
        if not (memory := self._store.memories.get(memory_id)):
            raise NotFound(f"There is no memory #{memory_id}; it may have been deleted.")
        return self._store.memories.detail(memory)

    def origin(self, memory: Memory) -> str | None:
        """Return the project that the reach "project" would give it."""
        return self._store.projects.origin(memory)

    def quote(self, evidence: Evidence) -> Quote:
        turn = self._store.turns.get(evidence.turn, Filter()) if evidence.turn else None
        if not turn or not evidence.quote or evidence.quote not in turn.text:
            return Quote(evidence, turn)
        before, _, after = turn.text.partition(evidence.quote)
        earlier = self._store.turns.before(turn.session, turn.id, 1)
        answers = earlier[0].text if earlier and earlier[0].role == "assistant" else ""
        return Quote(
            evidence,
            turn,
            _end_of(before),
            after if len(after) <= AROUND_QUOTE else f"{after[:AROUND_QUOTE]}…",
            _end_of(answers),
        )

    def left_out(self, where: Filter, told: Sequence[int]) -> list[Memory]:
        """Return the pinned memories and the project's own that an agent there may be given, but was not `told`."""
        where = Filter(Agent(next(iter(where.scope.projects), None) if where.scope else None).scope())
        limit = len(told) + MOST_LEFT_OUT
        own, others = (injectable(self._store.memories, where, "importance", limit, part) for part in (True, False))
        eligible = [*(memory for memory in others if memory.importance >= PINNED), *own]
        return sorted((memory for memory in eligible if memory.id not in told), key=lambda memory: -memory.importance)

    def sessions_by_project(self, where: Filter) -> dict[str | None, int]:
        return self._overview.sessions_by_project(where)

    def sessions(self, where: Filter, limit: int, offset: int) -> list[SessionRow]:
        return self._overview.sessions(where, self._finder.settings.extract_headless, limit, offset)

    def session(self, session_id: int) -> Session:
        if not (session := self._overview.session(session_id)):
            raise NotFound("There is no such session; it may have been forgotten.")
        return session

    def turns(self, session: Session) -> list[Turn]:
        """Return what `openmem sessions read` prints: a fork's turns include those that it shares."""
        return list(self._store.turns.with_copies(session.id))

    def turn(self, turn_id: int) -> Turn:
        if not (turn := self._store.turns.get(turn_id, Filter())):
            raise NotFound(f"There is no turn t{turn_id}; it may have been forgotten.")
        return turn

    def excerpts(self, query: str, where: Filter, limit: int) -> list[Excerpt]:
        """Return the turns that `openmem recall` draws on, best first."""
        check_query(query)
        ranking = rank_turns(self._finder, query, where, limit)
        ranked = [turn.id for turn in ranking.turns[:limit]]
        turns = turns_among(self._store.db, ranked)
        sessions = sessions_among(self._store.db, {turn.session for turn in turns.values()})
        return [
            Excerpt(sessions[turn.session], turn, passage(turn.text, ranking, PASSAGE_CHARS))
            for turn in filter(None, map(turns.get, ranked))
        ]

    def totals(self) -> Totals:
        sessions = sum(self._overview.sessions_by_project(Filter()).values())
        return Totals(sessions, self._store.turns.count(), self._store.archives.bytes_saved())

    def activity(self) -> Activity:
        offset = _utc_offset()
        return Activity(
            (int(time.time()) + offset) // DAY,
            self._overview.changes_by_day("added", offset),
            self._overview.changes_by_day("retired", offset),
            self._overview.bytes_saved_by_day(offset),
            next(iter(self._store.runs.latest(1)), None),
        )


def _selection(where: Filter, day: int = 0, **narrowing: Any) -> Selection:
    start = day * DAY - _utc_offset()
    return Selection(where._replace(with_history=True), during=(start, start + DAY), **narrowing)


def _utc_offset() -> int:
    return time.localtime().tm_gmtoff


def _end_of(text: str) -> str:
    return text if len(text) <= AROUND_QUOTE else f"…{text[-AROUND_QUOTE:]}"
