"""An exported conversation, whichever service it comes from."""

import time
from typing import NamedTuple

from openmem.models import CLOCK_SKEW, Turn


class Conversation(NamedTuple):
    host: str
    name: str  # The service's own id.
    title: str | None
    turns: list[Turn]  # Those of the branch that the person was on.
    abandoned: set[str]  # The ids of the messages that they edited away or had answered again.
    changed_at: int  # When the last message of any branch was written.
    account: str | None = None
    is_withheld: bool = False  # The person told the service not to remember it.


def branch(parents: dict[str, str | None], leaf: str | None) -> list[str]:
    """Return the ids from the first message to `leaf`."""
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))


def past(seconds: float) -> int:
    """Return a time, or 0 for one that cannot be true. A turn from the future would outdate every later one."""
    return int(seconds) if 0 < seconds < time.time() + CLOCK_SKEW else 0
