"""The database, opened for writing, for reading or for a rehearsal."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from openmem.storage import connection
from openmem.storage.memories import Memories
from openmem.storage.pauses import Pauses
from openmem.storage.projects import Projects
from openmem.storage.runs import Runs

if TYPE_CHECKING:
    from openmem.storage.archives import Archives
    from openmem.storage.sessions import Sessions
    from openmem.storage.sources import Sources
    from openmem.storage.stretches import Stretches
    from openmem.storage.turns import Turns


class Store:
    def __init__(self, db: sqlite3.Connection, path: Path, is_new: bool = False) -> None:
        self.db = db
        self.is_new = is_new
        self.path = path
        self.inode = path.stat().st_ino if path.exists() else None
        self.memories = Memories(db)
        self.projects = Projects(db)
        self.pauses = Pauses(db)
        self.runs = Runs(db)

    @classmethod
    def open(cls, path: Path, adopt: bool = True) -> "Store":
        """Open the database, first creating, adopting or migrating it if need be."""
        from openmem.files import locking, make_private_folder

        if path.exists() and not os.access(path.parent, os.W_OK):
            from openmem.storage.creation import open_unwritable

            return cls(open_unwritable(path), path)
        make_private_folder(path.parent)
        # SQLite's own waiting does not cover two processes that switch one new file to WAL.
        with locking(path.parent), connection.explaining(path):
            if not path.exists():
                path.touch(mode=0o600)
            db = connection.connect(path)
            kind = connection.identify(db, path)
            connection.configure_for_writing(db)
            if kind != "current":
                from openmem.storage.creation import bring_up_to_date

                bring_up_to_date(db, path, kind, adopt)
        return cls(db, path, is_new=kind != "current")

    @classmethod
    def open_read_only(cls, path: Path) -> "Store | None":
        """Open the database if it is there and up to date. This creates nothing, and never waits for a writer."""
        if not path.exists():
            return None
        with connection.explaining(path):
            # The only wait is for the instant in which the last connection to close folds the WAL in.
            db = connection.connect_to_read(path, wait=0.5)
            if connection.identify(db, path) == "current":
                return cls(db, path)
        db.close()
        return None

    @classmethod
    def open_to_read(cls, path: Path) -> "Store | None":
        """Like `open_read_only`, but first migrate a database that the last release wrote."""
        store = cls.open_read_only(path)
        if store or not path.exists():
            return store
        with closing(connection.connect_to_read(path)) as db:
            is_older = connection.identify(db, path) == "older"
        return cls.open(path) if is_older else None

    @classmethod
    def open_copy(cls, path: Path) -> "Store":
        """Open a temporary copy of what `open` would give, leaving every file as it is."""
        from openmem.storage.creation import build_copy

        with connection.explaining(path):
            return cls(build_copy(path), path)

    # Hooks use none of the tables below, so they do not import them.

    @cached_property
    def sessions(self) -> "Sessions":
        from openmem.storage.sessions import Sessions

        return Sessions(self.db)

    @cached_property
    def turns(self) -> "Turns":
        from openmem.storage.turns import Turns

        return Turns(self.db)

    @cached_property
    def stretches(self) -> "Stretches":
        from openmem.storage.stretches import Stretches

        return Stretches(self.db)

    @cached_property
    def sources(self) -> "Sources":
        from openmem.storage.sources import Sources

        return Sources(self.db)

    @cached_property
    def archives(self) -> "Archives":
        from openmem.storage.archives import Archives

        return Archives(self.db)

    def is_outdated(self) -> bool:
        """Whether the file has been replaced, or upgraded by a newer OpenMem, since it was opened."""
        is_same_file = self.path.exists() and self.path.stat().st_ino == self.inode
        return not is_same_file or connection.version_of(self.db) != len(connection.MIGRATIONS)

    def transaction(self) -> AbstractContextManager[None]:
        return connection.transaction(self.db)

    @contextmanager
    def if_free(self, wait: int = 0) -> Iterator[None]:
        """Run a block of writes that matter too little to wait for a lock, or for the disk."""
        self.db.executescript(f"PRAGMA busy_timeout = {wait * 1000}; PRAGMA synchronous = NORMAL")
        try:
            with suppress(sqlite3.OperationalError):
                yield
        finally:
            self.db.executescript(f"PRAGMA busy_timeout = {connection.WAIT_SECONDS * 1000}; PRAGMA synchronous = FULL")

    def optimize(self) -> None:
        """Merge each full-text index into one piece, which also drops the words of deleted rows."""
        with self.transaction():
            for index in ("memories_fts", "turns_fts"):
                self.db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")

    def empty_wal(self, wait: int = 0) -> bool:
        """Overwrite the file's old pages and empty the WAL. Return False if a reader still needs them."""
        with self.if_free(wait):
            return not self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        return False

    def check(self) -> list[str]:
        """Return what is wrong with the file and its indexes; nothing when it is sound."""
        try:
            with closing(self.db.execute("PRAGMA integrity_check")) as rows:
                faults = [fault for (fault,) in rows if fault != "ok"]
            for index in ("memories_fts", "turns_fts"):
                self.db.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
        except sqlite3.DatabaseError as error:
            return [str(error)]
        return faults

    def close(self) -> None:
        self.db.close()
