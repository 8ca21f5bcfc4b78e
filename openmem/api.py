"""`OpenMem`, the one front for the command line, MCP, the page and Python programs."""

from __future__ import annotations

import builtins
import time
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from openmem import scope
from openmem.errors import NotFound, OpenMemError
from openmem.memories import validation
from openmem.models import Detail, Evidence, Memory, Outcome
from openmem.scope import ALL_PROJECTS, Agent, Filter, Scope
from openmem.settings import Settings, load_settings
from openmem.storage.memories import ORDERS
from openmem.storage.spaces import has_spaces
from openmem.storage.store import Store

if TYPE_CHECKING:
    from openmem.job.report import Report
    from openmem.job.sessions import Sessions
    from openmem.memories.forgetting import Forgotten
    from openmem.memories.writer import Writer
    from openmem.models import Progress
    from openmem.search.finder import Finder
    from openmem.spaces.spaces import Spaces
    from openmem.transfer.importing import Imported


class Stats(NamedTuple):
    total_memories: int
    by_category: dict[str, int]
    oldest_memory: int | None
    newest_memory: int | None
    db_path: str


class OpenMem:
    """A person's memory. Methods that take `**filters` take those of `where`."""

    def __init__(self, db: str | Path | None = None, *, settings: Settings | None = None) -> None:
        self.settings = settings or load_settings(db=db)
        self.agent: Agent | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if "_store" in vars(self):
            self._store.close()
        for name in ("_store", "_finder", "_writer"):
            vars(self).pop(name, None)

    def reopen_if_replaced(self) -> None:
        """For a process that outlives a recovery or an upgrade, and must not write to the old file or schema."""
        if "_store" in vars(self) and self._store.is_outdated():
            self.close()

    @cached_property
    def _store(self) -> Store:
        store = Store.open(self.settings.db)
        if store.is_new:
            from openmem.memories.cache import refresh_cache

            refresh_cache(store, self.settings)
        return store

    @cached_property
    def _finder(self) -> Finder:
        from openmem.search.finder import Finder

        return Finder(self._store, self.settings)

    @cached_property
    def _writer(self) -> Writer:
        from openmem.memories.writer import Writer

        return Writer(self._store, self.settings, self._finder)

    @property
    def sessions(self) -> Sessions:
        from openmem.job.sessions import Sessions

        return Sessions(self._store, self.settings)

    @property
    def spaces(self) -> Spaces:
        from openmem.spaces.spaces import Spaces

        return Spaces(self._writer)

    def init(self) -> Path:
        return self._store.path

    def seen_by(self, agent: Agent) -> OpenMem:
        """Return a view that reads and writes only what this agent may."""
        view = copy(self)
        view.agent, view._store, view._finder = agent, self._store, self._finder
        return view

    def where(
        self,
        project: str | None = None,
        category: str | None = None,
        tag: str | None = None,
        host: str | None = None,
        since: str | None = None,
        until: str | None = None,
        history: bool = False,
    ) -> Filter:
        """Return what a query covers. `project` is a folder, a name, "global" or "*"; dates are as people type them."""
        where = Filter(self._scope(project or None), with_history=history)
        if since or until:
            from openmem.text.dates import parse_when

            where = where._replace(
                since=parse_when(since, end=False) if since else None,
                until=parse_when(until, end=True) if until else None,
            )
        if tag and not validation.valid_tags(tag):
            raise OpenMemError("The tag is empty; give it some text.")
        return where._replace(
            category=validation.valid_category(category) if category else None,
            tags=validation.valid_tags(tag or ()),
            host=validation.valid_host(host) if host else None,
        )

    def add(
        self,
        content: str,
        category: str = "general",
        importance: float = 0.5,
        *,
        project: str | None = None,
        tags: Iterable[str] = (),
        source: str | None = None,
        session_id: str | None = None,
        reconcile: bool = True,
    ) -> Outcome:
        from openmem.memories.reconciling import Standing, Statement

        content = validation.valid_content(content)
        statement = Statement(
            content=content,
            category=validation.valid_category(category),
            importance=validation.valid_importance(importance),
            tags=validation.valid_tags(tags),
            evidence=Evidence(
                quote=content,
                said_at=int(time.time()),
                source=validation.valid_source(source, by_agent=self.agent is not None),
                session_id=validation.valid_label(session_id, "session id") if session_id else None,
            ),
            project=self._home_of(content, project),
            is_placed=bool(project),
        )
        with self._writer.changing([content]):
            return self._writer.remember(statement) if reconcile else self._writer.put(statement, Standing())

    def search(self, query: str, limit: int = 10, **filters: Any) -> builtins.list[Memory]:
        found = self._finder.search(validation.printable(query), self.where(**filters), validation.valid_limit(limit))
        self._touch(found)
        return found

    def matching(self, query: str | None = None, **filters: Any) -> builtins.list[Memory]:
        """Return every memory, history included, that has or had all of the query's words."""
        where = self.where(**filters, history=True)
        if query is None:
            return builtins.list(self._store.memories.find(where, order="id"))
        from openmem.text.words import content_words

        words = set(content_words(query))
        earlier = (
            m for m, wording in self._store.memories.reworded(where) if words and words <= set(content_words(wording))
        )
        return builtins.list(dict.fromkeys([*self._finder.matching(validation.printable(query), where), *earlier]))

    def recall(self, query: str, max_chars: int = 4000, **filters: Any) -> str:
        from openmem.search.recall import recall

        return recall(
            self._finder, validation.printable(query), self.where(**filters), validation.valid_limit(max_chars)
        )

    def list(
        self, limit: int = 10, order: str = "importance", offset: int = 0, **filters: Any
    ) -> builtins.list[Memory]:
        if order not in ORDERS:
            raise OpenMemError(f"Unknown order {order!r}; use importance, recent or access.")
        return builtins.list(
            self._store.memories.find(self.where(**filters), order, validation.valid_limit(limit), offset)
        )

    def get(self, memory_id: int) -> Detail:
        """Return a memory with all of its evidence and history. Agents get `describe`, which keeps to their scope."""
        memory = self._existing(memory_id)
        self._touch([memory])
        return self._store.memories.detail(memory)

    def describe(self, ref: str) -> str:
        """Open a memory (`#12`), a turn (`t345`) or a session as plain text."""
        from openmem.search.detail import describe

        ref, where = validation.printable(ref).strip(), self.where(ALL_PROJECTS, history=True)
        text = describe(self._store, ref, where)
        if ref.lstrip("#").isdecimal() and (memory := self._store.memories.get(int(ref.lstrip("#")), where)):
            self._touch([memory])
        return text

    def update(
        self,
        memory_id: int,
        content: str | None = None,
        category: str | None = None,
        importance: float | None = None,
        *,
        project: str | None = None,
        tags: Iterable[str] | None = None,
        revive: bool = False,
    ) -> Memory:
        changes: dict[str, Any] = {}
        if content is not None:
            changes["content"] = validation.valid_content(content)
        if category is not None:
            changes["category"] = validation.valid_category(category)
        if importance is not None:
            changes["importance"] = validation.valid_importance(importance)
        if tags is not None:
            changes["tags"] = validation.valid_tags(tags)
        if project is not None:
            changes["project"] = self._home_of("", project)
        if not changes and not revive:
            raise OpenMemError("Nothing to change; give new text, a category, an importance, a project or tags.")
        with self._writer.changing([changes["content"]] if content is not None else []):
            memory = self._changeable(memory_id)
            if changes.get("content", memory.content) != memory.content and memory.by_agent != bool(self.agent):
                changes["source"] = validation.valid_source(None, by_agent=bool(self.agent))
            return self._writer.edit(self._writer.revive(memory) if revive else memory, **changes)

    def delete(self, *memory_ids: int) -> Forgotten:
        from openmem.memories.forgetting import forget_memories

        memories = builtins.list(map(self._changeable, dict.fromkeys(memory_ids)))
        spaces = self.spaces.holders(memories) if has_spaces(self._store.db) else []
        self.sessions.catch_up()  # What is being forgotten may have been said a minute ago.
        forgotten = forget_memories(self._writer, memories, self.where(ALL_PROJECTS).scope)
        forgotten.still_in.extend(f"the git history of the space {name}" for name in spaces)
        return forgotten

    def stats(self, **filters: Any) -> Stats:
        tally = self._store.memories.tally(self.where(**filters))
        return Stats(
            total_memories=sum(row[1] for row in tally),
            by_category={row[0]: row[1] for row in tally},
            oldest_memory=min((row[2] for row in tally), default=None),
            newest_memory=max((row[3] for row in tally), default=None),
            db_path=str(self.settings.db),
        )

    def export(self, format: str = "json", **filters: Any) -> Iterator[str]:
        """Yield the lines of an export, "json" or "md"."""
        from openmem.transfer.export import export_json, export_markdown

        if format not in ("json", "md"):
            raise OpenMemError(f"Unknown format {format!r}; use json or md.")
        return (export_json if format == "json" else export_markdown)(self._store, self.where(**filters))

    def import_memories(self, path: str | Path, dry_run: bool = False, project: str | None = None) -> Imported:
        from openmem.transfer.importing import import_memories

        with self._rehearsal() if dry_run else nullcontext(self) as memory:
            return import_memories(memory._writer, Path(path), dry_run, project)

    def context(self, project: str = ".") -> str:
        """Return OPENMEM.md as an agent in this project gets it."""
        from openmem.search.context import render_context

        agent = self.agent or Agent(self._resolve(project))
        return render_context(self._store, self.settings, agent.scope()).text

    def compress(self, progress: Progress | None = None, **options: bool) -> Report:
        """Run the hourly job. The options are `force`, `dry_run`, `no_wipe` and `redo`."""
        from openmem.job.report import Options, no_progress
        from openmem.job.runner import run_job
        from openmem.job.state import Job

        with self._rehearsal() if options.get("dry_run") else nullcontext(self) as memory:
            return run_job(Job(memory._store, self.settings, Options(**options), progress or no_progress))

    def index(self, progress: Progress | None = None) -> Report:
        """Store and index the transcripts' new turns, without extracting or reducing."""
        from openmem.job.reading import read
        from openmem.job.report import Options, no_progress
        from openmem.job.state import Job

        job = Job(self._store, self.settings, Options(), progress or no_progress)
        read(job)
        return job.report

    def _resolve(self, project: str) -> str | None:
        return scope.resolve_project(validation.valid_project(project), self._store.projects())

    def _scope(self, project: str | None) -> Scope | None:
        if project is None or project == ALL_PROJECTS:
            return self.agent.scope(project) if self.agent else None
        key = self._resolve(project)
        if self.agent and (key or scope.is_private_agent(self.agent.project)):
            return self.agent.scope(key)
        return (
            Scope((key,), with_global=False) if key else Scope(with_life=self.agent is None or self.agent.is_assistant)
        )

    def _home_of(self, content: str, project: str | None) -> str | None:
        """Return the project of a memory that is being written."""
        if self.agent is None:
            return self._resolve(project) if project else None
        if project and not scope.is_private_agent(self.agent.project):
            key = self._resolve(project)
            self.agent.scope(key)  # Refuses what the agent may not see.
            return key
        from openmem.extraction.subject import is_personal

        return scope.memory_project(self.agent.project, is_personal(content))

    def _existing(self, memory_id: int) -> Memory:
        memory = self._store.memories.get(memory_id, self.where(ALL_PROJECTS, history=True))
        if not memory:
            raise NotFound(f"There is no memory #{memory_id}; search or list to find its id.")
        return memory

    def _changeable(self, memory_id: int) -> Memory:
        memory = self._existing(memory_id)
        if has_spaces(self._store.db):
            self.spaces.check_change(memory, by_agent=self.agent is not None)
        return memory

    def _rehearsal(self) -> OpenMem:
        """Return a stand-in that works on a temporary copy of the database."""
        stand_in = OpenMem(settings=self.settings)
        stand_in._store = Store.open_copy(self.settings.db)
        stand_in._writer.is_rehearsal = True
        return stand_in

    def _touch(self, memories: builtins.list[Memory]) -> None:
        if memories:
            with self._store.if_free():
                self._store.memories.touch(memories, int(time.time()))
