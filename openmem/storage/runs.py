"""The record of the hourly job's runs."""

import sqlite3

from openmem.models import Run


class Runs:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def add(self, run: Run) -> None:
        self.db.execute("INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)", run)

    def latest(self, limit: int) -> list[Run]:
        return self._latest("1", limit)

    def last_success(self) -> Run | None:
        return next(iter(self._latest("problem IS NULL", 1)), None)

    def extracted_all_since(self, since: int) -> bool:
        return any(run.started_at >= since for run in self._latest("extracted_all", 1))

    def prune(self, before: int) -> None:
        """Drop old runs that changed nothing."""
        self.db.execute("DELETE FROM runs WHERE finished_at < ? AND NOT (added OR replaced OR bytes_saved)", [before])

    def _latest(self, condition: str, limit: int) -> list[Run]:
        query = f"SELECT * FROM runs WHERE {condition} ORDER BY rowid DESC LIMIT ?"
        return list(map(Run._make, self.db.execute(query, [limit])))
