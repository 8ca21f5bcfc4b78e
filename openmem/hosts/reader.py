"""What every host's reader offers the job."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import ClassVar

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.listing import file_sources, rules_of
from openmem.settings import Settings


class Reader:
    """A reader imports its parser only when there is something to read."""

    name: str
    # These tell the host's files in a folder that the person names.
    mark: bytes | None = None  # A pattern that comes early in its transcripts, and not before another host's mark.
    roots: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # A file in its root, and the only folders there to search.
    other_names: tuple[str, ...] = ()  # Files and folders that lie among its transcripts and are none.

    def owns(self, path: str) -> bool:
        """Tell whether the name or place of a file proves it this host's."""
        return False

    def usual_paths(self) -> Iterable[str]:
        raise NotImplementedError

    def may_hold(self, path: str, session: str) -> bool:
        return session in path

    def describe(self, paths: Iterable[str], settings: Settings) -> Iterator[Transcript]:
        return file_sources(self.name, paths, rules_of(settings))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        """Stream what is new since `cursor`, not yet redacted; turns of earlier readings may come again.

        Unreadable or OwnerUnknown, which can follow some turns, makes the source wait.
        """
        raise NotImplementedError

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        """Return how to shrink `source`, or None if it must stay. `note` tells a person how to restore it."""
        return None

    def locked(self, source: Transcript) -> AbstractContextManager[bool]:
        """Hold the host's own lock on `source`, where it has one. Yield False if the host is using it."""
        return nullcontext(True)
