"""OpenClaw's SQLite store."""

import io
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from openmem.errors import OpenMemError, Unreadable
from openmem.hosts.base import Transcript
from openmem.hosts.database import connect, has
from openmem.hosts.unattended import UNATTENDED, kinds_of

_BATCH = 1000
_COLD = "session_transcript_cold_archives"
_KEEPS_OLD_SESSIONS = 23  # From this schema on, the host only hides a chat that is old or one too many.


def open_database(path: str) -> AbstractContextManager[sqlite3.Connection]:
    return connect(path, lambda table: table.startswith(("session_", "transcript_")), "run `openclaw doctor`")


def sessions_in(file: Transcript, rules: str) -> list[Transcript]:
    """Return a source for each session. If that fails, return `file`, whose reading reports why."""
    try:
        with open_database(file.path) as database:
            sources = [
                Transcript(file.host, file.path, str(name), f"{generation}:{end}:{rules}")
                for name, generation, end in _ends(database)
            ]
            with suppress(OpenMemError, OSError, ValueError, sqlite3.Error):
                sources += [
                    file._replace(part=name, is_deleted=True, session=name) for name in _deleted(database, file)
                ]
            return sources
    except Unreadable:
        return [file]


def _deleted(database: sqlite3.Connection, file: Transcript) -> Iterator[str]:
    """Yield the sessions that the person deleted."""
    query = """
        SELECT rowid, session_id, session_key, created_at FROM session_transcript_archives
        WHERE reason = 'deleted' AND session_id NOT IN (SELECT session_id FROM session_windows)
    """
    rows = [row for row in database.execute(query) if not kinds_of(row[2]) & UNATTENDED]
    if not rows:
        return
    from openmem.hosts.openclaw.deletions import Retention

    retention, archives = Retention(os.path.dirname(file.path)), Path(file.path).parent.parent / "sessions"
    if retention.explains_by_size([file.path, *map(str, archives.glob("*"))]):
        return
    may_age = database.execute("PRAGMA user_version").fetchone()[0] < _KEEPS_OLD_SESSIONS
    if may_age and len(_ends(database)) >= retention.entries / 2:
        return
    for number, name, _, deleted_at in rows:
        if may_age:
            query = "SELECT archive_blob, encoding FROM session_transcript_archives WHERE rowid = ?"
            blob, encoding = database.execute(query, (number,)).fetchone()
            if retention.explains_by_age(_unpacked(blob, 2**25) if encoding == "zstd" else blob, deleted_at / 1000):
                continue
        yield str(name)


def _ends(database: sqlite3.Connection) -> list[tuple[str, str | None, int | None]]:
    cold = f"(SELECT last_seq FROM {_COLD} WHERE session_id = w.session_id)" if has(database, _COLD) else "NULL"
    return database.execute(
        f"""
        SELECT w.session_id, generation,
            coalesce((SELECT max(seq) FROM transcript_events WHERE session_id = w.session_id), {cold})
        FROM session_windows w LEFT JOIN transcript_rewrite_watermarks USING (session_id)
        ORDER BY w.rowid
        """
    ).fetchall()


class SessionLog:
    """One session's events."""

    def __init__(self, database: sqlite3.Connection, source: Transcript) -> None:
        if not source.part:
            _ends(database)  # Fails as the listing did.
        self.database, self.path, self.session = database, source.path, source.part
        self.name = f"Session {source.part} in {source.path}"
        self.changed_at = int(os.path.getmtime(source.path))
        row = database.execute(
            """
            SELECT session_key, chat_type, generation
            FROM session_windows LEFT JOIN transcript_rewrite_watermarks USING (session_id) WHERE session_id = ?
            """,
            (self.session,),
        ).fetchone()
        self.key, self.chat_type, self._generation = (str(value or "") for value in row or (None, None, None))
        self._last = -1

    def lines(self, place: str | None) -> Iterator[bytes]:
        self._last = int(place.partition(":")[0]) if place else -1
        self.database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2**31 - 1)  # A cold archive is one value.
        yield from self._cold_lines()
        yield from self._stored_lines()

    def place(self, unread: int) -> str:
        return "" if unread else f"{self._last}:{self._generation}"

    def still_has(self, place: str) -> bool:
        # Truncation starts a new generation, in which the numbers are used again.
        return place.partition(":")[2] == self._generation

    def _stored_lines(self) -> Iterator[bytes]:
        """Fetch one event at a time, so that no read transaction stays open and holds back the host's checkpoints."""
        from openmem.hosts.lines import MAX_LINE_BYTES, TOO_LONG

        packed = "event_zstd" if has(self.database, "transcript_events", "event_zstd") else "NULL"
        numbers = f"""
            SELECT seq FROM transcript_events WHERE session_id = ? AND seq > ? AND typeof(seq) = 'integer'
            ORDER BY seq LIMIT {_BATCH}
        """
        query = f"""
            SELECT CAST(event_json AS BLOB), CAST({packed} AS BLOB)
            FROM transcript_events WHERE session_id = ? AND seq = ?
        """
        self.database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_LINE_BYTES)
        while batch := self.database.execute(numbers, (self.session, self._last)).fetchall():
            for (self._last,) in batch:
                try:
                    rows = self.database.execute(query, (self.session, self._last)).fetchall()
                except sqlite3.DataError:
                    rows = [(None, None)]
                for plain, frame in rows:
                    event = plain or _unpacked(frame or b"", MAX_LINE_BYTES + 1)
                    yield event + b"\n" if 0 < len(event) <= MAX_LINE_BYTES else TOO_LONG

    def _cold_lines(self) -> Iterator[bytes]:
        """Yield the events that the host moved to cold storage."""
        query = f"SELECT archive_name, archive_blob FROM {_COLD} WHERE session_id = ? AND last_seq > ?"
        row = has(self.database, _COLD) and self.database.execute(query, (self.session, self._last)).fetchone()
        if not row:
            return
        from openmem.hosts.openclaw.cold import cold_events

        path = Path(self.path).parent.parent / "sessions" / "cold" / os.path.basename(row[0])
        try:
            with io.BytesIO(row[1]) if row[1] else open(path, "rb") as file:
                for number, line in cold_events(file, str(path)):
                    if number is None or number > self._last:
                        self._last = self._last if number is None else number
                        yield line
        except OSError as error:
            raise Unreadable(f"Cannot read {path} ({error.strerror}); run `openclaw doctor`.") from None


def _unpacked(frame: bytes, limit: int) -> bytes:
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(frame).read(limit)
    except zstandard.ZstdError:
        return b""
