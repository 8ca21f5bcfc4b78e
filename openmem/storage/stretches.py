"""Runs of turns that are extracted together."""

import sqlite3
from typing import NamedTuple

from openmem.models import Session
from openmem.scope import SPACE_HOST
from openmem.storage.sessions import COLUMNS as SESSION_COLUMNS
from openmem.storage.sessions import Sessions, session_from

# Conditions on `sessions AS s`; their parameter says whether headless sessions count.
_IS_SPOKEN = f"(NOT s.is_headless OR (? AND s.host != '{SPACE_HOST}'))"
IS_PENDING = f"""{_IS_SPOKEN} AND
    (s.last_turn > s.cut_to OR s.id IN (SELECT session FROM stretches WHERE extractor IS NULL))"""


class Stretch(NamedTuple):
    id: int
    session: int
    first_turn: int
    last_turn: int
    ended_at: int
    failures: int


class Extracted(NamedTuple):
    session: Session
    extracted_at: int
    extractors: str
    memory_count: int
    is_reduced: bool


class Stretches:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def uncut_sessions(self, with_headless: bool) -> list[int]:
        query = f"SELECT id FROM sessions AS s WHERE last_turn > cut_to AND {_IS_SPOKEN}"
        return [session for (session,) in self.db.execute(query, [with_headless])]

    def uncut_turns(self, session: int) -> list[tuple[int, int, bool]]:
        """Return the id, time and `after_reset` of each turn that belongs to no stretch yet."""
        uncut = "session = ?1 AND id > (SELECT cut_to FROM sessions WHERE id = ?1)"
        return self.db.execute(
            f"SELECT id, said_at, after_reset FROM turns WHERE {uncut} ORDER BY id", [session]
        ).fetchall()

    def add(self, session: int, first_turn: int, last_turn: int, ended_at: int) -> None:
        query = "INSERT INTO stretches (session, first_turn, last_turn, ended_at) VALUES (?, ?, ?, ?)"
        self.db.execute(query, [session, first_turn, last_turn, ended_at])
        self.db.execute("UPDATE sessions SET cut_to = ? WHERE id = ?", [last_turn, session])

    def extracted_by(self, extractor: str | None) -> list[Stretch]:
        """Return the stretches that `extractor` did, or with None the pending ones, oldest first."""
        condition, values = ("extractor = ?", [extractor]) if extractor else ("extractor IS NULL", [])
        query = f"SELECT {', '.join(Stretch._fields)} FROM stretches WHERE {condition} ORDER BY ended_at, id"
        return list(map(Stretch._make, self.db.execute(query, values)))

    def finish(self, stretch: Stretch, extractor: str, memory_count: int, now: int) -> None:
        query = "UPDATE stretches SET extractor = ?, memory_count = ?, extracted_at = ? WHERE id = ?"
        self.db.execute(query, [extractor, memory_count, now, stretch.id])

    def reopen(self, stretch: Stretch) -> None:
        self.db.execute("UPDATE stretches SET extractor = NULL WHERE id = ?", [stretch.id])

    def latest_of(self, *extractors: str) -> str | None:
        """Return which of these extractors did a stretch last."""
        marks = ", ".join("?" * len(extractors))
        query = (
            f"SELECT extractor FROM stretches WHERE extractor IN ({marks}) ORDER BY extracted_at DESC, id DESC LIMIT 1"
        )
        return next((str(name) for (name,) in self.db.execute(query, extractors)), None)

    def count_failure(self, stretch: Stretch) -> None:
        self.db.execute("UPDATE stretches SET failures = failures + 1 WHERE id = ?", [stretch.id])

    def pending_sessions(self, with_headless: bool) -> list[Session]:
        return Sessions(self.db).select(f"{IS_PENDING} ORDER BY s.active_at DESC", [with_headless])

    def history(self) -> list[Extracted]:
        rows = self.db.execute(
            f"""SELECT max(extracted_at), group_concat(DISTINCT extractor), sum(memory_count),
                s.id IN (SELECT session FROM archives WHERE state = 'reduced'), {SESSION_COLUMNS}
            FROM stretches JOIN sessions AS s ON s.id = session
            WHERE extractor NOT NULL AND (forgotten_at IS NULL OR ended_at > forgotten_at)
            GROUP BY s.id ORDER BY 1 DESC, s.active_at DESC"""
        )
        return [Extracted(session_from(row), at, by, count, bool(reduced)) for at, by, count, reduced, *row in rows]
