"""The person's projects: listing them, and joining two."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple

from openmem.errors import NotFound, OpenMemError
from openmem.memories.validation import valid_project
from openmem.scope import is_chat
from openmem.storage.store import Store


class Project(NamedTuple):
    key: str
    name: str
    folders: list[str]  # Its clones and worktrees that exist.
    memories: int
    sessions: int

    @property
    def is_missing(self) -> bool:
        return os.path.isabs(self.key) and not self.folders


class Projects:
    def __init__(self, store: Store, changing: Callable[[], AbstractContextManager[None]]) -> None:
        self._stored = store.projects
        self._changing = changing

    def all(self) -> list[Project]:
        memories, sessions = self._stored.counts()
        found = (
            Project(key, name, self._stored.folders(key), memories[key], sessions[key])
            for key, name in self.names().items()
        )
        return sorted(found, key=lambda project: project.name.lower())

    def names(self) -> dict[str, str]:
        return self._stored.names()

    def named(self, text: str) -> Project:
        key = self._stored.resolve(valid_project(text))
        if project := next((project for project in self.all() if project.key == key), None):
            return project
        raise NotFound(f"There is no project {text!r}; `openmem projects` lists them.")

    def merge(self, source: str, target: str) -> Project:
        """Move all of one project into another, where what is said in its folders goes from now on."""
        key = self.named(source).key
        with self._changing():
            into = self._stored.resolve(valid_project(target), to_write=True)
            if into is None or is_chat(key) or is_chat(into):
                raise OpenMemError("Only code projects can be merged; to move a memory, use `openmem update --reach`.")
            if into == key:
                raise OpenMemError(f"{source} and {target} are one project already.")
            if os.path.isabs(key):
                self._stored.register(key)
            self._stored.merge(key, into)
        return self.named(into)
