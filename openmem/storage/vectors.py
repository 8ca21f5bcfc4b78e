"""The vectors of memories and turns, as bytes."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from openmem.storage.index import AMONG, listed

BLOCK = 256  # As in the triggers.
_TEXTS = {"memories": "content", "turns": "text"}


class Model(NamedTuple):
    name: str
    dimensions: int
    baseline: float


def stored_model(db: sqlite3.Connection) -> Model | None:
    row = db.execute("SELECT name, dimensions, baseline FROM embedder").fetchone()
    return Model._make(row) if row else None


def change_model(db: sqlite3.Connection, model: Model) -> None:
    """Drop every vector, and queue its row again."""
    db.execute("DELETE FROM embedder")
    db.execute("INSERT INTO embedder VALUES (?, ?, ?, random())", model)
    for table in _TEXTS:
        db.execute(f"INSERT OR IGNORE INTO {table}_unembedded SELECT id FROM {table}_vectors")
        db.execute(f"DELETE FROM {table}_sketches")
        db.execute(f"DELETE FROM {table}_vectors")


class Vectors:
    def __init__(self, db: sqlite3.Connection, table: str) -> None:
        self.db = db
        self.table = table
        self._text = _TEXTS[table]

    def count_missing(self) -> int:
        return int(self.db.execute(f"SELECT count(*) FROM {self.table}_unembedded").fetchone()[0])

    def missing(self, limit: int) -> list[tuple[int, str]]:
        """Return the newest rows that lack a vector, with their text."""
        rows = f"{self.table}_unembedded AS queue CROSS JOIN {self.table} USING (id)"
        return self.db.execute(
            f"SELECT id, {self._text} FROM {rows} ORDER BY queue.id DESC LIMIT ?", [limit]
        ).fetchall()

    def put(self, rows: Iterable[tuple[int, str, bytes]]) -> None:
        """Store each vector, unless its row has lost that text in the meantime."""
        unchanged = f"SELECT id, ?3 FROM {self.table} WHERE id = ?1 AND {self._text} = ?2"
        self.db.executemany(f"REPLACE INTO {self.table}_vectors {unchanged}", rows)

    def get(self, ids: Iterable[int]) -> list[tuple[int, bytes]]:
        return self.db.execute(
            f"SELECT id, vector FROM {self.table}_vectors WHERE id {AMONG}", [listed(ids)]
        ).fetchall()

    def of_block(self, block: int) -> list[tuple[int, bytes]]:
        query = f"SELECT id, vector FROM {self.table}_vectors WHERE id BETWEEN ? AND ?"
        return self.db.execute(query, [block * BLOCK, (block + 1) * BLOCK - 1]).fetchall()

    def sketches(self) -> Iterator[tuple[bytes, bytes]]:
        return self.db.execute(f"SELECT ids, signs FROM {self.table}_sketches WHERE ids NOT NULL")

    def sketch_state(self) -> tuple[int | None, list[int]]:
        """Return a mark that changes when a block is sketched, and the blocks that have no sketch."""
        (mark,) = self.db.execute("SELECT sketch_mark FROM embedder").fetchone()
        unsketched = self.db.execute(f"SELECT block FROM {self.table}_sketches WHERE ids IS NULL ORDER BY block")
        return mark, [block for (block,) in unsketched]

    def emptied_blocks(self) -> list[int]:
        """Return the blocks to sketch again. The last is still growing, so it is left."""
        sketches = f"{self.table}_sketches"
        query = f"SELECT block FROM {sketches} WHERE ids IS NULL AND block < (SELECT max(block) FROM {sketches})"
        return [block for (block,) in self.db.execute(query)]

    def put_sketch(self, block: int, ids: bytes, signs: bytes) -> None:
        self.db.execute(f"REPLACE INTO {self.table}_sketches VALUES (?, ?, ?)", [block, ids, signs])
        self.db.execute("UPDATE embedder SET sketch_mark = random()")
