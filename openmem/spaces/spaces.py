"""Spaces: git repositories through which memories reach another machine or a team."""

import builtins
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from openmem.errors import NotFound, OpenMemError
from openmem.files import locking, make_private_folder
from openmem.memories.writer import Writer
from openmem.models import MAX_MEMORY_CHARS, Memory
from openmem.scope import is_chat
from openmem.spaces.logins import Logins, public, without_login
from openmem.storage.space_files import SpaceFiles
from openmem.storage.spaces import Space, SpaceTable

if TYPE_CHECKING:
    from openmem.spaces.exchange import Synced


class Listing(NamedTuple):
    name: str
    url: str  # Without credentials.
    is_read_only: bool
    is_trusted: bool
    is_mirror: bool
    memories: int
    waiting: int  # Changes that the next sync will publish.
    synced_at: int | None
    failure: str | None


class Spaces:
    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.store = writer.store
        self.table = SpaceTable(writer.store.db)

    def add(self, name: str, url: str, read_only: bool = False, trusted: bool = False, mirror: bool = False) -> Listing:
        """Add a space. Adding it again changes whether it is read-only or trusted, or its credentials."""
        from openmem.spaces.git import GitFailed, find_tip

        space = Space(_valid_name(name), _valid_url(url), read_only, trusted or mirror, mirror)
        if mirror and read_only:
            raise OpenMemError("A mirror takes your memories, so it cannot be read-only; choose one.")
        with self._alone():
            for other in self.table.all():
                is_same_url = without_login(other.url) == without_login(space.url)
                if (other.name == space.name) != is_same_url or (is_same_url and other.is_mirror != mirror):
                    raise OpenMemError(
                        f"The space {other.name} has that {'name' if other.name == space.name else 'URL'} already; "
                        f"run `openmem space remove {other.name}` first."
                    )
            try:
                if public(space.url) != space.url or space.url not in (other.url for other in self.table.all()):
                    find_tip(space.url)
            except GitFailed as error:
                raise OpenMemError(
                    f"Cannot reach {without_login(space.url)}: {error}. Check that `git clone` can, without asking."
                ) from None
            if public(space.url) != space.url:
                space = space._replace(url=Logins(self.writer.settings).keep(space.url))
            with self.writer.changing():
                self.table.save(space)
        return self._listing(self._named(name))

    def list(self) -> builtins.list[Listing]:
        self._move_logins()
        return [self._listing(space) for space in self.table.all()]

    def remove(self, name: str) -> Listing:
        """Leave a space: other people's memories and its pages go, the person's own stay, the remote is untouched."""
        from openmem.memories.forgetting import Eraser
        from openmem.spaces.pages import erase_page
        from openmem.spaces.pulling import drop

        eraser = Eraser(self.writer)
        with self._alone(), eraser.erasing():
            space = self._named(name)
            listing, files = self._listing(space), SpaceFiles(self.store.db, space)
            for memory in files.foreign():
                for earlier in self.store.memories.replaced_by(memory.id):
                    if earlier.space is None and memory.is_live:
                        self.writer.revise(earlier, superseded_by=None)
                drop(eraser, memory)
            for session in files.pages().values():
                erase_page(self.store, session)
            self.table.remove(space.name)
            Logins(self.writer.settings).keep(space.url)  # It has no login, so any is dropped.
        return listing

    def share(self, memory_ids: Iterable[int], name: str | None = None) -> builtins.list[Memory]:
        """Choose memories for the next sync to publish. `name` may be left out when there is one space."""
        with self._alone(), self.store.transaction():
            space = self._named(name)
            if space.is_read_only:
                raise OpenMemError(f"The space {space.name} is read-only; add it again without --read-only.")
            return [self._share(memory_id, space) for memory_id in dict.fromkeys(memory_ids)]

    def sync(self, name: str | None = None) -> "builtins.list[Synced]":
        """Sync one space or all. One that fails does not stop the others; see each result's `problems`."""
        from openmem.spaces.syncing import sync_space

        with self._alone() as folder:
            spaces = [self._named(name)] if name else self.table.all()
            logins = Logins(self.writer.settings)
            return [sync_space(self.writer, each._replace(url=logins.complete(each.url)), folder) for each in spaces]

    def check_change(self, memory: Memory, by_agent: bool) -> None:
        """Refuse an update or a deletion that may not happen."""
        for space in self.table.all():
            if memory.space == space.name and space.is_read_only:
                raise OpenMemError(
                    f"#{memory.id} comes from the read-only space {space.name}; change it in that repository."
                )
            if by_agent and not space.is_mirror and self._has(space, memory):
                raise OpenMemError(
                    f"#{memory.id} is shared with other people in {space.name}, so only the user can change it; "
                    "ask them to run `openmem update` or `openmem delete`."
                )

    def holders(self, memories: Iterable[Memory]) -> builtins.list[str]:
        """Return the names of the spaces whose git history has the text of any of these memories."""
        memories = builtins.list(memories)
        return [space.name for space in self.table.all() if any(self._is_in(space, memory) for memory in memories)]

    def _share(self, memory_id: int, space: Space) -> Memory:
        from openmem.spaces.cards import path_of

        memory, files = self.store.memories.get(memory_id), SpaceFiles(self.store.db, space)
        if memory is None:
            raise NotFound(f"There is no memory #{memory_id}; search or list to find its id.")
        if refusal := _why_private(memory):
            raise OpenMemError(f"#{memory.id} {refusal}.")
        link = files.of(memory.id) or files.at(path_of(memory.uid))
        if link and link.memory == memory.id:
            files.save(link._replace(changes=link.changes + 1, is_edited=True))
        elif link and link.memory:
            raise OpenMemError(f"{space.name} has another version of #{memory.id}; update #{link.memory} instead.")
        elif link:
            files.remove(link.path)  # The next sync meets the file anew, now as this memory's.
        for earlier in self.store.memories.replaced_by(memory.id):
            if link := files.of(earlier.id):
                files.save(link._replace(changes=link.changes + 1))
        self.table.share(space.name, memory.uid)
        return memory

    def _has(self, space: Space, memory: Memory) -> bool:
        return memory.space == space.name or self.table.is_shared(space.name, memory.uid)

    def _is_in(self, space: Space, memory: Memory) -> bool:
        link = SpaceFiles(self.store.db, space).of(memory.id)
        return memory.space == space.name or bool(link and link.blob)

    def _named(self, name: str | None) -> Space:
        spaces = self.table.all()
        found = [space for space in spaces if name is None or space.name == name.strip().lower()]
        if len(found) == 1:
            return found[0]
        if not spaces:
            raise NotFound("There are no spaces; add one with `openmem space add NAME GIT_URL`.")
        names = ", ".join(space.name for space in spaces)
        raise NotFound(f"There is no space {name[:40]!r}; use {names}." if name else f"Name one space: {names}.")

    def _listing(self, space: Space) -> Listing:
        files = SpaceFiles(self.store.db, space)
        waiting = len(files.waiting()) + (0 if space.is_read_only else len(files.unlisted()))
        kind = space.is_read_only, space.is_trusted, space.is_mirror
        return Listing(
            space.name, without_login(space.url), *kind, files.count(), waiting, space.synced_at, space.failure
        )

    @contextmanager
    def _alone(self) -> Iterator[Path]:
        """Wait for any other sync, and yield a place for a clone."""
        folder = self.writer.settings.folder / "spaces"
        make_private_folder(folder)
        with locking(folder):
            shutil.rmtree(folder / "clone", ignore_errors=True)  # Left by a sync that was killed.
            self._move_logins()
            yield folder / "clone"

    def _move_logins(self) -> None:
        """Take the logins that an earlier version stored out of the database, its WAL and its backups."""
        exposed = [space for space in self.table.all() if public(space.url) != space.url]
        if exposed and os.access(self.store.path.parent, os.W_OK):
            from openmem.memories.forgetting import Eraser

            with Eraser(self.writer).erasing():
                for space in exposed:
                    self.table.save(space._replace(url=Logins(self.writer.settings).keep(space.url)))


def _why_private(memory: Memory) -> str | None:
    if memory.space:
        return f"comes from the space {memory.space}; only your own memories can be shared"
    if is_chat(memory.project):
        return "belongs to an OpenClaw agent and stays with it; give it another --project first"
    if len(memory.content) > MAX_MEMORY_CHARS:
        return f"is longer than {MAX_MEMORY_CHARS:,} characters; shorten it first"
    return None if memory.is_live else "has been replaced; share its successor, or revive it first"


def _valid_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w.-]{0,39}", name.strip()):
        raise OpenMemError("A space's name is up to 40 letters, digits, dots and dashes, and starts with no dash.")
    return name.strip().lower()


def _valid_url(url: str) -> str:
    url = url.strip()
    is_remote = re.match(r"[^/]+:", url)
    if not url or url.startswith("-") or not url.isprintable() or re.match(r"[\w+.-]+::", url) or len(url) > 2000:
        raise OpenMemError("That is not a git URL; give an https:// or ssh address, or a repository's path.")
    if is_remote and "://" in url and " " in url and not url.startswith("file:"):
        raise OpenMemError("The URL has a space in it; write that as %20.")
    return url if is_remote else os.path.abspath(os.path.expanduser(url))
