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
Role = Literal["owner", "assistant", "action", "success", "failure", "todo"]
SPOKEN = ("owner", "assistant")
Reach = Literal["project", "work", "life"]
REACHES: tuple[Reach, ...] = ("project", "work", "life")


class Turn(NamedTuple):
    """Something said, or a trace of the agent's work.

    An `action` is "edited PATH" or "ran COMMAND". A `success` is a command that the host says ended well. A `failure`
    is a command on one line, then the first lines of its error. A `todo` is the host's list, an item a line.
    """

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
    folder: str | None = None  # The package of the project that it was held in.
    branch: str | None = None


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
    is_life: bool = False  # For the owner's assistants, and for `project` if they said "remember" there.
    is_placed: bool = False  # The person chose its reach or project.
    folder: str | None = None  # The package of the project that it is about.
    expires_at: int | None = None
    reviewed_at: int | None = None  # When the person last chose to keep it.
    doubt: str | None = None  # Later words that may outdate it.
    doubted_at: int | None = None
    doubt_turn: int | None = None
    rejected_at: int | None = None  # When the person rejected it in review.
    unpinned_importance: float | None = None  # What unpinning restores.

    @property
    def reach(self) -> Reach:
        return "life" if self.is_life else "project" if self.project else "work"

    @property
    def is_suggestion(self) -> bool:
        return self.importance <= NEVER_INJECTED

    @property
    def is_live(self) -> bool:
        return self.superseded_by is None

    @property
    def is_hand_written(self) -> bool:
        """Whether the person added it, or has since edited or placed it."""
        is_added = not (self.by_agent or self.source.startswith("extracted"))
        return is_added or self.is_placed or bool(self.edited_at and self.reviewed_at)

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
    doubted: tuple[Memory, ...] = ()  # What it may outdate, but did not replace.


class Run(NamedTuple):
    """One run of the hourly job."""

    started_at: int
    finished_at: int
    extracted_all: bool
    added: int
    replaced: int
    bytes_saved: int
    problem: str | None
