"""The spaces, and what the person has shared with each."""

import sqlite3
from typing import NamedTuple


class Space(NamedTuple):
    name: str
    url: str
    is_read_only: bool = False
    is_trusted: bool = False
    is_mirror: bool = False
    head: str | None = None  # The commit that the last sync ended on.
    synced_at: int | None = None
    failure: str | None = None  # Why the last sync stopped.


def has_spaces(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM spaces").fetchone() is not None


class SpaceTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def all(self) -> list[Space]:
        """Return every space, mirrors first."""
        query = f"""SELECT {", ".join(Space._fields)} FROM spaces LEFT JOIN space_syncs ON space = name
            ORDER BY is_mirror DESC, name"""
        return [Space._make([*row[:2], *map(bool, row[2:5]), *row[5:]]) for row in self.db.execute(query)]

    def save(self, space: Space) -> None:
        self.db.execute(f"REPLACE INTO spaces ({', '.join(Space._fields[:5])}) VALUES (?, ?, ?, ?, ?)", space[:5])

    def remove(self, name: str) -> None:
        self.db.execute("DELETE FROM spaces WHERE name = ?", [name])
        for table in ("shares", "space_syncs", "space_files", "unsent_deletions"):
            self.db.execute(f"DELETE FROM {table} WHERE space = ?", [name])

    def record(self, name: str, **values: str | int | None) -> None:
        """Set a space's `head`, `synced_at` or `failure`."""
        self.db.execute("INSERT OR IGNORE INTO space_syncs (space) VALUES (?)", [name])
        columns = ", ".join(f"{column} = ?" for column in values)
        self.db.execute(f"UPDATE space_syncs SET {columns} WHERE space = ?", [*values.values(), name])

    def share(self, name: str, uid: str) -> None:
        self.db.execute("INSERT OR IGNORE INTO shares VALUES (?, ?)", [name, uid])

    def unshare(self, name: str, uid: str) -> None:
        self.db.execute("DELETE FROM shares WHERE space = ? AND uid = ?", [name, uid])

    def rename(self, uid: str, new_uid: str) -> None:
        self.db.execute("UPDATE OR REPLACE shares SET uid = ? WHERE uid = ?", [new_uid, uid])

    def is_shared(self, name: str, uid: str) -> bool:
        return self.db.execute("SELECT 1 FROM shares WHERE space = ? AND uid = ?", [name, uid]).fetchone() is not None
