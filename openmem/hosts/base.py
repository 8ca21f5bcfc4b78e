"""What every host's reader offers the job."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from openmem.models import Turn
from openmem.settings import Settings


class Transcript(NamedTuple):
    """One transcript: a file, or one session inside a database."""

    host: str
    path: str
    part: str  # The session's id inside a database; empty for a file.
    version: str  # Cheap to get, and different whenever reading again could give something new.
    is_deleted: bool = False  # The person deleted the session, so it is not read.


class Header(NamedTuple):
    """Comes before a reading's first turn, and again whenever the reader learns more."""

    session: str
    folder: str | None = None  # Where a coding agent worked.
    chats: str | None = None  # An OpenClaw agent's project key, from `scope.chats_of`.
    title: str | None = None  # None keeps the title that an earlier reading gave.
    is_group: bool = False
    is_headless: bool = False
    branch: str | None = None  # The git branch, where the host records it.
    remote: str | None = None  # The repository's URL, likewise.


class Rewind(NamedTuple):
    """The owner abandoned these events, which this or an earlier reading may have yielded."""

    event_ids: tuple[str, ...]


class End(NamedTuple):
    """Closes a reading."""

    cursor: str  # Given back to the next reading. A reader starts over when the source was rewritten.
    corrupt_lines: int = 0
    is_whole: bool = True  # False while a torn last line waits.
    is_stub: bool = False  # The source holds nothing but a stub, ours or OpenMem 1.3's.


Event = Header | Turn | Rewind | End


class Reduction(NamedTuple):
    """How a host's transcript may shrink."""

    stub: bytes | None  # The line that takes its place; None for the host's own `<name>.zst` beside it.
    companions: tuple[Path, ...] = ()  # Further copies of the conversation, archived with it and removed.


class Reader(Protocol):
    name: str

    def sources(self, settings: Settings, paths: Iterable[str] | None = None) -> Iterator[Transcript]:
        """List the transcripts without reading them: at `paths`, else in `settings.sessions_dir`, else the host's."""

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        """Stream what is new since `cursor`, not yet redacted; turns of earlier readings may come again.

        Unreadable or OwnerUnknown, which can follow some turns, makes the source wait.
        """

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        """Return how to shrink `source`, or None if it must stay. `note` tells a person how to restore it."""

    def locked(self, source: Transcript) -> AbstractContextManager[bool]:
        """Hold the host's own lock on `source`, where it has one. Yield False if the host is using it."""
