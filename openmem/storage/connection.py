"""Connections, whose database a file is, and its migrations."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from openmem.errors import OpenMemError

APPLICATION_ID = 0x4F4D454D  # "OMEM"
# Append only; the count is the version.
MIGRATIONS = ("memories", "conversations", "job", "search", "spaces", "reach", "writers", "changes", "work", "sharing")
WAIT_SECONDS = 60
OLDEST_SQLITE = (3, 35)
_REMEDY = "install Python from python.org, Homebrew or uv"


def connect(path: Path | Literal[""], wait: float = WAIT_SECONDS, mode: str = "rw") -> sqlite3.Connection:
    """Connect to an existing file, or with no path to a temporary database."""
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise OpenMemError(
            f"OpenMem needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}; {_REMEDY}."
        )
    name = f"{path.as_uri()}?mode={mode}" if path else ""
    return sqlite3.connect(name, timeout=wait, isolation_level=None, uri=True, check_same_thread=False)


def connect_to_read(path: Path, wait: float = WAIT_SECONDS) -> sqlite3.Connection:
    """Connect so that no file changes: "ro" would leave a new WAL behind, and "rw" would fold an old one in."""
    if Path(f"{path}-wal").exists():
        return connect(path, wait, "ro")
    # In a read-only folder SQLite cannot make the WAL's files, and must be told that it needs none.
    return connect(path, wait, "rw" if os.access(path.parent, os.W_OK) else "ro&immutable=1")


def configure_for_writing(db: sqlite3.Connection) -> None:
    db.executescript(
        "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"
    )


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commit the block's writes together. Inside another transaction, it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def identify(db: sqlite3.Connection, path: Path) -> Literal["current", "older", "empty", "1.3"]:
    if db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID:
        if version_of(db) > len(MIGRATIONS):
            raise OpenMemError(f"{path} was written by a newer OpenMem; upgrade OpenMem to open it.")
        return "current" if version_of(db) == len(MIGRATIONS) else "older"
    names = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    if not names:
        return "empty"
    columns = {column[1] for column in db.execute("PRAGMA table_info(memories)")}
    if "memories_fts" in names and columns >= {"content", "category", "importance", "session_id", "access_count"}:
        return "1.3"
    raise OpenMemError(f"{path} is another program's database; give --db or OPENMEM_DB a different path.")


def migrate(db: sqlite3.Connection, to: int | None = None) -> None:
    """Run the missing steps, each in one transaction with its version."""
    for version in range(version_of(db), to or len(MIGRATIONS)):
        steps = (Path(__file__).parent / "migrations" / f"{MIGRATIONS[version]}.sql").read_text(encoding="utf-8")
        mark = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {version + 1};"
        with db:
            db.executescript(f"BEGIN IMMEDIATE; {steps}\n{mark}")


def explain(error: sqlite3.Error, path: Path) -> OpenMemError | None:
    """Translate a failure that a person can fix. Any other is a bug, and stays loud."""
    if "no such module: fts5" in str(error):
        return OpenMemError(f"This Python's SQLite lacks FTS5; {_REMEDY}.")
    damaged = "is damaged; run `openmem recover`"
    remedy = {
        sqlite3.SQLITE_BUSY: "is locked by another program; close that and try again",
        sqlite3.SQLITE_CANTOPEN: "cannot be opened; check that it is a file, in a folder that you may write to",
        sqlite3.SQLITE_CORRUPT: damaged,
        sqlite3.SQLITE_FULL: "cannot grow, because the disk is full; free some space",
        sqlite3.SQLITE_IOERR: "cannot be read or written; check the disk and its free space",
        sqlite3.SQLITE_NOTADB: f"is not a database; check --db or OPENMEM_DB. If it was OpenMem's, it {damaged}",
        sqlite3.SQLITE_READONLY: "is read-only; check its permissions and its folder's",
    }.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    return OpenMemError(f"{path} {remedy}.") if remedy else None


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise explain(error, path) or error from None
