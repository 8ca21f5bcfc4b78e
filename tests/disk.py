"""Looking at what is really in the files."""

import sqlite3
from contextlib import closing

from openmem.storage import schema


def snapshot(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def files_holding(folder, text):
    """Return the files with `text` in them, in any case. An index holds its words in lower case."""
    return [path.name for path, data in snapshot(folder).items() if text.lower().encode() in data.lower()]


def rows_of(path):
    """Return the rows of every table of a database that is not made from the others."""
    with closing(sqlite3.connect(path)) as db:
        tables = schema.tables(db, "memory", "bookkeeping", "conversation")
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for table in tables}
