"""Opening a host's SQLite database, read-only. It also holds credentials, which no statement may touch."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from openmem.errors import Unreadable

_CATALOGUE = ("sqlite_master", "pragma_table_info")


@contextmanager
def connect(path: str, is_allowed: Callable[[str], bool], remedy: str) -> Iterator[sqlite3.Connection]:
    """Yield a connection that can read only the tables whose names are allowed."""

    def authorize(action: int, table: str | None, *_: str | None) -> int:
        is_denied = action == sqlite3.SQLITE_READ and table not in _CATALOGUE and not is_allowed(table or "")
        return sqlite3.SQLITE_DENY if is_denied else sqlite3.SQLITE_OK

    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True, timeout=5)) as database:
            database.text_factory = lambda data: data.decode(errors="replace")
            database.set_authorizer(authorize)
            yield database
    except (sqlite3.Error, UnicodeError) as error:
        raise Unreadable(f"Cannot read {path} ({error}); {remedy}, or update OpenMem.") from None


def has(database: sqlite3.Connection, table: str, column: str = "session_id") -> bool:
    return bool(database.execute("SELECT 1 FROM pragma_table_info(?) WHERE name = ?", (table, column)).fetchone())
