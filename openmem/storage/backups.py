"""Daily copies of the memories and of the bookkeeping, and one from before each upgrade.

A backup is plain tables with no index and no conversation, so forgetting can reach into it cheaply. It keeps the tables
and columns of the version that wrote it. Write to backups only with the database's folder locked.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from openmem.files import make_private_folder
from openmem.storage import connection, schema
from openmem.storage.paths import backup_path, daily_backups, list_backups, predecessor_backup
from openmem.storage.store import Store

KEPT = 7
_UNMARKED = 5  # The version of a backup that names none.
_PLACE = ("project", "is_life")  # One without the other, as in an older backup, would widen a memory's reach.
_AMONG = "IN (SELECT value FROM json_each(?))"


def back_up(store: Store, day: str) -> None:
    write_backup(store.db, store.path, day)
    for old in daily_backups(store.path)[:-KEPT]:
        old.unlink()


def write_backup(db: sqlite3.Connection, path: Path, label: str) -> None:
    draft = backup_path(path, "draft")
    make_private_folder(draft.parent)
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with _attached(db, draft):
            db.execute(f"PRAGMA other.user_version = {connection.version_of(db)}")
            for table in schema.tables(db, "memory", "bookkeeping"):
                db.execute(f"CREATE TABLE other.{table} AS SELECT * FROM main.{table}")
        os.replace(draft, backup_path(path, label))
    finally:
        draft.unlink(missing_ok=True)


def carry_into_backups(store: Store, memory_ids: Iterable[int]) -> list[Path]:
    """Make every backup agree with the database about these memories, which were deleted or lost a quote.

    Return the backups that could not be changed. They stay, and may still hold the text.
    """
    ids, unchanged = list(memory_ids), []
    backup_path(store.path, "draft").unlink(missing_ok=True)
    for backup in [*list_backups(store.path), *filter(Path.exists, [old := predecessor_backup(store.path)])]:
        try:
            made = backup.stat()
            (_carry_into_predecessor if backup == old else _carry)(store.db, backup, ids)
            os.utime(backup, ns=(made.st_atime_ns, made.st_mtime_ns))  # The job tells by this whether it is behind.
        except (sqlite3.DatabaseError, OSError):
            unchanged.append(backup)
    return unchanged


def load_backup(backup: Path) -> tuple[sqlite3.Connection, bool]:
    """Return a temporary, up-to-date database with what can be read of a backup, and whether that was all of it."""
    try:
        with closing(connection.connect_to_read(backup)) as source:
            return _load(source)
    except sqlite3.DatabaseError:
        return schema.blank(len(connection.MIGRATIONS)), False


def _load(source: sqlite3.Connection) -> tuple[sqlite3.Connection, bool]:
    db = schema.blank(min(connection.version_of(source) or _UNMARKED, len(connection.MIGRATIONS)))
    is_whole = bool(schema.columns(source, "memories"))
    with connection.transaction(db):
        for table in schema.tables(db, "memory", "bookkeeping"):
            if names := [name for name in schema.columns(source, table) if name in schema.columns(db, table)]:
                try:
                    insert(db, table, names, source.execute(f"SELECT {', '.join(names)} FROM {table}"))
                except sqlite3.DatabaseError:
                    is_whole = False
    connection.migrate(db)
    return db, is_whole


def insert(db: sqlite3.Connection, table: str, names: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Add the rows that the table lacks, even if they end in an error."""
    # One statement for all rows: FTS5 writes out its index after every statement that fires a trigger.
    listed = ", ".join(names)
    db.execute(f"CREATE TEMP TABLE incoming ({listed})")
    try:
        db.executemany(f"INSERT INTO incoming VALUES ({', '.join('?' * len(names))})", map(tuple, rows))
    finally:
        new = f"SELECT * FROM incoming EXCEPT SELECT {listed} FROM {table}"
        is_empty = not db.execute(f"SELECT 1 FROM {table}").fetchone()
        db.execute(f"INSERT OR IGNORE INTO {table} ({listed}) {'SELECT * FROM incoming' if is_empty else new}")
        db.execute("DROP TABLE incoming")


def _carry(db: sqlite3.Connection, backup: Path, ids: list[int]) -> None:
    with _attached(db, backup):
        held = {table: _shared(db, table) for table in schema.tables(db, "memory", "bookkeeping")}
        if not held["memories"]:
            raise sqlite3.DatabaseError("not a backup")
        # A doubt quotes a turn, which may have been forgotten.
        concerned = f"id {_AMONG}" + (" OR doubt NOT NULL" if "doubt" in held["memories"] else "")
        (found,) = db.execute(
            f"SELECT json_group_array(id) FROM other.memories WHERE {concerned}", [json.dumps(ids)]
        ).fetchone()
        db.execute(
            f"DELETE FROM other.memories WHERE id {_AMONG} AND id NOT IN (SELECT id FROM main.memories)", [found]
        )
        names = ", ".join(name for name in held.pop("memories") if name not in _PLACE)
        current = f"SELECT {names} FROM main.memories AS m WHERE m.id = old.id"
        db.execute(f"UPDATE other.memories AS old SET ({names}) = ({current}) WHERE id {_AMONG}", [found])
        for table, shared in held.items():
            if names := ", ".join(shared):
                column = schema.references(db, table).get("memories")
                rows, values = (f"{column} {_AMONG}", [found]) if column else ("1", [])
                db.execute(f"DELETE FROM other.{table} WHERE {rows}", values)
                db.execute(f"INSERT INTO other.{table} ({names}) SELECT {names} FROM main.{table} WHERE {rows}", values)


def _shared(db: sqlite3.Connection, table: str) -> list[str]:
    return [name for name in schema.columns(db, table, "other") if name in schema.columns(db, table)]


def _carry_into_predecessor(db: sqlite3.Connection, backup: Path, ids: list[int]) -> None:
    gone = "SELECT json_group_array(value) FROM json_each(?) WHERE value NOT IN (SELECT id FROM memories)"
    with closing(connection.connect(backup)) as old:
        connection.configure_for_writing(old)
        old.execute(f"DELETE FROM memories WHERE id {_AMONG}", db.execute(gone, [json.dumps(ids)]).fetchone())
        old.execute("INSERT INTO memories_fts (memories_fts) VALUES ('rebuild')")
        old.execute("VACUUM")


@contextmanager
def _attached(db: sqlite3.Connection, path: Path) -> Iterator[None]:
    db.execute("ATTACH ? AS other", [str(path)])
    try:
        db.execute("PRAGMA other.secure_delete = ON")
        db.execute("BEGIN")
        with db:
            yield
    finally:
        db.execute("DETACH other")
