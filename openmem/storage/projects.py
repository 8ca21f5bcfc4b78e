"""The projects, and the folders and repositories that each is known by.

A project's key is the folder in which it was first seen, until that is gone and `follow` finds it in another.
"""

import os
import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from openmem.checkout import (
    Checkout,
    checkout_of,
    first_commit,
    home_folder,
    hosted_name,
    parent_of_removed_worktree,
    remote_of,
    upwards,
)
from openmem.errors import OpenMemError
from openmem.models import Memory
from openmem.scope import ALL_PROJECTS, GLOBAL, is_chat, project_name
from openmem.settings import Settings
from openmem.storage.connection import transaction
from openmem.storage.filters import IS_REMEMBERED


class Identity(NamedTuple):
    """What tells a project on any machine."""

    remote: str | None = None
    first_commit: str | None = None
    from_home: str | None = None  # Its path below the home folder.

    def contradicts(self, other: "Identity") -> bool:
        """Repositories that began as one template share a first commit, so remotes decide where both have one."""
        if self.remote and other.remote:
            return self.remote != other.remote
        return bool(self.first_commit and other.first_commit and self.first_commit != other.first_commit)


class _Folder(NamedTuple):
    path: str
    project: str
    identity: Identity
    stamp: int | None


class Projects:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db

    def stored_keys(self) -> list[str]:
        return sorted({*self._distinct("memories", "1"), *self._distinct("sessions AS s", IS_REMEMBERED)})

    def names(self) -> dict[str, str]:
        """Return a name for each key: its folder's, with as many parents as tell it from the others."""
        names = {key: project_name(key) for key in self.stored_keys()}
        for depth in range(2, 1 + max((key.count("/") + 1 for key in names), default=0)):
            uses = Counter(names.values())
            names |= {key: "/".join(key.split("/")[-depth:]) for key, name in names.items() if uses[name] > 1}
        return names

    def folders(self, key: str) -> list[str]:
        paths = dict.fromkeys([key, *(folder.path for folder in self._select("project = ?", [key]))])
        return [path for path in paths if _is_folder(path)]

    def excluded(self, settings: Settings) -> tuple[str, ...]:
        keys = self.stored_keys() if settings.exclude else []
        return tuple(key for key in keys if any(map(settings.excludes_project, [key, *self.folders(key)])))

    def origin(self, memory: Memory) -> str | None:
        """Return the project that a memory is in, or else the one in which it was first said."""
        said_in = self.db.execute("SELECT project FROM sessions WHERE name = ?", [memory.session_id]).fetchone()
        return memory.project or (said_in[0] if said_in and not is_chat(said_in[0]) else None)

    def counts(self) -> tuple[Counter[str], Counter[str]]:
        """Return each project's number of live memories, and of sessions."""
        memories = self.db.execute("SELECT project, count(*) FROM memories WHERE superseded_by IS NULL GROUP BY 1")
        sessions = self.db.execute(f"SELECT project, count(*) FROM sessions AS s WHERE {IS_REMEMBERED} GROUP BY 1")
        return Counter(dict(memories)), Counter(dict(sessions))

    def resolve(self, text: str, to_write: bool = False) -> str | None:
        """Return the key of the project that someone means by a path, a name or "global"."""
        text = text.strip()
        if not text or text == ALL_PROJECTS:
            raise OpenMemError(f"Name one project: a folder, a name, or {GLOBAL}.")
        if text.lower() == GLOBAL:
            return None
        look_up = self.register if to_write else self.at
        if text.startswith(("/", "~", ".")) or ("/" in text and os.path.isdir(text)):
            path = os.path.expanduser(text)
            return path if not os.path.isdir(path) and path in self.stored_keys() else look_up(path)
        if text in (keys := self.stored_keys()) or is_chat(text):
            return text
        if project_name(self.at(".")) == text:
            return look_up(".")
        named = [key for key in keys if f"/{key}".lower().endswith(f"/{text.lower()}")]
        if len(named) > 1:
            raise OpenMemError(f"{len(named)} projects are named {text}; give the path of one: {', '.join(named)}.")
        return named[0] if named else text

    def at(self, folder: str) -> str | None:
        """Return the project that holds a folder, without writing."""
        if not (checkout := checkout_of(folder)):
            return None
        known = self._get(checkout.root)
        if known and known.stamp == _stamp(checkout):
            return known.project
        # What is stored under this path may belong to a repository that stood here before.
        return self._recognise(checkout.root, _identify(checkout)) or (f"{checkout.root}/." if known else checkout.root)

    def is_registered(self, checkout: Checkout) -> bool:
        return self._get(checkout.folder) is not None

    def register(self, folder: str, remote: str | None = None, branch: str | None = None) -> str | None:
        """Return the project that holds a folder, and keep what it is known by.

        The `remote` and `branch` that a transcript gives help to place a folder that is gone.
        """
        gone = [path for path in upwards(os.path.realpath(folder)) if not os.path.isdir(path)]
        if project := gone and self._recognise_gone(gone, remote, branch):
            return project
        if not (checkout := checkout_of(folder)):
            return None
        known = self._get(checkout.root)
        if not known or known.stamp != _stamp(checkout) or (checkout.git_dir and not known.identity.first_commit):
            known = self._enter(checkout)
        if checkout.folder != checkout.root:
            self._save(_Folder(checkout.folder, known.project, known.identity._replace(from_home=None), None))
        return known.project

    def follow(self) -> None:
        """Join the projects that are one repository, and move each whose folder is gone to where it is now."""
        for key in self.stored_keys():
            if _is_folder(key):
                is_new = self._get(key) is None
                if (project := self.register(key)) and is_new:
                    self.merge(key, project)
        for key in self.stored_keys():
            if self._get(key) and not _is_folder(key) and (folders := self.folders(key)):
                self.merge(key, folders[0])

    def merge(self, key: str, into: str) -> None:
        if key == into:
            return
        with transaction(self.db):
            for table in ("memories", "sessions", "project_folders"):
                self.db.execute(f"UPDATE {table} SET project = ? WHERE project = ?", [into, key])
            self.db.execute(
                """INSERT INTO forgotten SELECT fingerprint, ?1, at FROM forgotten WHERE project = ?2
                ON CONFLICT DO UPDATE SET at = max(at, excluded.at)""",
                [into, key],
            )
            self.db.execute("DELETE FROM forgotten WHERE project = ?", [key])
            self.db.execute("UPDATE OR REPLACE abandoned SET project = ? WHERE project = ?", [into, key])
            if os.path.isabs(key) and not os.path.isdir(key) and not self._get(key):
                self._save(_Folder(key, into, Identity(), None))  # For its transcripts that are still to be read.

    def forget(self, key: str) -> None:
        self.db.execute("DELETE FROM project_folders WHERE project = ?", [key])

    def identity(self, key: str) -> Identity:
        if _is_folder(key) and not self._get(key) and (checkout := checkout_of(key)):
            return _identify(checkout)
        known = [folder.identity for folder in self._select("project = ?1 ORDER BY path != ?1", [key])]
        return Identity(*(next(filter(None, values), None) for values in zip(*known, strict=True)))

    def with_identity(self, identity: Identity, name: str) -> str:
        """Return the project that is known so here. Until one is, a key like `name` stands in, which it will join."""
        if project := self._recognise(None, identity):
            return project
        if _is_folder(name) and (project := self.register(name)) and not self.identity(project).contradicts(identity):
            return project
        key = self._unused(name) if any(identity) else name
        if any(identity):
            self._save(_Folder(key, key, identity, None))
        return key

    def _distinct(self, rows: str, condition: str) -> list[str]:
        # Stepping from one project to the next reads one index entry for each, not one for each row.
        query = f"""WITH RECURSIVE known (key) AS (
                SELECT '' UNION ALL
                SELECT (SELECT min(project) FROM {rows} WHERE project > key AND {condition})
                FROM known WHERE key NOT NULL)
            SELECT key FROM known WHERE length(key)"""
        return [key for (key,) in self.db.execute(query)]

    def _enter(self, checkout: Checkout) -> _Folder:
        root, identity = checkout.root, _identify(checkout)
        with transaction(self.db):
            project, earlier = self._recognise(root, identity), self._get(root)
            if earlier and earlier.project != project:
                self._vacate(earlier)
            entry = _Folder(root, project or root, identity, _stamp(checkout))
            self._save(entry)
            self.merge(root, entry.project)
        return entry

    def _vacate(self, earlier: _Folder) -> None:
        """Keep the repository that stood in a folder apart from the one that stands there now."""
        aside = self._unused(earlier.path)
        self._save(earlier._replace(path=aside, identity=earlier.identity._replace(from_home=None)))
        self.db.execute("DELETE FROM project_folders WHERE path = ?", [earlier.path])
        self.merge(earlier.path, aside)

    def _recognise(self, root: str | None, identity: Identity) -> str | None:
        known = self._get(root) if root else None
        if known and _is_same_in_place(known.identity, identity):
            return known.project
        for field, value in zip(Identity._fields, identity, strict=True):
            folders = self._select(f"{field} = ?", [value])
            if field == "from_home":  # Only a folder that is gone can have moved to a new home.
                folders = [folder for folder in folders if not (root and os.path.isdir(folder.path))]
            projects = {folder.project for folder in folders}
            if field != "remote":
                projects = {project for project in projects if not self.identity(project).contradicts(identity)}
            if len(projects) == 1:
                return projects.pop()
        return None

    def _recognise_gone(self, gone: list[str], remote: str | None, branch: str | None) -> str | None:
        for path in gone:
            if known := self._get(path):
                return known.project
        if parent := parent_of_removed_worktree(gone[-1], branch):
            return self.register(parent)
        hosted = hosted_name(remote or "")
        return self.with_identity(Identity(hosted), gone[0]) if hosted else None

    def _unused(self, name: str) -> str:
        taken = {*self.stored_keys(), *(folder.path for folder in self._select("1", []))}
        options = (f"{name} ({number})" if number > 1 else name for number in range(1, len(taken) + 2))
        return next(option for option in options if option not in taken)

    def _get(self, path: str) -> _Folder | None:
        return next(iter(self._select("path = ?", [path])), None)

    def _select(self, condition: str, values: Sequence[Any]) -> list[_Folder]:
        query = f"SELECT path, project, stamp, remote, first_commit, from_home FROM project_folders WHERE {condition}"
        rows = self.db.execute(query, values)
        return [_Folder(path, project, Identity(*identity), stamp) for path, project, stamp, *identity in rows]

    def _save(self, folder: _Folder) -> None:
        if folder != self._get(folder.path):
            values = [folder.path, folder.project, *folder.identity, folder.stamp]
            self.db.execute("REPLACE INTO project_folders VALUES (?, ?, ?, ?, ?, ?)", values)


def _identify(checkout: Checkout) -> Identity:
    root, home = checkout.root, f"{home_folder()}/"
    from_home = root.removeprefix(home) if root.startswith(home) else None
    if not checkout.git_dir:
        return Identity(from_home=from_home)
    return Identity(remote_of(checkout.git_dir), first_commit(checkout.git_dir), from_home)


def _is_same_in_place(before: Identity, now: Identity) -> bool:
    """A repository that stays in its folder may change its remote, or rewrite its history, but not both."""
    if before.first_commit:
        return before.first_commit == now.first_commit or bool(before.remote and before.remote == now.remote)
    return not before.contradicts(now)


def _is_folder(key: str) -> bool:
    return os.path.isabs(key) and os.path.isdir(key)


def _stamp(checkout: Checkout) -> int | None:
    """Return a value that changes when the remote may have, or another repository takes the folder."""
    try:
        return os.stat(f"{checkout.git_dir}/config").st_mtime_ns if checkout.git_dir else None
    except OSError:
        return None
