"""A new database, which starts with OpenMem 1.3's memories where there are any."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.models import CATEGORIES, PINNED, Evidence, Memory
from openmem.storage import connection
from openmem.storage.memories import Memories, new_uid
from openmem.storage.paths import list_backups, predecessor_backup, predecessor_path
from openmem.storage.writers import queue_for_sorting
from openmem.text.redaction import redact

PREDECESSOR = "openmem-1.3"


def needs_reach(project: str | None, source: str, importance: float) -> bool:
    """Whether a memory of an earlier version is global only because nothing told work from private life."""
    is_unchosen = source.startswith(("extracted", "agent", "session:", "auto_compress")) and importance < PINNED
    return project is None and is_unchosen


def held_by_predecessor(path: Path, memories: list[Memory]) -> list[Path]:
    """Return OpenMem 1.3's own database, which we never change, if it has any of these memories."""
    old = predecessor_path()
    with suppress(OpenMemError, sqlite3.DatabaseError):
        if old != path and _kind(old) == "1.3":
            with closing(connection.connect_to_read(old)) as db:
                adopted = set(db.execute("SELECT id, created_at FROM memories"))
            return [old] if any((memory.id, memory.created_at) in adopted for memory in memories) else []
    return []


def bring_up_to_date(db: sqlite3.Connection, path: Path, kind: str, adopt: bool) -> None:
    if kind == "older":
        from openmem.storage.backups import write_backup

        write_backup(db, path, f"{time.strftime('%Y-%m-%d')}-version-{connection.version_of(db)}")
        connection.migrate(db)
        return
    with closing(build_copy(path, adopt)) as new:
        if kind == "1.3":
            predecessor_backup(path).touch(mode=0o600)
            with closing(connection.connect(predecessor_backup(path))) as backup:
                db.backup(backup)
        os.chmod(path, 0o600)
        db.execute("PRAGMA journal_mode = WAL")
        new.backup(db)  # One transaction: a crash leaves the file as it was.
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def open_unwritable(path: Path) -> sqlite3.Connection:
    """Open a database in a read-only folder. One that is not up to date is read through a copy that is."""
    with connection.explaining(path):
        if _kind(path) == "current":
            return connection.connect_to_read(path)
        from tempfile import NamedTemporaryFile

        # The copy must refuse writes, which would be lost with it. It lasts for as long as it is open.
        with NamedTemporaryFile() as file, closing(build_copy(path)) as copy:
            copy.execute("VACUUM INTO ?", [file.name])
            return connection.connect(Path(file.name), mode="ro&immutable=1")


def build_copy(path: Path, adopt: bool = True) -> sqlite3.Connection:
    """Return a temporary, up-to-date database with what `path` holds, or with what a new one starts with."""
    kind = _kind(path)
    if kind == "empty":
        _refuse_if_lost(path)
    new = connection.connect("")
    if kind in ("current", "older"):
        with closing(connection.connect_to_read(path)) as existing:
            existing.backup(new)
    connection.configure_for_writing(new)
    connection.migrate(new)
    if kind == "1.3":
        _adopt(path, new)
    elif kind == "empty" and adopt:
        _adopt_predecessor(new)
    return new


def _refuse_if_lost(path: Path) -> None:
    """A new database in the place of a lost one would soon overwrite its backups."""
    if backups := list_backups(path):
        raise OpenMemError(
            f"{path} is gone, but has backups; run `openmem recover`, or delete {backups[0].parent} to start afresh."
        )


def _kind(path: Path) -> str:
    if not path.exists():
        return "empty"
    with closing(connection.connect_to_read(path)) as db:
        return connection.identify(db, path)


def _adopt_predecessor(new: sqlite3.Connection) -> None:
    old = predecessor_path()
    try:
        if _kind(old) == "1.3":
            _adopt(old, new)
    except (OpenMemError, sqlite3.DatabaseError) as error:
        raise OpenMemError(f"Cannot adopt OpenMem 1.3's {old} ({error}); repair it or move it away.") from None


def _adopt(path: Path, new: sqlite3.Connection) -> None:
    with closing(connection.connect_to_read(path)) as old, connection.transaction(new):
        old.row_factory = sqlite3.Row
        for row in old.execute("SELECT * FROM memories"):
            memory = _memory(row)
            # Until the job has sorted it, what a model or an agent chose to keep stays with the assistants.
            memory = Memories(new).insert(memory._replace(is_life=needs_reach(None, memory.source, memory.importance)))
            if memory.is_life:
                queue_for_sorting(new, memory.id, was_global=True)
            said = Evidence(memory.content, memory.created_at, memory.source, memory.host, memory.session_id)
            Memories(new).add_evidence(memory.id, said)
        if old.execute("SELECT 1 FROM sqlite_master WHERE name = 'compressed_sessions'").fetchone():
            for name, at, count in old.execute(
                "SELECT session_id, compressed_at, memory_count FROM compressed_sessions"
            ):
                session = new.execute("INSERT INTO sessions (host, name) VALUES ('openclaw', ?)", (name,)).lastrowid
                new.execute(
                    """INSERT INTO stretches
                    (session, first_turn, last_turn, ended_at, extractor, extracted_at, memory_count)
                    VALUES (?, 0, 0, ?, ?, ?, ?)""",
                    (session, at or 0, PREDECESSOR, at or 0, count or 0),
                )


def _memory(row: sqlite3.Row) -> Memory:
    # 1.3 stored whatever category and importance a model gave.
    category = str(row["category"] or "general").lower()
    importance = row["importance"] if isinstance(row["importance"], int | float) else 0.5
    return Memory(
        id=row["id"],
        uid=new_uid(),
        content=redact(row["content"]),
        category=category if category in CATEGORIES else "general",
        importance=min(max(importance, 0), 1),
        project=None,
        tags=() if category in CATEGORIES else (redact(category),),
        source=redact(row["source"] or "manual"),
        host="openclaw" if row["session_id"] else None,
        session_id=row["session_id"],
        created_at=row["created_at"],
        said_at=row["created_at"],
        updated_at=row["updated_at"] or row["created_at"],
        access_count=row["access_count"] or 0,
    )
