"""opencode's sessions, each as a log: a line for the session, then one for each message and each of its parts."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager

from openmem.errors import Unreadable
from openmem.hosts.base import Transcript
from openmem.hosts.database import connect, has

_TABLES = ("session", "message", "part", "session_message")


def open_database(path: str) -> AbstractContextManager[sqlite3.Connection]:
    return connect(path, _TABLES.__contains__, "start opencode to let it check the file")


def sessions_in(file: Transcript, rules: str) -> list[Transcript]:
    """Return a source for each session but the subagents'. If that fails, return `file`, whose reading reports why."""
    try:
        with open_database(file.path) as database:
            return [Transcript(file.host, file.path, str(name), f"{end}:{rules}") for name, *end in _ends(database)]
    except Unreadable:
        return [file]


def _ends(database: sqlite3.Connection) -> list[tuple[str, int, int, int | None]]:
    return database.execute(
        """
        SELECT id, time_updated, (SELECT count(*) FROM message WHERE session_id = s.id),
            (SELECT time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 1)
        FROM session s WHERE parent_id IS NULL ORDER BY time_created
        """
    ).fetchall()


class SessionLog:
    """Its place is the last finished reply, as later messages may still change, and the last message of all."""

    def __init__(self, database: sqlite3.Connection, source: Transcript) -> None:
        if not source.part:
            _ends(database)  # Fails as the listing did.
        self.database, self.path, self.session = database, source.path, source.part
        self.name = f"Session {source.part} in {source.path}"
        found = database.execute("SELECT * FROM session WHERE id = ?", (self.session,))
        row = dict(zip((column[0] for column in found.description), found.fetchone() or (), strict=False))
        self._header = {name: row.get(name) for name in ("id", "directory", "title", "permission", "time_created")}
        self.changed_at = int(row.get("time_updated") or 0) // 1000
        query = "SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id"
        self._messages = [str(message) for (message,) in database.execute(query, (self.session,))]
        self._finished = ""

    def lines(self, place: str | None) -> Iterator[bytes]:
        self._finished = (place or "").partition(" ")[0]
        if self._header["id"]:
            yield json.dumps({"session": self._header}).encode() + b"\n"
        if not self._messages and self._has_newer_messages():
            yield b'{"type": "session_message"}\n'
        for message in self._messages[self._messages.index(self._finished) + 1 if self._finished else 0 :]:
            yield from self._lines_of(message)

    def place(self, unread: int) -> str:
        return f"{self._finished} {self._messages[-1]}" if self._messages and not unread else ""

    def still_has(self, place: str) -> bool:
        # A revert takes effect with the next prompt, which deletes the messages from there on.
        return all(message in self._messages for message in place.split())

    def _lines_of(self, message: str) -> Iterator[bytes]:
        """Fetch a message at a time, so that no read transaction stays open and holds back the host's checkpoints."""
        from openmem.hosts.lines import MAX_LINE_BYTES, TOO_LONG

        data = f"CASE WHEN length(CAST(data AS BLOB)) <= {MAX_LINE_BYTES} THEN CAST(data AS BLOB) END"
        query = f"SELECT {data} FROM message WHERE id = ?"
        for (head,) in self.database.execute(query, (message,)).fetchall():
            parts = self.database.execute(f"SELECT {data} FROM part WHERE message_id = ? ORDER BY id", (message,))
            start = b'{"id":%b,"message":%b' % (json.dumps(message).encode(), head or b"?")
            yield start + b"}\n"
            for (part,) in parts.fetchall():
                yield b'{"part":%b}\n' % part if part else TOO_LONG
            if head and b'"completed":' in head:
                self._finished = message

    def _has_newer_messages(self) -> bool:
        query = "SELECT 1 FROM session_message WHERE session_id = ? AND type = 'user'"
        return has(self.database, "session_message") and bool(self.database.execute(query, (self.session,)).fetchone())
