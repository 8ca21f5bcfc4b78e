"""How far each session's turns have been judged against the memories."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from openmem.scope import SPACE_HOST


class Unjudged(NamedTuple):
    """A session whose turns up to `turn` were judged against the memories up to `memory`, and no further."""

    session: int
    turn: int
    memory: int
    last_turn: int
    last_memory: int
    follows_new_memory: bool  # The owner typed in it after one of the further memories was said.


def unjudged(db: sqlite3.Connection, with_headless: bool) -> list[Unjudged]:
    rows = db.execute(
        f"""SELECT s.id, judged_turn, judged_memory, last_turn, newest,
            judged_turn AND EXISTS (SELECT 1 FROM memories WHERE id > judged_memory AND +said_at <= active_at)
        FROM sessions AS s, (SELECT coalesce(max(id), 0) AS newest FROM memories)
        WHERE (last_turn > judged_turn OR newest > judged_memory)
            AND (NOT is_headless OR (? AND host != '{SPACE_HOST}'))""",
        [with_headless],
    )
    return list(map(Unjudged._make, rows))


def mark_judged(db: sqlite3.Connection, sessions: Iterable[Unjudged]) -> None:
    rows = [(done.last_turn, done.last_memory, done.session) for done in sessions]
    db.executemany("UPDATE sessions SET judged_turn = ?, judged_memory = ? WHERE id = ?", rows)
