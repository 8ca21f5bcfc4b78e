"""Replacing a damaged database with what its readable parts and its backups hold."""

import os
import time
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.job.state import job_lock
from openmem.memories.cache import refresh_cache
from openmem.settings import Settings
from openmem.storage.connection import explaining
from openmem.storage.paths import list_backups
from openmem.storage.recovery import is_sound, rebuild
from openmem.storage.store import Store


class Recovered(NamedTuple):
    memories: int
    turns: int
    lost: dict[str, int | None]  # Rows by table; None where their number cannot be told.
    backup: Path | None  # The newest that was needed.
    holds_more: bool  # The damaged file may hold something that the new one lacks.
    damaged: Path | None
    kept_conversations: bool


def recover(settings: Settings) -> Recovered:
    db = settings.db
    has_bytes = db.exists() and db.stat().st_size > 0
    if not has_bytes and not list_backups(db):
        raise OpenMemError(f"There is no database at {db} and no backup of one; check --db or OPENMEM_DB.")
    if has_bytes and is_sound(db):
        raise OpenMemError(f"{db} is sound, so there is nothing to recover.")
    damaged = _unused(db.with_name(f"{db.name}.damaged-{time.strftime('%Y%m%d-%H%M%S')}")) if has_bytes else None
    draft = db.with_name(f"{db.name}.recovering")
    with job_lock(settings), explaining(draft):
        _remove(draft, "", "-journal", "-wal", "-shm")
        rebuilt = rebuild(db, draft)
        if not (rebuilt.memories or rebuilt.turns or rebuilt.backup or "memories" not in rebuilt.lost):
            _remove(draft, "")
            raise OpenMemError(f"{db} holds nothing of OpenMem's and has no readable backup; check --db or OPENMEM_DB.")
        for ending in ("-wal", ""):
            if damaged and os.path.exists(f"{db}{ending}"):
                os.replace(f"{db}{ending}", f"{damaged}{ending}")
        _remove(db, "-wal", "-shm")
        os.replace(draft, db)
    with closing(Store.open(db)) as store:
        refresh_cache(store, settings)
    return Recovered(*rebuilt, damaged, kept_conversations="turns" not in rebuilt.lost)


def _unused(path: Path) -> Path:
    return _unused(Path(f"{path}+")) if path.exists() else path


def _remove(path: Path, *endings: str) -> None:
    for ending in endings:
        Path(f"{path}{ending}").unlink(missing_ok=True)
