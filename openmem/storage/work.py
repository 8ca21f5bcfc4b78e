"""The traces that the agents' work left in the stored turns."""

import sqlite3
import time
from collections.abc import Iterator
from typing import NamedTuple

from openmem.models import CLOCK_SKEW, Session, Turn
from openmem.scope import SPACE_HOST, Filter
from openmem.storage.filters import Clause, session_clause, turn_clause
from openmem.storage.sessions import COLUMNS, session_from

HOLDERS = 2_000  # Words that more turns hold are not those of one error.
ENDS = 8_000  # Of a longer turn, this many characters are read from each end.
_TEXT = f"iif(length(text) > {2 * ENDS}, substr(text, 1, {ENDS}) || char(10, 10) || substr(text, -{ENDS}), text)"
_TURN = f"role, {_TEXT}, said_at, event_id, after_reset, t.id, session"


class Attended(NamedTuple):
    """The sessions that `where` covers in which the owner worked with an agent, but for the one that is asking."""

    where: Filter
    with_headless: bool = False
    asking: str | None = None

    def clause(self, with_turns: bool = False) -> Clause:
        condition, values = (turn_clause if with_turns else session_clause)(self.where)
        attended = f"NOT s.is_group AND (? OR NOT s.is_headless) AND s.host != '{SPACE_HOST}' AND s.name IS NOT ?"
        return f"{condition} AND {attended}", [*values, self.with_headless, self.asking]


def latest_sessions(db: sqlite3.Connection, among: Attended) -> Iterator[Session]:
    """Yield the sessions with a turn in the period, the latest first."""
    condition, values = among.clause()
    latest = int(time.time()) + CLOCK_SKEW  # A session with a wrong date must not be the latest for years.
    if among.where.until is None:
        during, order, times = "s.active_at BETWEEN ? AND ?", "s.active_at", [among.where.since or 0, latest]
    else:
        order = "(SELECT max(said_at) FROM turns WHERE session = s.id AND said_at < ?1)"
        during, times = f"{order} >= ?2", [among.where.until, among.where.since or 0]
    query = f"SELECT {COLUMNS} FROM sessions AS s WHERE {during} AND {condition} ORDER BY {order} DESC, s.id DESC"
    return map(session_from, db.execute(query, [*times, *values]))


def turns_backwards(db: sqlite3.Connection, session: int, where: Filter, roles: tuple[str, ...]) -> Iterator[Turn]:
    """Yield a session's turns in the period, from the last one back."""
    within = f"session = ? AND +said_at >= ? AND +said_at < ? AND role IN ({', '.join('?' * len(roles))})"
    query = f"SELECT {_TURN} FROM turns AS t WHERE {within} AND text != '' ORDER BY id DESC"
    return (Turn(*row) for row in db.execute(query, [session, where.since or 0, where.until or 2**62, *roles]))


def turns_after(db: sqlite3.Connection, turn: Turn, limit: int) -> list[Turn]:
    query = f"SELECT {_TURN} FROM turns AS t WHERE session = ? AND id > ? AND text != '' ORDER BY id LIMIT ?"
    return [Turn(*row) for row in db.execute(query, [turn.session, turn.id, limit])]


def errors_holding(db: sqlite3.Connection, expression: str, among: Attended, limit: int) -> list[Turn]:
    """Return the newest failures and prompts that match an FTS5 expression."""
    condition, values = among.clause(with_turns=True)
    holders = f"SELECT rowid FROM turns_fts(?) ORDER BY rowid DESC LIMIT {HOLDERS}"
    rows = f"({holders}) AS f CROSS JOIN turns AS t ON t.id = f.rowid CROSS JOIN sessions AS s ON s.id = t.session"
    ids = f"SELECT t.id FROM {rows} WHERE role IN ('failure', 'owner') AND {condition} LIMIT ?"
    query = f"SELECT {_TURN} FROM turns AS t WHERE id IN ({ids}) ORDER BY said_at DESC, id DESC"
    return [Turn(*row) for row in db.execute(query, [expression, *values, limit])]


def successes(db: sqlite3.Connection, among: Attended, limit: int) -> list[Turn]:
    """Return the commands that ended well, from the latest session back."""
    condition, values = among.clause(with_turns=True)
    rows = "sessions AS s CROSS JOIN turns AS t ON t.session = s.id"
    query = f"SELECT {_TURN} FROM {rows} WHERE role = 'success' AND text != '' AND {condition}"
    return [Turn(*row) for row in db.execute(f"{query} ORDER BY s.active_at DESC LIMIT ?", [*values, limit])]
