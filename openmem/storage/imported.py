"""What has been imported already. Of a note, only its hash is kept."""

import sqlite3
from hashlib import sha256


def claim_note(db: sqlite3.Connection, origin: str | None, text: str) -> bool:
    """Record a note as imported, and return whether it is new."""
    key = sha256(f"{origin}\0{text}".encode()).hexdigest()[:32]
    return db.execute("INSERT OR IGNORE INTO imported VALUES (?)", [key]).rowcount == 1


def stored_events(db: sqlite3.Connection, host: str, name: str) -> dict[str, int]:
    """Return when each of a session's turns was said, by its event id, even if its text is gone."""
    session = "(SELECT id FROM sessions WHERE host = ?1 AND name = ?2)"
    own = f"session = {session} OR id IN (SELECT turn FROM copied_turns WHERE session = {session})"
    return dict(db.execute(f"SELECT event_id, said_at FROM turns WHERE {own}", [host, name]))
