"""Daily copies of the memories and of the record of archives, and recovery from them.

A backup is plain tables with no index and no conversation, so forgetting can reach into it cheaply.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from openmem.files import make_private_folder
from openmem.storage import connection
from openmem.storage.paths import backup_path, list_backups, predecessor_backup
from openmem.storage.store import Store

KEPT = 7
_BY_MEMORY = {"memories": "id", "evidence": "memory", "revisions": "memory"}
_BOOKKEEPING = ("forgotten", "forgotten_turns", "sessions", "archives", "spaces", "shares", "imported")
_CONVERSATIONS = ("turns", "copied_turns", "abandoned", "stretches", "sources")


def back_up(store: Store, day: str) -> None:
    """Write today's backup. Like `carry_into_backups`, call it with the database's folder locked."""
    target = backup_path(store.path, day)
    draft = backup_path(store.path, "draft")
    make_private_folder(target.parent)
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    try:
        with _attached(store.db, draft):
            for table in (*_BY_MEMORY, *_BOOKKEEPING):
                store.db.execute(f"CREATE TABLE other.{table} AS SELECT * FROM main.{table}")
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    for old in list_backups(store.path)[:-KEPT]:
        old.unlink()


def carry_into_backups(store: Store, memory_ids: Iterable[int]) -> None:
    """Make every backup agree with the database about these memories, which were deleted or lost a quote."""
    ids = json.dumps(list(memory_ids))
    backup_path(store.path, "draft").unlink(missing_ok=True)
    for backup in list_backups(store.path):
        try:
            made = backup.stat()
            with _attached(store.db, backup):
                for table, column in _BY_MEMORY.items():
                    _copy(store.db, table, f"{column} IN (SELECT value FROM json_each(?))", ids)
                for table in _BOOKKEEPING:
                    _copy(store.db, table, "?", True)
            os.utime(backup, ns=(made.st_atime_ns, made.st_mtime_ns))  # The job tells by this whether it is behind.
        except sqlite3.DatabaseError:
            backup.unlink()  # It may still hold the text, and could not be recovered from.
    if predecessor_backup(store.path).exists():
        with closing(connection.connect(predecessor_backup(store.path))) as old:
            connection.configure_for_writing(old)
            gone = [memory_id for memory_id in json.loads(ids) if not store.memories.get(memory_id)]
            old.execute("DELETE FROM memories WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(gone)])
            old.execute("INSERT INTO memories_fts (memories_fts) VALUES ('rebuild')")
            old.execute("VACUUM")


def rebuild(store: Store, damaged: Path, backup: Path | None) -> bool:
    """Fill an empty store from a backup and from what can still be read. Return whether the conversations survived."""
    store.db.execute("PRAGMA foreign_keys = OFF")
    for table in (*_BY_MEMORY, *_BOOKKEEPING):
        if not _salvage(store, damaged, table) and backup:
            _salvage(store, backup, table)
    with store.transaction():
        is_whole = all(_salvage(store, damaged, table) for table in _CONVERSATIONS)
        if not is_whole:
            store.db.rollback()
    with store.transaction():
        for table in ("evidence", "revisions"):
            columns = "memory, quote, said_at, session_id" if table == "evidence" else "memory, content, replaced_at"
            first = f"SELECT min(rowid) FROM {table} WHERE memory IN (SELECT id FROM memories) GROUP BY {columns}"
            store.db.execute(f"DELETE FROM {table} WHERE rowid NOT IN ({first})")
        store.db.execute("UPDATE memories SET superseded_by = id WHERE superseded_by NOT IN (SELECT id FROM memories)")
        if not is_whole:
            store.db.execute("UPDATE evidence SET turn = NULL")
            store.db.execute("UPDATE sessions SET last_turn = 0, cut_to = 0")
    return is_whole


def _salvage(store: Store, source: Path, table: str) -> bool:
    """Add the rows that can be read from `source`, and return whether that was all of them."""
    is_whole = False
    with store.transaction(), suppress(sqlite3.DatabaseError), closing(connection.connect_to_read(source)) as other:
        rows = other.execute(f"SELECT * FROM {table} NOT INDEXED")
        columns = [column[0] for column in rows.description]
        marks = ", ".join("?" * len(columns))
        store.db.executemany(f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({marks})", rows)
        is_whole = True
    return is_whole


def _copy(db: sqlite3.Connection, table: str, condition: str, value: object) -> None:
    """Copy rows into a backup, which keeps the tables and columns of the version that wrote it."""
    if columns := ", ".join(column[1] for column in db.execute(f"PRAGMA other.table_info({table})")):
        db.execute(f"DELETE FROM other.{table} WHERE {condition}", [value])
        db.execute(f"INSERT INTO other.{table} SELECT {columns} FROM main.{table} WHERE {condition}", [value])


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
