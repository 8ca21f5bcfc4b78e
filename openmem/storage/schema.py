"""What a database's tables are for, read from the schema so that a new table needs no entry here."""

import sqlite3
from typing import Literal

from openmem.storage import connection

Purpose = Literal["memory", "bookkeeping", "conversation", "derived"]
# The tables whose foreign keys do not tell.
_CONVERSATION = {"turns", "copied_turns", "abandoned", "stretches", "sources", "runs", "space_files", "space_syncs"}
_DERIVED = {"fts", "vectors", "unembedded", "sketches", "embedder", "sqlite"}


def blank(version: int) -> sqlite3.Connection:
    """Return an empty, temporary database of this version."""
    db = connection.connect("")
    connection.migrate(db, version)
    return db


def tables(db: sqlite3.Connection, *purposes: Purpose) -> list[str]:
    names = db.execute("SELECT name FROM main.sqlite_master WHERE type = 'table' ORDER BY rowid").fetchall()
    return [name for (name,) in names if _purpose(db, name) in purposes]


def columns(db: sqlite3.Connection, table: str, schema: str = "main") -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?, ?)", [table, schema])]


def references(db: sqlite3.Connection, table: str) -> dict[str, str]:
    """Return the column that points to each other table."""
    return dict(db.execute("""SELECT "table", "from" FROM pragma_foreign_key_list(?, 'main')""", [table]))


def _purpose(db: sqlite3.Connection, table: str) -> Purpose:
    if _DERIVED & set(table.split("_")):
        return "derived"
    parents = {table, *references(db, table)}
    return "conversation" if parents & _CONVERSATION else "memory" if "memories" in parents else "bookkeeping"
