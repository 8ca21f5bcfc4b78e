"""Where the database's backups and its predecessor are."""

from pathlib import Path


def backup_path(db: Path, label: str) -> Path:
    return db.parent / "backups" / f"{db.name}.{label}"


def list_backups(db: Path) -> list[Path]:
    """Return every backup, oldest first. One from before an upgrade is labelled with its day and then its version."""
    found = [path for path in backup_path(db, "").parent.glob("*.????-??-??*") if path.stem == db.name]
    backups = [path for path in found if len(path.suffix) == 11 or path.suffix[-1].isdecimal()]  # Not their journals.
    return sorted(backups, key=lambda path: (path.suffix[:11], path.stat().st_mtime))


def daily_backups(db: Path) -> list[Path]:
    return [path for path in list_backups(db) if len(path.suffix) == 11]


def predecessor_path() -> Path:
    return Path.home() / ".openclaw/workspace/memory/openmem.db"


def predecessor_backup(db: Path) -> Path:
    return db.with_name(f"{db.name}.1.3-backup")
