"""Building a sound database from the readable rows of a damaged one, and from its backups."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from openmem.scope import chats_of
from openmem.storage import connection, schema
from openmem.storage.backups import insert, load_backup
from openmem.storage.pages import Pages
from openmem.storage.paths import list_backups
from openmem.storage.salvage import Salvage
from openmem.storage.store import Store

_LAST_SYNC = ("space_files", "space_syncs")  # The next sync rebuilds them.


class Rebuilt(NamedTuple):
    memories: int
    turns: int
    lost: dict[str, int | None]  # Rows by table; None where their number cannot be told.
    backup: Path | None  # The newest that was needed.
    holds_more: bool  # The damaged file may hold something that the new one lacks.


def is_sound(path: Path) -> bool:
    """Whether the file is whole. Raises for one that is not OpenMem's to repair."""
    try:
        with closing(connection.connect(path)) as db:
            return connection.identify(db, path) in ("empty", "1.3") or not Store(db, path).check()
    except sqlite3.DatabaseError:
        return False


def rebuild(damaged: Path, draft: Path) -> Rebuilt:
    """Write the new database to `draft`."""
    draft.touch(mode=0o600)
    with open(damaged if damaged.exists() else os.devnull, "rb") as file, closing(connection.connect(draft)) as db:
        salvage = Salvage(Pages(file, Path(f"{damaged}-wal")))
        db.execute("PRAGMA secure_delete = ON")
        connection.migrate(db, salvage.version)
        tables = schema.tables(db, "memory", "bookkeeping", "conversation")
        with connection.transaction(db):
            for table in tables:
                insert(db, table, salvage.names(table), salvage.rows(table))
            _keep_ids(db, salvage)
        read = {table: _count(db, table) for table in tables}
        indexed = {table: salvage.indexed(table) for table in tables if salvage.trees[table].holes}
        # A bad page that only pointed to others has cost no row.
        gaps = {table: rows for table, rows in indexed.items() if rows is None or len(rows) > read[table]}
        connection.migrate(db)
        with connection.transaction(db):
            added = set(schema.tables(db, "memory")) - set(tables) if "memories" in gaps else set()
            backup = _fill(db, damaged, {*gaps, *added})
            _mend(db, set(gaps), gaps.get("sessions") or {})
        expected = read | {table: len(rows) for table, rows in gaps.items() if rows}
        lost: dict[str, int | None] = {table: None for table, rows in gaps.items() if rows is None}
        lost |= {table: missing for table in tables if (missing := expected[table] - _count(db, table)) > 0}
        lost = {table: rows for table, rows in lost.items() if table not in _LAST_SYNC}
        db.execute("PRAGMA journal_mode = WAL")
        holds_more = bool(lost) or salvage.has_strays
        return Rebuilt(_count(db, "memories"), _count(db, "turns"), lost, backup, holds_more)


def _count(db: sqlite3.Connection, table: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def _keep_ids(db: sqlite3.Connection, salvage: Salvage) -> None:
    """Keep the number of a deleted or lost memory from being given to another."""
    for _, table, last in salvage.rows("sqlite_sequence"):
        db.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", [last, table])


def _fill(db: sqlite3.Connection, path: Path, gaps: set[str]) -> Path | None:
    """Add what these tables lack from the newest backup, and from older ones for as long as each is damaged too."""
    wanted, used = [table for table in schema.tables(db, "memory", "bookkeeping") if table in gaps], None
    for backup in reversed(list_backups(path) if wanted else []):
        source, is_whole = load_backup(backup)
        with closing(source):
            for table in wanted:
                insert(db, table, schema.columns(db, table), source.execute(f"SELECT * FROM {table}"))
            used = used or (backup if is_whole or _count(source, "memories") else None)
        if is_whole:
            break
    return used


def _mend(db: sqlite3.Connection, gaps: set[str], sessions: dict[int, dict[str, Any]]) -> None:
    """Make the rows agree with each other, so that the job brings back what transcripts and spaces still hold."""
    _stand_in_for_sessions(db, sessions)
    if gaps & {"memories", "spaces", *_LAST_SYNC}:
        # A file whose memory is missing would count as deleted. The next sync meets every file anew.
        db.execute("DELETE FROM space_files WHERE memory IS NOT 0")
        db.execute("DELETE FROM space_syncs")
    if gaps & {"turns", "sessions", "stretches"}:
        _read_again(db)
    db.execute(
        """UPDATE stretches SET extractor = NULL WHERE id IN (SELECT x.id FROM evidence AS e
        JOIN turns AS t ON t.id = e.turn JOIN stretches AS x USING (session)
        WHERE e.memory NOT IN (SELECT id FROM memories) AND t.id BETWEEN first_turn AND last_turn)"""
    )
    db.execute("UPDATE memories SET superseded_by = id WHERE superseded_by NOT IN (SELECT id FROM memories)")
    for table in schema.tables(db, "memory", "bookkeeping", "conversation"):
        for parent, column in schema.references(db, table).items():
            db.execute(f"DELETE FROM {table} WHERE {column} NOT NULL AND {column} NOT IN (SELECT rowid FROM {parent})")


def _stand_in_for_sessions(db: sqlite3.Connection, indexed: dict[int, dict[str, Any]]) -> None:
    """Give turns and archives whose session is lost one again, from what its indexes hold."""
    used = "SELECT session FROM turns UNION SELECT session FROM archives EXCEPT SELECT id FROM sessions"
    for (session,) in db.execute(used).fetchall():
        # Until its transcript is read again, it is no source of memories; and with no project, no agent sees it.
        unknown = {"host": "unknown", "name": f"recovered-{session}", "project": chats_of("recovered", False)}
        row = unknown | indexed.get(session, {}) | {"id": session, "is_headless": True}
        insert(db, "sessions", list(row), [row.values()])


def _read_again(db: sqlite3.Connection) -> None:
    """Have every transcript read from its start. New turns may take the numbers of lost ones, so none stays in use."""
    gone = "NOT IN (SELECT id FROM turns)"
    db.execute("UPDATE sources SET version = '', cursor = NULL, stamp = NULL")
    db.execute(f"UPDATE evidence SET turn = NULL WHERE turn {gone}")
    db.execute(f"UPDATE memories SET doubt_turn = NULL WHERE doubt_turn {gone}")
    db.execute(f"DELETE FROM copied_turns WHERE turn {gone}")
    db.execute("UPDATE sessions SET last_turn = (SELECT coalesce(max(id), 0) FROM turns WHERE session = sessions.id)")
    last = "(SELECT last_turn FROM sessions WHERE id = session)"
    db.execute(f"DELETE FROM stretches WHERE first_turn > {last}")
    db.execute(f"UPDATE stretches SET last_turn = {last} WHERE last_turn > {last}")
    for cursor in (name for name in schema.columns(db, "sessions") if name.endswith(("_to", "_turn"))):
        db.execute(f"UPDATE sessions SET {cursor} = min({cursor}, last_turn)")
    cut = "SELECT coalesce(max(last_turn), 0) FROM stretches WHERE session = sessions.id"
    db.execute(f"UPDATE sessions SET cut_to = ({cut})")
