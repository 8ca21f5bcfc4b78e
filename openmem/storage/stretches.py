"""Runs of turns that are extracted together."""

import sqlite3
from typing import NamedTuple

from openmem.models import Session, Turn
from openmem.scope import SPACE_HOST
from openmem.storage.sessions import COLUMNS as SESSION_COLUMNS
from openmem.storage.sessions import Sessions, session_from

# Conditions on `sessions AS s`; their parameter says whether headless sessions count.
_IS_SPOKEN = f"(NOT s.is_headless OR (? AND s.host != '{SPACE_HOST}'))"
IS_PENDING = f"""{_IS_SPOKEN} AND
    (s.last_turn > s.cut_to OR s.id IN (SELECT session FROM stretches WHERE extractor IS NULL))"""

Row = tuple[int, int, bool]  # A turn's id, its time, and whether a reset came before it.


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

    def uncut_turns(self, session: int) -> list[Row]:
        return self._rows(session, "cut_to")

    def unpicked_sessions(self, with_headless: bool) -> list[Session]:
        """Return the sessions with turns that the picker has not read, the most recently active first."""
        return Sessions(self.db).select(
            f"s.last_turn > s.picked_to AND {_IS_SPOKEN} ORDER BY s.active_at DESC", [with_headless]
        )

    def open_turns(self, session: int) -> list[Row]:
        """Return the turns that are unpicked or belong to no stretch yet."""
        return self._rows(session, "min(cut_to, picked_to)")

    def picked_to(self, session: int) -> int:
        return int(self.db.execute("SELECT picked_to FROM sessions WHERE id = ?", [session]).fetchone()[0])

    def mark_picked(self, session: int, last_turn: int) -> None:
        self.db.execute("UPDATE sessions SET picked_to = max(picked_to, ?) WHERE id = ?", [last_turn, session])

    def is_template(self, turn: Turn) -> bool:
        """Tell whether a long turn stands word for word in another session."""
        query = """SELECT 1 FROM turns WHERE role = 'owner' AND length(text) > 400
            AND length(text) = length(?1) AND text = ?1 AND session != ?2"""
        return len(turn.text) > 400 and bool(self.db.execute(query, [turn.text, turn.session]).fetchone())

    def _rows(self, session: int, cursor: str) -> list[Row]:
        later = f"session = ?1 AND id > (SELECT {cursor} FROM sessions WHERE id = ?1)"
        return self.db.execute(
            f"SELECT id, said_at, after_reset FROM turns WHERE {later} ORDER BY id", [session]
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
        self.mark_picked(stretch.session, stretch.last_turn)

    def reopen(self, name: str | None, said_at: int) -> None:
        """Have a session picked and extracted again from what was said at this time."""
        first = "SELECT min(id) - 1 FROM turns WHERE session = sessions.id AND said_at >= ?2"
        self.db.execute(
            f"UPDATE sessions SET picked_to = min(picked_to, coalesce(({first}), 0)) WHERE name = ?1", [name, said_at]
        )
        unpicked = "last_turn > (SELECT picked_to FROM sessions WHERE id = session)"
        self.db.execute(f"UPDATE stretches SET extractor = NULL WHERE {unpicked}")

    def memory_count(self, stretch: Stretch) -> int:
        quoted = "turns JOIN evidence ON turn = turns.id WHERE session = ? AND turns.id BETWEEN ? AND ?"
        return int(self.db.execute(f"SELECT count(DISTINCT memory) FROM {quoted}", stretch[1:4]).fetchone()[0])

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
