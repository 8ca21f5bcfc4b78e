"""The stored turns of conversations."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openmem.models import Turn
from openmem.scope import SPACE_HOST, Filter
from openmem.storage.filters import turn_clause
from openmem.text.words import index_terms

COLUMNS = ", ".join(f"t.{name}" for name in Turn._fields)
LAST = 2**63 - 1
_IS_EXTRACTED = """EXISTS (SELECT 1 FROM stretches AS x
    WHERE x.session = turns.session AND extractor NOT NULL AND turns.id BETWEEN first_turn AND last_turn)"""
_RULED_OUT = """t.key IN forgotten_turns OR t.said_at <= s.forgotten_at
    OR (s.host, coalesce(s.project, ''), t.event_id) IN abandoned"""


class Turns:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def select(self, condition: str, values: Sequence[Any] = ()) -> Iterator[Turn]:
        """Yield the turns that meet `condition` and still have their text."""
        query = f"SELECT {COLUMNS} FROM turns AS t WHERE t.text != '' AND {condition}"
        return map(Turn._make, self.db.execute(query, values))

    def get(self, turn_id: int, where: Filter) -> Turn | None:
        condition, values = turn_clause(where)
        visible = f"t.id = ? AND EXISTS (SELECT 1 FROM sessions AS s WHERE s.id = t.session AND {condition})"
        return next(self.select(visible, [min(turn_id, LAST), *values]), None)

    def with_key(self, key: int) -> int:
        return int(self.db.execute("SELECT id FROM turns WHERE key = ?", [key]).fetchone()[0])

    def session_of(self, turn_id: int) -> int:
        return int(self.db.execute("SELECT session FROM turns WHERE id = ?", [turn_id]).fetchone()[0])

    def of_session(self, session: int, first: int = 0, last: int = LAST, limit: int = -1) -> Iterator[Turn]:
        return self.select(
            "t.session = ? AND t.id BETWEEN ? AND ? ORDER BY t.id LIMIT ?", [session, first, last, limit]
        )

    def typed(self, where: Filter) -> list[Turn]:
        """Return what the owner typed in a period, reading only the sessions that were under way."""
        condition, values = turn_clause(where)
        rows = "sessions AS s CROSS JOIN turns AS t ON t.session = s.id"
        during = "s.active_at >= ? AND s.started_at < ? AND t.role = 'owner'"
        ids = f"SELECT t.id FROM {rows} WHERE {during} AND {condition}"
        return list(self.select(f"t.id IN ({ids})", [where.since, where.until, *values]))

    def with_copies(self, session: int) -> Iterator[Turn]:
        """Yield a session's turns together with those that it shares with a fork."""
        ids = "SELECT id FROM turns WHERE session = ?1 UNION ALL SELECT turn FROM copied_turns WHERE session = ?1"
        return self.select(f"t.id IN ({ids}) ORDER BY t.said_at, t.id", [session])

    def before(self, session: int, turn_id: int, limit: int) -> list[Turn]:
        return list(self.select("t.session = ? AND t.id < ? ORDER BY t.id DESC LIMIT ?", [session, turn_id, limit]))[
            ::-1
        ]

    def last_typed_before(self, session: int, turn_id: int) -> int:
        """Return the id of the owner's turn before this one, even if it is empty; else this one's."""
        query = "SELECT coalesce(max(id), ?2) FROM turns WHERE session = ?1 AND id < ?2 AND role = 'owner'"
        return int(self.db.execute(query, [session, turn_id]).fetchone()[0])

    def to_extract(self, session: int, first: int, last: int) -> list[Turn]:
        within = "t.session = ? AND t.id BETWEEN ? AND ? AND t.role IN ('owner', 'assistant') ORDER BY t.id"
        return list(self.select(within, [session, first, last]))

    def sessions_holding(self, turn_id: int) -> set[int]:
        query = "SELECT session FROM turns WHERE id = ?1 UNION SELECT session FROM copied_turns WHERE turn = ?1"
        return {session for (session,) in self.db.execute(query, [turn_id])}

    def sharing_with(self, session: int) -> tuple[set[int], set[int]]:
        """Return the sessions that this one has copied turns from, and those that have copied from it."""
        query = "SELECT t.session, c.session FROM copied_turns AS c JOIN turns AS t ON t.id = turn WHERE text != ''"
        pairs = set(self.db.execute(f"{query} AND ? IN (t.session, c.session)", [session]))
        return {first for first, _ in pairs} - {session}, {copy for _, copy in pairs} - {session}

    def count(self) -> int:
        return int(self.db.execute("SELECT count(*) FROM turns").fetchone()[0])

    def add(self, session: int, keyed: Iterable[tuple[int, Turn]]) -> int:
        """Store the turns whose key is new, and return how many there were."""
        rows = [
            (key, turn.role, turn.said_at, turn.event_id, turn.after_reset, turn.text, index_terms(turn.text))
            for key, turn in keyed
        ]
        # One statement for all rows: FTS5 writes out its index after every statement that fires a trigger.
        self.db.execute(
            "CREATE TEMP TABLE IF NOT EXISTS arriving (key, role, said_at, event_id, after_reset, text, terms)"
        )
        self.db.executemany("INSERT INTO arriving VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
        added = self.db.execute(
            f"""INSERT OR IGNORE INTO turns (key, session, role, said_at, event_id, after_reset, text, terms)
            SELECT key, s.id, role, said_at, event_id, after_reset,
                iif({_RULED_OUT}, '', text), iif({_RULED_OUT}, '', terms)
            FROM arriving AS t, sessions AS s WHERE s.id = ? ORDER BY t.rowid""",
            [session],
        )
        if added.rowcount < len(rows):
            copied = "SELECT ?1, id FROM arriving CROSS JOIN turns USING (key) WHERE session != ?1"
            self.db.execute(f"INSERT OR IGNORE INTO copied_turns {copied}", [session])
        self.db.execute("DELETE FROM arriving")
        if added.rowcount:
            self.db.execute("UPDATE sessions SET last_turn = ? WHERE id = ?", [added.lastrowid, session])
        return added.rowcount

    def abandon(self, session: int, event_ids: Iterable[str]) -> list[int]:
        """Drop rewound events from every session of this one's host and project, and return their turns' ids."""
        events = json.dumps(list(event_ids))
        self.db.execute(
            """INSERT OR IGNORE INTO abandoned
            SELECT host, coalesce(project, ''), value FROM sessions AS s, json_each(?) WHERE s.id = ?""",
            [events, session],
        )
        related = """SELECT a.id FROM sessions AS a, sessions AS b
            WHERE b.id = ? AND a.host = b.host AND a.project IS b.project"""
        rewound = f"session IN ({related}) AND event_id IN (SELECT value FROM json_each(?))"
        self._erase(rewound, [session, events])
        return [turn_id for (turn_id,) in self.db.execute(f"SELECT id FROM turns WHERE {rewound}", [session, events])]

    def rewrite(self, turn_id: int, text: str) -> None:
        self.db.execute("UPDATE turns SET text = ?, terms = ? WHERE id = ?", [text, index_terms(text), turn_id])

    def mark_forgotten(self, turn_id: int) -> None:
        self.db.execute("INSERT OR IGNORE INTO forgotten_turns SELECT key FROM turns WHERE id = ?", [turn_id])

    def erase_session(self, session: int) -> None:
        self.db.execute("INSERT OR IGNORE INTO forgotten_turns SELECT key FROM turns WHERE session = ?", [session])
        self.db.execute("DELETE FROM copied_turns WHERE session = ?", [session])
        self._erase("session = ?", [session])

    def erase_extracted(self, with_headless: bool) -> int:
        """Drop the text and the titles that extraction no longer needs, and return of how many turns."""
        self.db.execute("UPDATE sessions SET title = NULL WHERE title NOT NULL AND host != ?", [SPACE_HOST])
        headless = f"SELECT id FROM sessions WHERE is_headless AND ? AND host != '{SPACE_HOST}'"
        condition = f"{_IS_EXTRACTED} OR session IN ({headless})"
        return self._erase(condition, [with_headless])

    def _erase(self, condition: str, values: Sequence[Any]) -> int:
        query = f"UPDATE turns SET text = '', terms = '' WHERE text != '' AND ({condition})"
        return self.db.execute(query, values).rowcount
