"""What the writers of memories keep track of, besides stretches."""

import sqlite3

from openmem.models import DAY, Evidence

_BY_AGENT = "turn IS NULL AND source GLOB 'agent*'"


def untied(db: sqlite3.Connection, since: int, until: int) -> list[tuple[int, Evidence]]:
    """Return what agents added in a period that rests on no turn yet, each with its memory's id."""
    query = f"SELECT memory, {', '.join(Evidence._fields)} FROM evidence WHERE {_BY_AGENT} AND said_at BETWEEN ? AND ?"
    return [(memory, Evidence._make(row)) for memory, *row in db.execute(query, [since, until])]


def record_calls(db: sqlite3.Connection, host: str, now: int, calls: int, problem: str | None) -> None:
    db.execute("DELETE FROM host_calls WHERE host = ? AND at <= ?", [host, now - DAY])
    db.execute("INSERT INTO host_calls VALUES (?, ?, ?, ?)", [host, now, calls, problem])


def calls_since(db: sqlite3.Connection, moment: int) -> int:
    return int(db.execute("SELECT total(calls) FROM host_calls WHERE at > ?", [moment]).fetchone()[0])


def host_problems(db: sqlite3.Connection) -> list[str]:
    """Return what went wrong for each host whose last call failed."""
    last = "SELECT max(rowid) FROM host_calls GROUP BY host"
    return [
        text for (text,) in db.execute(f"SELECT problem FROM host_calls WHERE problem NOT NULL AND rowid IN ({last})")
    ]


def queue_for_sorting(db: sqlite3.Connection, memory_id: int, was_global: bool) -> None:
    """Have the job look again at a memory of an earlier release."""
    db.execute("REPLACE INTO unsorted VALUES (?, ?)", [memory_id, was_global])


def unsorted(db: sqlite3.Connection, limit: int) -> dict[int, bool]:
    """Return the ids of such memories, the newest first, and whether each was global."""
    return dict(db.execute("SELECT memory, was_global FROM unsorted ORDER BY memory DESC LIMIT ?", [limit]))


def mark_sorted(db: sqlite3.Connection, memory_id: int) -> None:
    db.execute("DELETE FROM unsorted WHERE memory = ?", [memory_id])
