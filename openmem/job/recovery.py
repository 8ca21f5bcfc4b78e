"""Replacing a damaged database with what its backup and its readable parts hold."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.job.state import job_lock
from openmem.memories.cache import refresh_cache
from openmem.settings import Settings
from openmem.storage import connection
from openmem.storage.backups import rebuild
from openmem.storage.memories import ANY
from openmem.storage.paths import list_backups
from openmem.storage.store import Store


class Recovered(NamedTuple):
    memories: int
    backup: Path | None
    damaged: Path | None
    kept_conversations: bool


def recover(settings: Settings) -> Recovered:
    db = settings.db
    backup = next(reversed(list_backups(db)), None)
    _refuse_if_sound(db, backup)
    damaged = db.with_name(f"{db.name}.damaged-{time.strftime('%Y%m%d-%H%M%S')}") if _has_bytes(db) else None
    draft = db.with_name(f"{db.name}.recovering")
    with job_lock(settings):
        for ending in ("", "-wal", "-shm"):
            Path(f"{draft}{ending}").unlink(missing_ok=True)
        with closing(Store.open(draft, adopt=False)) as store:
            kept_conversations = rebuild(store, db, backup)
        for ending in ("-wal", ""):
            if damaged and os.path.exists(f"{db}{ending}"):
                os.replace(f"{db}{ending}", f"{damaged}{ending}")
        for ending in ("-wal", "-shm"):
            Path(f"{db}{ending}").unlink(missing_ok=True)
        os.replace(draft, db)
    with closing(Store.open(db)) as store:
        refresh_cache(store, settings)
        return Recovered(sum(row[1] for row in store.memories.tally(ANY)), backup, damaged, kept_conversations)


def _has_bytes(db: Path) -> bool:
    return db.exists() and db.stat().st_size > 0


def _refuse_if_sound(db: Path, backup: Path | None) -> None:
    if not _has_bytes(db):
        if not backup:
            raise OpenMemError(f"There is no database at {db} and no backup of one; check --db or OPENMEM_DB.")
        return
    try:
        with closing(connection.connect(db)) as existing:
            is_sound = connection.identify(existing, db) != "current" or not Store(existing, db).check()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_NOTADB and not backup:
            raise OpenMemError(f"{db} is not a database and has no backup; check --db or OPENMEM_DB.") from None
        return
    if is_sound:
        raise OpenMemError(f"{db} is sound, so there is nothing to recover.")
