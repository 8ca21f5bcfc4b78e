"""Noting which memories a block changes, so that it can be undone."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from openmem.models import Memory
from openmem.storage.memories import COLUMNS, memory_from


@contextmanager
def journal(db: sqlite3.Connection) -> Iterator[dict[int, Memory | None]]:
    """Yield a dictionary that fills with each changed memory as it was before, and with None for a new one."""
    before: dict[int, Memory | None] = {}

    def note(memory_id: int, *row: Any) -> None:
        before.setdefault(memory_id, memory_from(row) if row else None)

    db.create_function("note", -1, note)
    triggers = {"UPDATE": f"old.id, {COLUMNS.replace('m.', 'old.')}", "INSERT": "new.id"}
    try:
        for event, values in triggers.items():
            db.execute(f"CREATE TEMP TRIGGER note_{event} AFTER {event} ON memories BEGIN SELECT note({values}); END")
        yield before
    finally:
        for event in triggers:
            db.execute(f"DROP TRIGGER IF EXISTS note_{event}")
