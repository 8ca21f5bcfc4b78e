"""What readers hand to the job."""

from pathlib import Path
from typing import NamedTuple

from openmem.models import Turn


class Transcript(NamedTuple):
    """One transcript: a file, or one session inside a database."""

    host: str
    path: str
    part: str  # The session's id inside a database; empty for a file.
    version: str  # Cheap to get, and different whenever reading again could give something new.
    # The person deleted the session, as against the host ageing it out. It is not read, `session` is its id, and
    # `path` and `part` say where it was.
    is_deleted: bool = False
    session: str = ""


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
