"""`OpenMem`, the one front for the command line, MCP, the page and Python programs."""

from __future__ import annotations

import builtins
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from openmem.errors import OpenMemError
from openmem.files import stamp_of
from openmem.memories import validation
from openmem.memories.access import Access
from openmem.memories.validation import printable as printable
from openmem.memories.validation import valid_fields
from openmem.memories.validation import valid_id as valid_id
from openmem.models import Detail, Memory, Outcome
from openmem.scope import ALL_PROJECTS, Agent, Filter, Scope
from openmem.settings import Settings, load_settings
from openmem.storage.connection import explaining
from openmem.storage.memories import ORDERS
from openmem.storage.pauses import UNTIL_RESUMED as UNTIL_RESUMED
from openmem.storage.spaces import has_spaces
from openmem.storage.store import Store

if TYPE_CHECKING:
    from openmem.config import Config
    from openmem.job.demo import Demo
    from openmem.job.recovery import Recovered
    from openmem.job.report import Report as Report
    from openmem.job.sessions import Sessions
    from openmem.memories.editing import Editor
    from openmem.memories.forgetting import Forgotten as Forgotten
    from openmem.memories.projects import Project as Project
    from openmem.memories.projects import Projects
    from openmem.memories.review import Review
    from openmem.memories.writer import Writer
    from openmem.models import Progress
    from openmem.search.browsing import Browser
    from openmem.search.finder import Finder
    from openmem.search.recent import Work
    from openmem.spaces.exchange import Synced as Synced
    from openmem.spaces.spaces import Listing as Listing
    from openmem.spaces.spaces import Spaces
    from openmem.storage.sources import Source as Source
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
        self._config_stamp = stamp_of(self.settings.config)
        self.agent: Agent | None = None
        self._folder: str | None = None  # Where that agent works.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if "_store" in vars(self):
            self._store.close()
        for name in ("_store", "_finder", "_writer"):
            vars(self).pop(name, None)

    def refresh(self) -> None:
        """For a process that outlives a change of settings, a recovery or an upgrade."""
        if (stamp := stamp_of(self.settings.config)) != self._config_stamp:
            self.settings, self._config_stamp = load_settings(db=self.settings.db), stamp
            self.close()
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

    @property
    def projects(self) -> Projects:
        from openmem.memories.projects import Projects

        return Projects(self._store, self.together)

    @property
    def config(self) -> Config:
        from openmem.config import Config

        return Config(self.settings)

    @property
    def browse(self) -> Browser:
        from openmem.search.browsing import Browser

        return Browser(self._finder)

    @property
    def review(self) -> Review:
        from openmem.memories.review import Review

        return Review(self._writer, self.update)

    def together(self) -> AbstractContextManager[None]:
        """Make all of a block's changes, or none."""
        return self._writer.changing()

    def explaining(self) -> AbstractContextManager[None]:
        """Turn a block's database failures into errors that name their remedy."""
        return explaining(self.settings.db)

    def init(self) -> Path:
        return self._store.path

    def seen_by(self, agent: Agent) -> OpenMem:
        """Return a view that reads and writes only what this agent may."""
        view = copy(self)
        view.agent, view._store, view._finder = agent, self._store, self._finder
        return view

    def seen_from(self, folder: str) -> OpenMem:
        """Return the view of a coding agent that works in this folder."""
        project = self._store.projects.at(folder)
        if self.settings.excludes(folder) or self.settings.excludes_project(project):
            raise OpenMemError("The user has excluded this folder, so nothing is given or stored here.")
        view = self.seen_by(Agent(project))
        view._folder = folder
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
        where = Filter(self._access.scope(project or None), with_history=history)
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
        reach: str | None = None,
        expires: str | None = None,
        replaces: int | None = None,
    ) -> Outcome:
        """Store a memory. The person's is for every agent unless they say otherwise; an agent's stays where it is."""
        fields = valid_fields(content=content, category=category, importance=importance, tags=tags, expires_at=expires)
        evidence = self._editor.evidence_for(fields["content"], source, session_id)
        return self._editor.add(fields, evidence, project, reach, replaces, reconcile)

    def search(self, query: str, limit: int = 10, **filters: Any) -> builtins.list[Memory]:
        found = self._finder.search(validation.printable(query), self.where(**filters), validation.valid_limit(limit))
        self._touch(found)
        return found

    def matching(self, query: str | None = None, **filters: Any) -> builtins.list[Memory]:
        """Return every memory, history included, that has or had all of the query's words."""
        where = self.where(**filters, history=True)
        if query is None:
            return builtins.list(self._store.memories.find(where, order="id"))
        return self._finder.ever_matching(validation.printable(query), where)

    def recall(self, query: str, max_chars: int = 4000, **filters: Any) -> str:
        from openmem.search.recall import recall

        return recall(
            self._finder, validation.printable(query), self.where(**filters), validation.valid_limit(max_chars)
        )

    def recent(self, limit: int = 5, **filters: Any) -> builtins.list[Work]:
        """Return the latest sessions' work, newest first."""
        from openmem.search.recent import recent_work

        return recent_work(self._store, self.settings, self.where(**filters), validation.valid_limit(limit))

    def render_recent(self, works: builtins.list[Work]) -> str:
        from openmem.search.recent import render_work

        return render_work(self._store, works)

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
        memory = self._access.memory(memory_id)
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
        reach: str | None = None,
        expires: str | None = None,
    ) -> Memory:
        """Change a memory. To take away its expiry, give "never"."""
        fields = valid_fields(content=content, category=category, importance=importance, tags=tags, expires_at=expires)
        if not (fields or revive or project is not None or reach):
            raise OpenMemError("Nothing to change; give new text, or a category, importance, project, reach or expiry.")
        with self._writer.changing([fields["content"]] if content is not None else []):
            return self._editor.update(self._changeable(memory_id, "update"), fields, project, reach, revive)

    def delete(self, *memory_ids: int) -> Forgotten:
        return self.forget(memories=memory_ids)

    def forget(
        self,
        memories: Iterable[int] = (),
        turns: Iterable[int] = (),
        sessions: Iterable[str] = (),
        project: str | None = None,
        preview: bool = False,
    ) -> Forgotten:
        """Forget these for good, and return all that went. With `preview`, only return what would go."""
        from openmem.job.forgetting import Doomed, forget

        if self.agent and (sessions or project):
            raise OpenMemError("Only the user may forget a session or a project; ask them to use `openmem ui`.")
        front = self.sessions
        found = [self._changeable(memory_id, "delete") for memory_id in dict.fromkeys(memories)]
        front.catch_up()  # What is being forgotten may have been said a minute ago.
        whole = builtins.list(map(front.named, sessions))
        if key := project and self.projects.named(project).key:
            found += self._store.memories.find(Filter(Scope((key,), with_global=False), with_history=True))
            whole += self._store.sessions.of_project(key)
        doomed = Doomed(found, builtins.list(map(self._access.turn, turns)), whole, key or None)
        asker, spaces = self._access.scope(ALL_PROJECTS), []
        if has_spaces(self._store.db):  # Once a memory is gone, nothing tells which spaces had it.
            spaces = self.spaces.holders(forget(front.job, doomed, asker, is_preview=True).memories)
        forgotten = forget(front.job, doomed, asker, preview)
        forgotten.still_in.extend(f"the git history of the space {name}" for name in spaces)
        return forgotten

    def exclude(self, pattern: str) -> builtins.list[Project]:
        """Stop reading, giving and writing in a folder. Return the projects there of which something is stored."""
        added = self.config.exclude(pattern)
        self.settings = self.settings._replace(exclude=(*self.settings.exclude, added))
        self.close()
        with self.together():  # Takes them out of the cache.
            alone = self.settings._replace(exclude=(added,))
            return [each for each in self.projects.all() if any(map(alone.excludes_project, [each.key, *each.folders]))]

    def exclude_own_folder(self) -> str:
        """Exclude the repository or folder in which this agent works, and return it."""
        from openmem.checkout import checkout_of

        if not (self._folder and (checkout := checkout_of(self._folder))):
            raise OpenMemError(
                "This is no project's folder. The user can say “off the record”, or run `openmem pause`."
            )
        self.exclude(checkout.root)
        return checkout.root

    def idle_exclusions(self) -> builtins.list[Path]:
        """Return the exclusions that match no folder, and so may be mistyped."""
        from openmem.exclusions import matches_nothing

        folders = [key for key in self._store.projects.stored_keys() if key.startswith("/")]
        return [pattern for pattern in self.settings.exclude if matches_nothing(pattern, folders)]

    def pause(self, until: str | None = None) -> int:
        """Remember nothing that is said until then ("2h", "friday"), or until `resume`. Return when it ends."""
        end = (validation.valid_expiry(until) if until else None) or UNTIL_RESUMED
        self._store.pauses.start(int(time.time()), end)
        return end

    def resume(self) -> None:
        self._store.pauses.end(int(time.time()))

    def paused_until(self) -> int | None:
        return self._store.pauses.current_end(int(time.time()))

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

    def import_memories(
        self, path: str | Path, dry_run: bool = False, project: str | None = None, progress: Progress | None = None
    ) -> Imported:
        from openmem.job.importing import import_path
        from openmem.job.report import no_progress

        with self._rehearsal() if dry_run else nullcontext(self) as memory:
            return import_path(memory._writer, Path(path), project, progress or no_progress)

    def context(self, project: str = ".") -> str:
        """Return OPENMEM.md as an agent in this project gets it."""
        from openmem.search.context import render_context

        view = self if self.agent else self.seen_by(Agent(self._access.resolve(project)))
        if view.agent and self.settings.excludes_project(view.agent.project):
            return ""
        return render_context(self._store, self.settings, view._access.scope(None)).text

    def compress(self, progress: Progress | None = None, **options: bool) -> Report:
        """Run the hourly job. The options are `force`, `dry_run`, `no_wipe` and `redo`."""
        from openmem.job.report import Options, no_progress
        from openmem.job.runner import run_job
        from openmem.job.state import Job

        with self._rehearsal() if options.get("dry_run") else nullcontext(self) as memory:
            return run_job(Job(memory._store, self.settings, Options(**options), progress or no_progress))

    @staticmethod
    def demo() -> Demo:
        """Run the job on the sample transcripts, in a temporary folder."""
        from openmem.job.demo import run_demo

        return run_demo()

    def recover(self) -> Recovered:
        """Replace a damaged database with what its backups and its readable parts hold."""
        from openmem.job.recovery import recover

        self.close()
        return recover(self.settings)

    def embed(self, seconds: float | None, progress: Progress) -> None:
        """Give vectors to what lacks them, for at most so long."""
        self._finder.fill(seconds, progress)

    def index(self, progress: Progress | None = None, newest: int = 0) -> Report:
        """Store and index the transcripts' new turns, and pick memories from only the `newest` few sessions."""
        from openmem.job.picking import pick
        from openmem.job.reading import read
        from openmem.job.report import Options, no_progress
        from openmem.job.state import Job

        job = Job(self._store, self.settings, Options(), progress or no_progress)
        read(job)
        pick(job, newest=newest)
        return job.report

    @property
    def _access(self) -> Access:
        return Access(self._store, self.settings, self.agent, self._folder)

    @property
    def _editor(self) -> Editor:
        from openmem.memories.editing import Editor

        return Editor(self._writer, self._access)

    def _changeable(self, memory_id: int, verb: str) -> Memory:
        from openmem.memories.permissions import check_may_touch

        memory = self._access.memory(memory_id)
        if has_spaces(self._store.db):
            self.spaces.check_change(memory, by_agent=self.agent is not None)
        if self.agent:
            check_may_touch(self.agent, memory, verb)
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
