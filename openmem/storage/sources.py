"""How far each transcript has been read."""

import sqlite3
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from openmem.scope import CHATS
from openmem.storage.stretches import IS_PENDING

State = Literal["read", "stub", "unreadable", "owner unknown"]


class Source(NamedTuple):
    path: str
    part: str
    host: str
    version: str
    cursor: str | None = None
    session: int | None = None
    stamp: str | None = None
    state: State = "read"
    problem: str | None = None


class Sources:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def versions(self) -> dict[tuple[str, str], str]:
        return {
            (path, part): version for path, part, version in self.db.execute("SELECT path, part, version FROM sources")
        }

    def cursors(self) -> list[tuple[str, str]]:
        """Return the host and the cursor of each source that has been read."""
        return self.db.execute("SELECT host, cursor FROM sources WHERE cursor NOT NULL").fetchall()

    def get(self, path: str, part: str) -> Source | None:
        return next(iter(self._select("path = ? AND part = ?", [path, part])), None)

    def of_session(self, session: int) -> list[Source]:
        return self._select("session = ?", [session])

    def waiting(self) -> list[Source]:
        """Return the transcripts that could not be read, each with the reason."""
        return self._select("problem NOT NULL", [])

    def reducible(self, host: str, idle_since: int, with_headless: bool) -> list[Source]:
        """Return the files, read whole, of idle and fully extracted sessions; never a group's or the latest one's."""
        agent = f"iif(project GLOB '{CHATS}*', project, '')"  # Each OpenClaw agent has a latest session of its own.
        latest = (
            f"SELECT {agent}, max(coalesce(active_at, 0)) FROM sessions WHERE host = ?1 AND NOT is_headless GROUP BY 1"
        )
        done = f"""SELECT id FROM sessions AS s WHERE host = ?1 AND active_at <= ?2
            AND ({agent}, active_at) NOT IN ({latest})
            AND NOT is_group AND NOT keeps_transcript AND NOT ({IS_PENDING})"""
        # A stub that only heartbeats have added to is not worth another archive.
        archived = """SELECT 1 FROM archives AS a JOIN sessions AS s ON s.id = a.session
            WHERE s.id = sources.session AND a.path = sources.path
            AND (a.created_at >= active_at OR a.state = 'swapping')"""
        whole = "state = 'read' AND stamp NOT NULL"
        return self._select(
            f"{whole} AND session IN ({done}) AND NOT EXISTS ({archived})", [host, idle_since, with_headless]
        )

    def save(self, source: Source) -> None:
        self.db.execute("REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", source)

    def remove(self, source: Source) -> None:
        self.db.execute("DELETE FROM sources WHERE path = ? AND part = ?", [source.path, source.part])

    def _select(self, condition: str, values: Sequence[Any]) -> list[Source]:
        return list(map(Source._make, self.db.execute(f"SELECT * FROM sources WHERE {condition}", values)))
