"""Memories, their evidence and their earlier wordings."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from openmem.models import Detail, Evidence, Memory, Revision
from openmem.scope import ALL_PROJECTS, Filter
from openmem.storage.filters import memory_clause

COLUMNS = ", ".join(f"m.{name}" for name in Memory._fields)
ORDERS = {
    "importance": "m.importance DESC, m.said_at DESC, m.id DESC",
    "recent": "m.said_at DESC, m.id DESC",
    "access": "m.access_count DESC, m.importance DESC, m.id DESC",
    "id": "m.id",
}
ANY = Filter(with_history=True)
_TAGS, *_FLAGS = map(Memory._fields.index, ("tags", "faded", "is_life", "is_placed"))


def new_uid() -> str:
    return os.urandom(16).hex()


def memory_from(row: Sequence[Any]) -> Memory:
    """Build a memory from a row of `COLUMNS`."""
    values = list(row)
    values[_TAGS] = () if row[_TAGS] == "[]" else tuple(json.loads(row[_TAGS]))
    for flag in _FLAGS:
        values[flag] = bool(row[flag])
    return Memory._make(values)


def _stored(values: dict[str, Any]) -> dict[str, Any]:
    from openmem.text.words import index_terms

    if "tags" in values:
        values["tags"] = json.dumps(values["tags"], ensure_ascii=False)
    if "content" in values:
        values["terms"] = index_terms(values["content"])
    return values


class Memories:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def select(self, condition: str, values: Sequence[Any] = ()) -> Iterator[Memory]:
        return map(memory_from, self.db.execute(f"SELECT {COLUMNS} FROM memories AS m WHERE {condition}", values))

    def get(self, memory_id: int, where: Filter = ANY) -> Memory | None:
        condition, values = memory_clause(where)
        return (
            next(self.select(f"m.id = ? AND {condition}", [memory_id, *values]), None)
            if abs(memory_id) < 2**63
            else None
        )

    def by_uid(self, uid: str) -> Memory | None:
        return next(self.select("m.uid = ?", [uid]), None)

    def find(self, where: Filter, order: str = "importance", limit: int = -1, offset: int = 0) -> Iterator[Memory]:
        condition, values = memory_clause(where)
        return self.select(f"{condition} ORDER BY {ORDERS[order]} LIMIT ? OFFSET ?", [*values, limit, offset])

    def replaced_by(self, memory_id: int) -> list[Memory]:
        return list(self.select("m.superseded_by = ?1 AND m.id != ?1 ORDER BY m.said_at DESC", [memory_id]))

    def resting_on(self, turns: Iterable[int]) -> list[Memory]:
        quoted = "SELECT memory FROM evidence WHERE turn IN (SELECT value FROM json_each(?))"
        return list(self.select(f"m.id IN ({quoted})", [json.dumps(list(turns))]))

    def ended_by(self, turns: Iterable[int]) -> list[Memory]:
        ended = "m.superseded_by = m.id AND m.doubt_turn IN (SELECT value FROM json_each(?))"
        return list(self.select(ended, [json.dumps(list(turns))]))

    def doubted_by(self, wordings: list[str]) -> list[Memory]:
        doubted = "SELECT id FROM memories INDEXED BY memories_by_doubt WHERE doubt NOT NULL"
        among = "doubt IN (SELECT value FROM json_each(?))"
        return list(self.select(f"m.id IN ({doubted} AND {among})", [json.dumps(wordings)]))

    def worded(self, content: str) -> Iterator[Memory]:
        return self.select("m.superseded_by IS NULL AND m.content = ?", [content])

    def rejected(self) -> list[Memory]:
        return list(self.select("m.rejected_at NOT NULL"))

    def said_in(self, memory_id: int) -> set[str | None]:
        """Return the projects and chats in which the owner said it."""
        rows = "evidence JOIN turns ON turns.id = turn JOIN sessions ON sessions.id = session"
        return {project for (project,) in self.db.execute(f"SELECT project FROM {rows} WHERE memory = ?", [memory_id])}

    def of_session(self, name: str) -> list[Memory]:
        quoted = "SELECT memory FROM evidence WHERE session_id = ?1"
        return list(self.select(f"m.session_id = ?1 OR m.id IN ({quoted})", [name]))

    def evidence(self, memory_id: int) -> list[Evidence]:
        query = f"SELECT {', '.join(Evidence._fields)} FROM evidence WHERE memory = ? ORDER BY said_at, rowid"
        return list(map(Evidence._make, self.db.execute(query, [memory_id])))

    def quotes_of(self, turn: int) -> list[str]:
        return [quote for (quote,) in self.db.execute("SELECT quote FROM evidence WHERE turn = ?", [turn])]

    def reworded(self, where: Filter) -> Iterator[tuple[Memory, str]]:
        """Yield each memory that has an earlier wording, with that wording."""
        condition, values = memory_clause(where)
        query = f"SELECT r.content, {COLUMNS} FROM revisions AS r CROSS JOIN memories AS m ON m.id = memory"
        return ((memory_from(row), wording) for wording, *row in self.db.execute(f"{query} WHERE {condition}", values))

    def was_said_in(self, memory_id: int, session_name: str | None) -> bool:
        query = "SELECT 1 FROM evidence WHERE memory = ? AND session_id IS ?"
        return self.db.execute(query, [memory_id, session_name]).fetchone() is not None

    def revisions(self, memory_id: int) -> list[Revision]:
        query = "SELECT content, replaced_at FROM revisions WHERE memory = ? ORDER BY rowid"
        return list(map(Revision._make, self.db.execute(query, [memory_id])))

    def detail(self, memory: Memory) -> Detail:
        return Detail(memory, self.evidence(memory.id), self.replaced_by(memory.id), self.revisions(memory.id))

    def tally(self, where: Filter) -> list[tuple[str, int, int, int]]:
        """Return each category with its count and its oldest and newest date."""
        condition, values = memory_clause(where)
        columns = "category, count(*), min(created_at), max(created_at)"
        return self.db.execute(
            f"SELECT {columns} FROM memories AS m NOT INDEXED WHERE {condition} GROUP BY 1", values
        ).fetchall()

    def insert(self, memory: Memory) -> Memory:
        """Store `memory`, under a new id if its own is 0."""
        values = _stored(memory._asdict() | {"id": memory.id or None})
        query = f"INSERT INTO memories ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        return memory._replace(id=self.db.execute(query, list(values.values())).lastrowid or 0)

    def update(self, memory: Memory, **changes: Any) -> Memory:
        values = _stored(dict(changes))
        columns = ", ".join(f"{name} = ?" for name in values)
        self.db.execute(f"UPDATE memories SET {columns} WHERE id = ?", [*values.values(), memory.id])
        return memory._replace(**changes)

    def delete(self, memory_id: int, successor: int | None = None) -> None:
        """Delete a memory. What it replaced stays history, under `successor` if there is one."""
        self.db.execute(
            "UPDATE memories SET superseded_by = coalesce(?, id) WHERE superseded_by = ?", [successor, memory_id]
        )
        self.db.execute("DELETE FROM memories WHERE id = ?", [memory_id])

    def add_evidence(self, memory_id: int, evidence: Evidence) -> None:
        """Add evidence. The same words at the same time and place count once."""
        self.remove_evidence(memory_id, evidence)
        self.db.execute("INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?, ?)", [memory_id, *evidence])

    def remove_evidence(self, memory_id: int, evidence: Evidence) -> None:
        self.db.execute(
            "DELETE FROM evidence WHERE memory = ? AND quote = ? AND said_at = ? AND session_id IS ?",
            [memory_id, evidence.quote, evidence.said_at, evidence.session_id],
        )

    def cut_from_quotes(self, turn: int, words: str, mark: str) -> list[int]:
        """Take `words` out of the quotes of this turn, and return whose quotes they were."""
        query = """UPDATE evidence SET quote = iif(instr(?1, quote), ?2, replace(quote, ?1, ?2))
            WHERE turn = ?3 AND (instr(quote, ?1) OR instr(?1, quote)) RETURNING memory"""
        return [memory_id for (memory_id,) in self.db.execute(query, [words, mark, turn]).fetchall()]

    def add_revision(self, memory_id: int, revision: Revision) -> None:
        self.db.execute("INSERT INTO revisions VALUES (?, ?, ?)", [memory_id, *revision])

    def touch(self, memories: Iterable[Memory], now: int) -> None:
        self.db.execute(
            """UPDATE memories SET access_count = access_count + 1, accessed_at = ?
            WHERE id IN (SELECT value FROM json_each(?))""",
            [now, json.dumps([memory.id for memory in memories])],
        )

    def unused_since(self, category: str | None, most_important: float, since: int) -> list[Memory]:
        """Return the live memories, not yet faded, that nobody has said, edited or looked up since then."""
        condition, values = memory_clause(Filter(category=category))
        unused = "NOT faded AND importance <= ? AND max(said_at, coalesce(edited_at, 0), coalesce(accessed_at, 0)) < ?"
        return list(self.select(f"{condition} AND {unused}", [*values, most_important, since]))

    def without_expiry(self, since: int) -> list[Memory]:
        """Return the person's live memories, said since then, that have no expiry and that nobody has edited."""
        untouched = "coalesce(m.superseded_by, m.expires_at, m.edited_at, m.space) IS NULL"
        return list(self.select(f"{untouched} AND m.said_at >= ?", [since]))

    def bar(self, fingerprints: Iterable[str], now: int, project: str | None = None) -> None:
        rows = [(fingerprint, project or "", now) for fingerprint in fingerprints]
        self.db.executemany("REPLACE INTO forgotten VALUES (?, ?, ?)", rows)

    def is_barred(self, fingerprint: str, said_at: int, project: str | None = ALL_PROJECTS) -> bool:
        query = "SELECT 1 FROM forgotten WHERE fingerprint = ? AND at >= ? AND (project = '' OR ? IN (project, ?))"
        return self.db.execute(query, [fingerprint, said_at, project, ALL_PROJECTS]).fetchone() is not None
