"""The files of one space as the last sync saw them, and the memories that they stand for."""

import sqlite3
from collections.abc import Sequence
from typing import Any, NamedTuple

from openmem.models import MAX_MEMORY_CHARS, Memory
from openmem.scope import CHATS, IMPORTED_CHATS, SPACE_HOST
from openmem.storage.memories import Memories
from openmem.storage.spaces import Space

_LINKED = "SELECT memory FROM space_files WHERE space = ?1"


class Link(NamedTuple):
    path: str
    blob: str | None = None
    memory: int | None = None
    base: str | None = None
    changes: int = 0
    is_edited: bool = False
    problem: str | None = None


class SpaceFiles:
    def __init__(self, db: sqlite3.Connection, space: Space) -> None:
        self.db = db
        self.space = space
        self.memories = Memories(db)

    def all(self) -> dict[str, Link]:
        return {link.path: link for link in self._select("1")}

    def at(self, path: str) -> Link | None:
        return next(iter(self._select("path = ?", [path])), None)

    def of(self, memory_id: int) -> Link | None:
        query = f"""SELECT {", ".join(Link._fields)} FROM space_files INDEXED BY space_files_by_memory
            WHERE memory = ? AND space = ?"""
        return next(map(Link._make, self.db.execute(query, [memory_id, self.space.name])), None)

    def waiting(self) -> list[Link]:
        """Return the files whose memory has changed here. One that is malformed waits until it is mended."""
        return [] if self.space.is_read_only else self._select("changes > 0 AND problem IS NULL")

    def malformed(self) -> list[Link]:
        return self._select("problem NOT NULL")

    def count(self) -> int:
        query = "SELECT count(*) FROM space_files JOIN memories AS m ON m.id = memory"
        condition = "space_files.space = ? AND blob NOT NULL AND superseded_by IS NULL"
        return int(self.db.execute(f"{query} WHERE {condition}", [self.space.name]).fetchone()[0])

    def save(self, link: Link) -> None:
        self.db.execute(
            f"REPLACE INTO space_files (space, {', '.join(Link._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [self.space.name, *link],
        )

    def remove(self, path: str) -> None:
        self.db.execute("DELETE FROM space_files WHERE space = ? AND path = ?", [self.space.name, path])

    def deleted_at(self, path: str) -> int | None:
        """Return when this file's memory was deleted, if the space has not been told yet."""
        query = "SELECT deleted_at FROM unsent_deletions WHERE space = ? AND path = ?"
        return next((int(moment) for (moment,) in self.db.execute(query, [self.space.name, path])), None)

    def settle(self, sent: Link) -> None:
        """Record that a file has been pushed. Changes made while it was on its way still wait."""
        self.db.execute(
            """UPDATE space_files SET blob = ?1, base = ?2, changes = changes - ?3,
            is_edited = is_edited AND changes > ?3 WHERE space = ?4 AND path = ?5""",
            [sent.blob, sent.base, sent.changes, self.space.name, sent.path],
        )

    def unlisted(self) -> list[Memory]:
        """Return the live memories that belong in this space and have no file yet."""
        chosen = "m.space IS NULL" if self.space.is_mirror else "m.uid IN (SELECT uid FROM shares WHERE space = ?1)"
        condition = f"""{chosen} AND m.superseded_by IS NULL AND coalesce(m.project, '') NOT GLOB '{CHATS}*'
            AND m.project IS NOT '{IMPORTED_CHATS}' AND length(m.content) <= {MAX_MEMORY_CHARS}
            AND m.id NOT IN ({_LINKED} AND memory NOT NULL)"""
        return list(self.memories.select(condition, [self.space.name]))

    def foreign(self) -> list[Memory]:
        return list(self.memories.select("m.space = ?", [self.space.name]))

    def named_projects(self) -> list[str]:
        """Return the projects of the space's memories that are not a folder here."""
        query = f"SELECT DISTINCT project FROM memories WHERE project NOT GLOB '/*' AND id IN ({_LINKED})"
        return [project for (project,) in self.db.execute(query, [self.space.name])]

    def unshared_successors(self) -> list[tuple[int, int]]:
        """Return each published memory that a live, private one has replaced, with that one's id."""
        query = f"""SELECT old.id, new.id FROM memories AS old JOIN memories AS new ON new.id = old.superseded_by
            WHERE old.superseded_by NOT NULL AND new.superseded_by IS NULL AND new.space IS NULL
            AND old.id IN ({_LINKED}) AND new.id NOT IN ({_LINKED} AND memory NOT NULL) ORDER BY new.id"""
        return self.db.execute(query, [self.space.name]).fetchall()

    def pages(self) -> dict[str, int]:
        """Return the session of each page that has text, by the page's path."""
        query = """SELECT substr(name, length(?1) + 1), id FROM sessions AS s WHERE host = ?2 AND instr(name, ?1) = 1
            AND EXISTS (SELECT 1 FROM turns WHERE session = s.id AND text != '')"""
        return dict(self.db.execute(query, [f"{self.space.name}/", SPACE_HOST]))

    def _select(self, condition: str, values: Sequence[Any] = ()) -> list[Link]:
        query = f"SELECT {', '.join(Link._fields)} FROM space_files WHERE space = ? AND {condition}"
        return list(map(Link._make, self.db.execute(query, [self.space.name, *values])))
