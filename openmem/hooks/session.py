"""What a session is given, and the ids that it has had. Those sit in a small file, so no hook waits on a writer."""

import os
import time
from contextlib import suppress

from openmem.checkout import checkout_of
from openmem.hooks.events import session_file_name
from openmem.models import DAY
from openmem.scope import Agent
from openmem.settings import Settings
from openmem.storage.connection import connect
from openmem.storage.store import Store

KEPT_DAYS = 30


class Session:
    def __init__(
        self,
        store: Store,
        settings: Settings,
        host: str,
        name: object,
        project: str | None,
        span: float = KEPT_DAYS * DAY,
    ) -> None:
        """`span` is how many seconds a memory counts as had."""
        self._store, self._settings, self._scope, self._span = store, settings, Agent(project).scope(), span
        self._name = str(name) if name else None
        self._file = settings.folder / "injected" / session_file_name(host, name) if name else None
        self._shown: set[int] = set()

    @classmethod
    def in_folder(cls, settings: Settings, host: str, name: object, folder: str) -> "Session | None":
        """Return a coding agent's session; None if there is no database, or its project is excluded."""
        if not (store := Store.open_to_read(settings.db)):
            return None
        project = store.projects.at(folder)
        if settings.excludes_project(project):
            return None
        _register_worktree(store, folder)
        return cls(store, settings, host, name, project)

    @property
    def is_new(self) -> bool:
        return self._file is None or not self._file.exists()

    def context(self, remember: bool = True) -> str:
        from openmem.search.context import render_context

        text, ids = render_context(self._store, self._settings, self._scope, self._name)
        self._shown.update(ids)
        if remember:
            self._note(ids)
        return text

    def for_prompt(self, prompt: str) -> str:
        if not prompt:
            return ""
        from openmem.hooks.nudge import nudge_for

        parts = (self._recall(prompt), self.lessons(prompt), nudge_for(prompt, self._store, self._settings))
        return "\n\n".join(filter(None, parts))

    def lessons(self, text: str) -> str:
        if not self._settings.prompt_recall:
            return ""
        from openmem.search.lessons import lessons_for

        # Turns are noted as negative numbers, to tell them from memories.
        had = {-number for number in self._had()}
        found, turns = lessons_for(self._store, self._settings, self._scope, text, had, self._name)
        if turns:
            self._note([-turn for turn in turns])
        return found

    def _recall(self, prompt: str) -> str:
        if not self._settings.prompt_recall:
            return ""
        from openmem.search.prompt import recall_for_prompt

        text, ids = recall_for_prompt(self._store, self._settings, self._scope, prompt, self._shown | self._had())
        if ids:
            self._note(ids)
        return text

    def forget(self) -> None:
        if self._file:
            self._file.unlink(missing_ok=True)

    def _had(self) -> set[int]:
        if self._file:
            with suppress(OSError, ValueError):
                notes = [[int(number) for number in line.split()] for line in self._file.read_text().splitlines()]
                return {id for noted_at, *ids in notes if noted_at > time.time() - self._span for id in ids}
        return set()

    def _note(self, ids: list[int]) -> None:
        if self._file is None:
            return
        with suppress(OSError):  # On a full disk the memories still go out.
            if self.is_new:
                self._file.parent.mkdir(mode=0o700, exist_ok=True)
                _sweep(str(self._file.parent))
            with open(os.open(self._file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "w") as file:
                print(int(time.time()), *ids, file=file)


def _register_worktree(store: Store, folder: str) -> None:
    """A worktree may be removed before its transcript is read, and nothing would then tell whose it was."""
    checkout = checkout_of(folder)
    if checkout and checkout.folder != checkout.root and not store.projects.is_registered(checkout):
        writable = Store(connect(store.path), store.path)  # `Store.open` would wait for a backup to finish.
        with writable.if_free():
            writable.projects.register(folder)
        writable.close()


def _sweep(folder: str) -> None:
    for entry in os.scandir(folder):
        with suppress(FileNotFoundError):
            if entry.stat().st_mtime < time.time() - KEPT_DAYS * DAY:
                os.unlink(entry)
