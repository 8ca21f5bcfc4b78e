"""The plain types that the layers pass to each other. Times are Unix seconds.

They are named tuples because importing `dataclasses` would cost a hook a third of its time.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

CATEGORIES = ("fact", "insight", "preference", "correction", "event", "general")
PINNED = 0.9  # From this importance a memory is injected before any other.
NEVER_INJECTED = 0.2
FORGOTTEN = "[forgotten]"  # Stands where words were cut out of a turn or a quote.
MAX_MEMORY_CHARS = 4_000
MAX_QUERY_CHARS = 4_000
CLOCK_SKEW = 300  # A turn dated further ahead than this comes from a wrong clock.
HOUR = 3600
DAY = 24 * HOUR

Progress = Callable[[str, int, int], None]  # What is being done, how many are done, and of how many.
Role = Literal["owner", "assistant", "action"]
Verdict = Literal["duplicate", "supersedes", "distinct"]


class Turn(NamedTuple):
    """Something said, or an `action`: a path that the agent edited or a command that it ran."""

    role: Role
    text: str
    said_at: int
    event_id: str = ""
    after_reset: bool = False
    id: int = 0  # Set, like `session`, once the turn is stored.
    session: int = 0


class Session(NamedTuple):
    id: int
    host: str
    name: str  # The host's own id.
    project: str | None
    title: str | None
    is_group: bool
    is_headless: bool
    started_at: int | None
    active_at: int | None  # When the owner last typed.


class Dialogue(NamedTuple):
    """Spoken turns of one session to extract from, and the few before them that they may refer to."""

    turns: list[Turn]
    earlier: list[Turn]


class Draft(NamedTuple):
    """A memory as an extractor proposes it."""

    content: str
    category: str
    importance: float
    is_personal: bool  # About the person, so global; otherwise about the project.
    turn: Turn
    quote: str  # The owner's words that it rests on, exactly as they stand in the turn.
    corrects: str | None = None  # The `quote` of an earlier statement that this one takes back.


class Evidence(NamedTuple):
    quote: str
    said_at: int
    source: str
    host: str | None = None
    session_id: str | None = None
    turn: int | None = None


class Revision(NamedTuple):
    """A wording that an edit replaced."""

    content: str
    replaced_at: int


class Memory(NamedTuple):
    id: int
    uid: str
    content: str
    category: str
    importance: float
    project: str | None  # None is global.
    tags: tuple[str, ...]
    source: str  # "manual", "agent", "extracted:<extractor>", or what the caller gave.
    host: str | None
    session_id: str | None
    created_at: int  # When it was first said.
    said_at: int  # When it was last said.
    updated_at: int
    edited_at: int | None = None  # When someone last changed it on purpose.
    accessed_at: int | None = None
    access_count: int = 0
    superseded_by: int | None = None  # None while live; its own id when it was retired with no successor.
    faded: bool = False
    space: str | None = None  # The space that it came from; None for the person's own.

    @property
    def is_live(self) -> bool:
        return self.superseded_by is None

    @property
    def by_agent(self) -> bool:
        return self.source.partition(":")[0] == "agent"


class Detail(NamedTuple):
    memory: Memory
    evidence: list[Evidence]
    replaced: list[Memory]
    revisions: list[Revision]


class Outcome(NamedTuple):
    """What became of a new statement. It is `outdated` when something said later already replaces it."""

    action: Literal["added", "duplicate", "outdated"]
    memory: Memory
    replaced: tuple[Memory, ...] = ()


class Run(NamedTuple):
    """One run of the hourly job."""

    started_at: int
    finished_at: int
    extracted_all: bool
    added: int
    replaced: int
    bytes_saved: int
    problem: str | None
