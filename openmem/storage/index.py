"""The full-text indexes of memories and turns."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from openmem.models import Memory
from openmem.scope import Filter
from openmem.storage.filters import Clause, memory_clause, turn_clause
from openmem.storage.memories import Memories

SHOWN = ("owner", "assistant", "action")  # Outcomes and to-do lists serve lessons and recent work, not excerpts.
AMONG = "IN (SELECT value FROM json_each(?))"
_TURNS = "turns AS t JOIN sessions AS s ON s.id = t.session"


def listed(ids: Iterable[int]) -> str:
    """Return the value for `AMONG`."""
    return json.dumps(list(ids))


def memories_among(db: sqlite3.Connection, ids: list[int]) -> list[Memory]:
    """Return the memories in the order of `ids`, each once."""
    found = {memory.id: memory for memory in Memories(db).select(f"m.id {AMONG}", [listed(ids)])}
    return [found[memory_id] for memory_id in dict.fromkeys(ids) if memory_id in found]


def most_important(db: sqlite3.Connection, limit: int) -> list[int]:
    query = "SELECT id FROM memories WHERE superseded_by IS NULL ORDER BY importance DESC, said_at DESC LIMIT ?"
    return [memory_id for (memory_id,) in db.execute(query, [limit])]


class Index:
    def __init__(self, db: sqlite3.Connection, table: str, rows: str, clause: Callable[[Filter], Clause]) -> None:
        self.db = db
        self.table = table
        self._rows = rows
        self._id = f"{table[0]}.id"
        self._clause = clause

    @classmethod
    def of_memories(cls, db: sqlite3.Connection) -> "Index":
        return cls(db, "memories", "memories AS m", memory_clause)

    @classmethod
    def of_turns(cls, db: sqlite3.Connection) -> "Index":
        return cls(db, "turns", _TURNS, turn_clause)

    @classmethod
    def of_excerpts(cls, db: sqlite3.Connection) -> "Index":
        def clause(where: Filter) -> Clause:
            condition, values = turn_clause(where)
            return f"{condition} AND t.role IN {SHOWN}", values

        return cls(db, "turns", _TURNS, clause)

    def size(self) -> int:
        """Return about how many rows there are, without counting them."""
        span = f"(SELECT max(id) FROM {self.table}) - (SELECT min(id) FROM {self.table}) + 1"
        return self.db.execute(f"SELECT {span}").fetchone()[0] or 0

    def holding(self, expression: str, limit: int = -1) -> list[int]:
        """Return the newest rows that match an FTS5 expression."""
        matches = f"SELECT rowid FROM {self.table}_fts(?) ORDER BY rowid DESC LIMIT ?"
        return self._ids(f"SELECT json_group_array(rowid) FROM ({matches})", [expression, limit])

    def words_starting(self, start: str) -> list[str]:
        """Return indexed words, as the index spells them."""
        words = f"temp.{self.table}_words"
        self.db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS {words} USING fts5vocab(main, {self.table}_fts, row)")
        query = f"SELECT term FROM {words} WHERE term >= ?1 AND term < ?1 || char(0x10ffff) LIMIT 200"
        return [word for (word,) in self.db.execute(query, [start])]

    def sample(self, expression: str) -> str:
        """Return the text of the newest row that matches."""
        row = self.db.execute(f"SELECT * FROM {self.table}_fts(?) ORDER BY rowid DESC LIMIT 1", [expression]).fetchone()
        return str(row[0]) if row else ""

    def visible(self, ranked: Iterable[int], where: Filter, limit: int) -> list[int]:
        """Return the first of the ranked rows that `where` covers."""
        condition, values = self._clause(where)
        query = f"SELECT json_group_array({self._id}) FROM {self._rows} WHERE {condition}"
        found: list[int] = []
        rest, tried = iter(ranked), 0
        while len(found) < limit:
            # The rows that passed so far tell how many more to try.
            batch = list(islice(rest, (limit - len(found) + 4) * (tried + 1) // (len(found) + 1)))
            if not batch:
                break
            if tried and len(batch) > 1000 + self.size() // 50:  # It is quicker to list all that the filter covers.
                batch, covered = [*batch, *rest], self._ids(query, values)
            else:
                covered = self._ids(f"{query} AND {self._id} {AMONG}", [*values, listed(batch)])
            found += islice(filter(set(covered).__contains__, batch), limit - len(found))
            tried += len(batch)
        return found

    def newest(self, where: Filter, limit: int) -> list[int]:
        condition, values = self._clause(where)
        rows = f"SELECT {self._id} AS id FROM {self._rows} WHERE {condition} ORDER BY +{self._id} DESC LIMIT ?"
        return self._ids(f"SELECT json_group_array(id) FROM ({rows})", [*values, limit])

    def _ids(self, query: str, values: Sequence[object]) -> list[int]:
        # One JSON array crosses into Python several times quicker than as many rows.
        ids: list[int] = json.loads(self.db.execute(query, values).fetchone()[0])
        return ids
