"""Whether what an earlier release stored is still to be screened, and the redacting of its lesser texts."""

import sqlite3
from collections.abc import Callable


def is_due(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM unscreened").fetchone() is not None


def finish(db: sqlite3.Connection) -> None:
    db.execute("DELETE FROM unscreened")


def redact_quotes_and_titles(db: sqlite3.Connection, redact: Callable[[str], str]) -> set[int]:
    """Return the memories whose quotes or earlier wordings changed."""
    db.create_function("redact", 1, redact, deterministic=True)
    db.execute("UPDATE sessions SET title = redact(title) WHERE title NOT NULL")
    changed: set[int] = set()
    for table, text in (("evidence", "quote"), ("revisions", "content")):
        query = f"UPDATE {table} SET {text} = redact({text}) WHERE {text} != redact({text}) RETURNING memory"
        changed.update(memory for (memory,) in db.execute(query))
    return changed
