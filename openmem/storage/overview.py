"""What a person browses: selections of memories, those that wait for review, sessions by project, changes by day."""

import json
import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

from openmem.models import DAY, NEVER_INJECTED, PINNED, SPOKEN, Memory, Session
from openmem.scope import SPACE_HOST, Filter
from openmem.storage.filters import IS_REMEMBERED, Clause, memory_clause, session_clause
from openmem.storage.index import AMONG, listed
from openmem.storage.memories import ORDERS, Memories
from openmem.storage.sessions import Sessions
from openmem.storage.stretches import IS_PENDING

FIRST_LINE_CHARS = 200
_LIVE = "m.superseded_by IS NULL"
KINDS = {
    "live": _LIVE,
    "pinned": f"{_LIVE} AND m.importance >= {PINNED}",
    "suggestion": f"{_LIVE} AND +m.importance <= {NEVER_INJECTED}",
    "agent": f"{_LIVE} AND (m.source = 'agent' OR m.source GLOB 'agent:*')",
    "work": f"{_LIVE} AND NOT m.is_life AND m.project IS NULL",
    "life": f"{_LIVE} AND m.is_life",
    "expiring": f"{_LIVE} AND m.expires_at NOT NULL",
    "space": f"{_LIVE} AND m.space NOT NULL",
    "faded": f"{_LIVE} AND m.faded",
    "replaced": "m.superseded_by NOT NULL AND m.rejected_at IS NULL",
    "rejected": "m.rejected_at NOT NULL",
    "all": "1",
}
# Each kind of change, with the column that dates it and the memories that have had it.
_CHANGES = {"added": ("m.created_at", "1"), "retired": ("m.updated_at", "m.superseded_by NOT NULL")}
_UNREVIEWED = f"""memories INDEXED BY memories_to_review WHERE superseded_by IS NULL
    AND (doubt NOT NULL OR reviewed_at IS NULL AND (importance <= {NEVER_INJECTED} OR source GLOB 'agent*'))
    AND space IS NULL AND NOT faded AND (expires_at IS NULL OR expires_at > CAST(strftime('%s') AS INTEGER))"""
_WHY_UNREVIEWED = """CASE WHEN doubt NOT NULL THEN 'doubt'
    WHEN source = 'agent' OR source GLOB 'agent:*' THEN 'agent'
    WHEN source GLOB 'extracted:*' AND edited_at IS NULL THEN 'suggestion' END"""
_LAST_ACTIVE = "coalesce(s.active_at, s.started_at, 0)"


class Selection(NamedTuple):
    where: Filter = Filter(with_history=True)  # With history: `kind` decides about that.
    kind: str = "all"
    session: int | None = None  # Said in this session, or in the turns that it shares with a fork.
    change: str | None = None  # Added or retired,
    during: tuple[int, int] = (0, 0)  # from the first moment until before the second.
    among: Sequence[int] | None = None


class SessionRow(NamedTuple):
    session: Session
    first_line: str
    memory_count: int
    is_pending: bool
    is_reduced: bool


class Overview:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def ids(self, selection: Selection, order: str = "recent", limit: int = -1, offset: int = 0) -> list[int]:
        condition, values = _selected(selection)
        query = f"SELECT m.id FROM memories AS m WHERE {condition} ORDER BY {ORDERS[order]} LIMIT ? OFFSET ?"
        return [memory_id for (memory_id,) in self.db.execute(query, [*values, limit, offset])]

    def count(self, selection: Selection) -> int:
        condition, values = _selected(selection)
        return int(
            self.db.execute(f"SELECT count(*) FROM memories AS m NOT INDEXED WHERE {condition}", values).fetchone()[0]
        )

    def waiting(self) -> dict[str, int]:
        """Return how many memories wait for review as a "doubt", as an "agent"'s, and as a "suggestion"."""
        counts = self.db.execute(
            f"SELECT {_WHY_UNREVIEWED} AS why, count(*) FROM {_UNREVIEWED} AND why NOT NULL GROUP BY 1"
        )
        return dict.fromkeys(("doubt", "agent", "suggestion"), 0) | dict(counts)

    def next_to_review(self, why: str | None, offset: int) -> Memory | None:
        """Doubts come first, since agents may be told something stale; then the more important, then the newer."""
        order = "doubt NOT NULL DESC, importance DESC, said_at DESC, id DESC"
        query = f"SELECT id FROM {_UNREVIEWED} AND {_WHY_UNREVIEWED} GLOB ? ORDER BY {order} LIMIT 1 OFFSET ?"
        found = self.db.execute(query, [why or "*", offset]).fetchone()
        return Memories(self.db).get(found[0]) if found else None

    def sessions_by_project(self, where: Filter) -> dict[str | None, int]:
        """Return each project's number of sessions, the most recently active project first."""
        condition, values = _conversations(where)
        counts = f"SELECT s.project, count(*) FROM sessions AS s WHERE {condition} GROUP BY 1"
        return dict(self.db.execute(f"{counts} ORDER BY max({_LAST_ACTIVE}) DESC", values))

    def sessions(self, where: Filter, with_headless: bool, limit: int, offset: int) -> list[SessionRow]:
        condition, values = _conversations(where)
        newest = f"{condition} ORDER BY {_LAST_ACTIVE} DESC, s.id DESC LIMIT ? OFFSET ?"
        sessions = Sessions(self.db).select(newest, [*values, limit, offset])
        quoted = f"SELECT session_id, count(DISTINCT memory) FROM evidence WHERE session_id {AMONG} GROUP BY 1"
        counts = dict(self.db.execute(quoted, [json.dumps([session.name for session in sessions])]))
        is_reduced = "EXISTS (SELECT 1 FROM archives WHERE session = s.id AND state = 'reduced')"
        state = f"SELECT {IS_PENDING}, {is_reduced} FROM sessions AS s WHERE s.id = ?"
        return [
            SessionRow(
                session,
                self.first_line(session.id),
                counts.get(session.name, 0),
                *map(bool, self.db.execute(state, [with_headless, session.id]).fetchone()),
            )
            for session in sessions
        ]

    def first_line(self, session: int) -> str:
        """Return the start of what was first said in a session."""
        query = f"""SELECT substr(text, 1, {FIRST_LINE_CHARS}) FROM turns
            WHERE session = ? AND role IN {SPOKEN} AND text != '' ORDER BY id LIMIT 1"""
        return next((str(text) for (text,) in self.db.execute(query, [session])), "")

    def session(self, session_id: int) -> Session | None:
        return next(iter(Sessions(self.db).select(f"s.id = ? AND {IS_REMEMBERED}", [session_id])), None)

    def changes_by_day(self, change: str, utc_offset: int) -> dict[int, list[int]]:
        """Return the memories that were added, or retired, on each day since 1970."""
        moment, condition = _CHANGES[change]
        query = f"SELECT ({moment} + ?) / {DAY}, json_group_array(id) FROM memories AS m WHERE {condition} GROUP BY 1"
        return {day: json.loads(ids) for day, ids in self.db.execute(query, [utc_offset])}

    def bytes_saved_by_day(self, utc_offset: int) -> dict[int, int]:
        query = f"SELECT (created_at + ?) / {DAY}, sum(bytes_saved) FROM archives WHERE state = 'reduced' GROUP BY 1"
        return dict(self.db.execute(query, [utc_offset]))


def _selected(selection: Selection) -> Clause:
    clauses = [memory_clause(selection.where), (KINDS[selection.kind], [])]
    if selection.session is not None:
        named = "SELECT memory FROM evidence WHERE session_id = (SELECT name FROM sessions WHERE id = ?)"
        shared = "SELECT memory FROM copied_turns JOIN evidence USING (turn) WHERE session = ?"
        clauses.append((f"m.id IN ({named} UNION {shared})", [selection.session] * 2))
    if selection.among is not None:
        clauses.append((f"m.id {AMONG}", [listed(selection.among)]))
    if selection.change:
        moment, condition = _CHANGES[selection.change]
        clauses.append((f"{condition} AND {moment} >= ? AND {moment} < ?", [*selection.during]))
    return " AND ".join(sql for sql, _ in clauses), [value for _, values in clauses for value in values]


def _conversations(where: Filter) -> Clause:
    condition, values = session_clause(where)
    overlaps = f"(? IS NULL OR {_LAST_ACTIVE} >= ?) AND (? IS NULL OR s.started_at < ?)"
    return (
        f"s.host != '{SPACE_HOST}' AND {IS_REMEMBERED} AND {condition} AND {overlaps}",
        [*values, *[where.since] * 2, *[where.until] * 2],
    )
