"""The times for which the person paused remembering. They are kept, since a transcript may be read much later."""

import sqlite3

UNTIL_RESUMED = 2**40


class Pauses:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def all(self) -> list[range]:
        return [range(since, until) for since, until in self.db.execute("SELECT since, until FROM pauses")]

    def current_end(self, now: int) -> int | None:
        return max((pause.stop for pause in self.all() if now in pause), default=None)

    def start(self, now: int, until: int) -> None:
        self.end(now)
        self.db.execute("REPLACE INTO pauses VALUES (?, ?)", [now, until])

    def end(self, now: int) -> None:
        self.db.execute("UPDATE pauses SET until = ?1 WHERE until > ?1", [now])
