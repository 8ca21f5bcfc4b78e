"""What ranking and showing excerpts need to know about turns."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from openmem.models import Session, Turn
from openmem.scope import Filter
from openmem.storage.filters import session_clause
from openmem.storage.index import AMONG, listed
from openmem.storage.sessions import Sessions
from openmem.storage.turns import Turns

REACH = 2


class Glimpse(NamedTuple):
    """A turn, without the cost of all its text."""

    id: int
    session: int
    role: str
    said_at: int
    place: int  # 0 for a session's first.
    length: int
    start: str
    last_char: str


def surroundings(db: sqlite3.Connection, ids: Iterable[int]) -> list[list[int]]:
    """Return each spoken turn in a row with those said just before and after it."""
    spoken = "SELECT id FROM turns WHERE session = t.session AND role IN ('owner', 'assistant') AND text != ''"
    before, after = (
        f"(SELECT json_group_array(id) FROM ({spoken} AND {side} LIMIT {REACH}))"
        for side in ("id < t.id ORDER BY id DESC", "id > t.id ORDER BY id")
    )
    query = f"SELECT json_group_array(json_array(json({before}), t.id, json({after}))) FROM turns AS t"
    (rows,) = db.execute(f"{query} WHERE t.id {AMONG} AND t.role IN ('owner', 'assistant')", [listed(ids)]).fetchone()
    return [sorted([*earlier, turn, *later]) for earlier, turn, later in json.loads(rows)]


def glimpses(db: sqlite3.Connection, ids: Iterable[int]) -> list[Glimpse]:
    place = "id - (SELECT min(id) FROM turns WHERE session = t.session)"
    columns = f"id, session, role, said_at, {place}, length(text), substr(text, 1, 400), substr(text, -1)"
    rows = db.execute(f"SELECT {columns} FROM turns AS t WHERE id {AMONG} AND text != ''", [listed(ids)])
    return list(map(Glimpse._make, rows))


def superseded(db: sqlite3.Connection, ids: Iterable[int]) -> dict[int, int | None]:
    """Return the turns that a memory of the past rests on, each with the memory that replaced it, if any did."""
    rows = "evidence JOIN memories AS m ON m.id = memory"
    query = f"SELECT turn, nullif(superseded_by, m.id) FROM {rows} WHERE turn {AMONG} AND +superseded_by NOT NULL"
    return dict(db.execute(query, [listed(ids)]).fetchall())


def turns_among(db: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Turn]:
    return {turn.id: turn for turn in Turns(db).select(f"t.id {AMONG} ORDER BY t.id", [listed(ids)])}


def sessions_among(db: sqlite3.Connection, ids: Iterable[int]) -> dict[int, Session]:
    return {session.id: session for session in Sessions(db).select(f"s.id {AMONG}", [listed(ids)])}


def is_visible_session(db: sqlite3.Connection, host: str | None, name: str | None, where: Filter) -> bool:
    condition, values = session_clause(where)
    return bool(
        Sessions(db).select(f"s.name = ? AND s.host = coalesce(?, s.host) AND {condition}", [name, host, *values])
    )
