"""The sessions that have been read."""

import sqlite3
from collections.abc import Sequence
from typing import Any

from openmem.errors import NotFound, OpenMemError
from openmem.host_names import HOST_NAMES, IMPORTED_HOSTS
from openmem.models import Session
from openmem.scope import SPACE_HOST, Filter
from openmem.storage.filters import IS_REMEMBERED, session_clause

COLUMNS = ", ".join(f"s.{name}" for name in Session._fields)
EVERYWHERE = Filter()


def session_from(row: Sequence[Any]) -> Session:
    session = Session._make(row)
    return session._replace(is_group=bool(session.is_group), is_headless=bool(session.is_headless))


class Sessions:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def select(self, condition: str, values: Sequence[Any] = ()) -> list[Session]:
        return list(
            map(session_from, self.db.execute(f"SELECT {COLUMNS} FROM sessions AS s WHERE {condition}", values))
        )

    def get(self, session_id: int) -> Session:
        return self.select("s.id = ?", [session_id])[0]

    def find(self, where: Filter = EVERYWHERE, limit: int = -1, offset: int = 0) -> list[Session]:
        """Return sessions, the most recently active first."""
        condition, values = session_clause(where)
        return self.select(f"{condition} ORDER BY s.active_at DESC LIMIT ? OFFSET ?", [*values, limit, offset])

    def named(self, prefix: str, where: Filter = EVERYWHERE) -> Session:
        """Return the session with this id, or the only one whose id starts so. `HOST:` may come first."""
        if (host := prefix.partition(":")[0]) in HOST_NAMES + IMPORTED_HOSTS:
            prefix, where = prefix.partition(":")[2], where._replace(host=host)
        condition, values = session_clause(where)
        found = self.select(f"instr(s.name, ?) = 1 AND {condition}", [prefix, *values]) if prefix else []
        found = [session for session in found if session.name == prefix] or found
        if not found:
            raise NotFound(f"There is no session {prefix!r}; `openmem sessions pending` and `history` list them.")
        if len(found) > 1:
            names = ", ".join(f"{session.host}:{session.name}" for session in found[:3])
            raise OpenMemError(f"{len(found)} sessions start with {prefix!r} ({names}); give more of the id.")
        return found[0]

    def called(self, name: str, where: Filter) -> list[Session]:
        condition, values = session_clause(where)
        return self.select(f"s.name = ? AND {condition}", [name, *values])

    def note_reading(self, session_id: int) -> None:
        self.db.execute("UPDATE sessions SET read_to = last_turn WHERE id = ?", [session_id])

    def take_reading(self, session_id: int) -> int:
        """Return the last turn that was shown, or the last of all if none was."""
        (turn,) = self.db.execute(
            "SELECT coalesce(read_to, last_turn) FROM sessions WHERE id = ?", [session_id]
        ).fetchone()
        self.db.execute("UPDATE sessions SET read_to = NULL WHERE id = ?", [session_id])
        return int(turn)

    def is_in_other_chats(self, host: str, name: str, chats: str) -> bool:
        return bool(self.select("s.host = ? AND s.name = ? AND s.project != ?", [host, name, chats]))

    def save(self, session: Session) -> int:
        """Add a session, or add what a reading has learnt to the one of that name, and return its id."""
        (session_id,) = self.db.execute(
            """INSERT INTO sessions
                (host, name, project, title, is_group, is_headless, started_at, active_at, folder, branch)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET
                project = iif(last_turn, project, excluded.project),
                folder = iif(last_turn, folder, excluded.folder),
                branch = coalesce(excluded.branch, branch),
                title = iif(forgotten_at OR off_record NOT NULL, NULL, coalesce(excluded.title, title)),
                is_group = is_group OR excluded.is_group,
                is_headless = excluded.is_headless AND (is_headless OR active_at IS NULL),
                started_at = coalesce(min(started_at, excluded.started_at), started_at, excluded.started_at),
                active_at = coalesce(max(active_at, excluded.active_at), active_at, excluded.active_at)
            RETURNING id""",
            session[1:],
        ).fetchall()[0]
        return int(session_id)

    def last_typed(self, not_after: int) -> int | None:
        """Return when the owner last typed to any host."""
        query = "SELECT max(active_at) FROM sessions WHERE NOT is_headless AND active_at <= ?"
        moment: int | None = self.db.execute(query, [not_after]).fetchone()[0]
        return moment

    def by_host(self) -> dict[str, tuple[int, int | None]]:
        """Return each host's number of sessions, and when the owner last typed to it."""
        spoken = f"host != '{SPACE_HOST}' AND {IS_REMEMBERED}"
        query = f"SELECT host, count(*), max(active_at) FROM sessions AS s WHERE {spoken} GROUP BY host"
        return {host: (count, active_at) for host, count, active_at in self.db.execute(query)}

    def of_project(self, project: str) -> list[Session]:
        return self.select(f"s.project = ? AND {IS_REMEMBERED}", [project])

    def remembered(self, session_id: int) -> list[Session]:
        return self.select(f"s.id = ? AND {IS_REMEMBERED}", [session_id])

    def off_record(self, session_id: int) -> str | None:
        state: str | None = self.db.execute("SELECT off_record FROM sessions WHERE id = ?", [session_id]).fetchone()[0]
        return state

    def set_off_record(self, session_id: int, state: str) -> None:
        """A title could tell what was withheld, and an archive would copy it, so the session gets neither."""
        query = "UPDATE sessions SET off_record = ?, title = NULL, keeps_transcript = 1 WHERE id = ?"
        self.db.execute(query, [state, session_id])

    def drop_title(self, session_id: int) -> None:
        self.db.execute("UPDATE sessions SET title = NULL WHERE id = ?", [session_id])

    def keep_transcript(self, session_id: int) -> None:
        self.db.execute("UPDATE sessions SET keeps_transcript = 1 WHERE id = ?", [session_id])

    def forget(self, session_id: int, now: int) -> None:
        query = "UPDATE sessions SET title = NULL, folder = NULL, branch = NULL, keeps_transcript = 1, read_to = NULL"
        self.db.execute(f"{query}, forgotten_at = ? WHERE id = ?", [now, session_id])
