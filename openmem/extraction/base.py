"""What the writers of memories take and give."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from openmem.models import NEVER_INJECTED, Memory, Reach, Turn

MOST_MEMORIES = 8  # Of one stretch, besides corrections and requests.

REQUESTED = 0.85
SUGGESTED = NEVER_INJECTED
REJECTED = 0.1  # A suggestion that a better writer turned down. Others lie above it, the likeliest highest.
# For each kind of statement, its category and its importance when the writer is sure of it.
KINDS = {
    "correction": ("correction", 0.8),
    "rule": ("preference", 0.75),
    "decision": ("insight", 0.65),
    "fact": ("fact", 0.6),
    "event": ("event", 0.5),
    "lesson": ("insight", 0.5),
}

LESSON = "agent:lesson"  # The source of what an assistant found out.

Ask = Callable[[str, str, dict[str, Any]], dict[str, Any]]  # Instructions, a question and a schema, to the answer.


class Dialogue(NamedTuple):
    """Spoken turns of one session, the turns before them, and the stored memories that bear on them."""

    turns: list[Turn]
    earlier: Sequence[Turn] = ()
    known: Sequence[Memory] = ()
    is_chat: bool = False  # With an assistant, rather than a coding agent.


class Draft(NamedTuple):
    """A memory as a writer proposes it."""

    content: str
    kind: str
    reach: Reach
    turn: Turn
    quote: str  # The words that it rests on, exactly as they stand in the turn.
    is_sure: bool = True
    is_requested: bool = False  # By "remember this".
    score: float = 1.0  # Decides which drafts the cap cuts.
    replaces: Memory | None = None

    @property
    def category(self) -> str:
        return KINDS[self.kind][0]

    @property
    def importance(self) -> float:
        if self.is_requested or self.is_sure:
            return REQUESTED if self.is_requested else KINDS[self.kind][1]
        return min(round(REJECTED + 0.01 + self.score / 8, 2), SUGGESTED)

    @property
    def is_protected(self) -> bool:
        return self.is_requested or (self.is_sure and self.kind == "correction")

    def overlaps(self, turn_id: int | None, quote: str) -> bool:
        """Tell whether it rests on some of the same words."""
        own, other = self.turn.text.find(self.quote), self.turn.text.find(quote)
        return (
            turn_id == self.turn.id and other >= 0 and max(own, other) < min(own + len(self.quote), other + len(quote))
        )


def capped(drafts: list[Draft], injected: int = 0, suggested: int = 0) -> list[Draft]:
    """Return the best drafts, in order, that fit a stretch which has so many memories already."""
    best = sorted((draft for draft in drafts if not draft.is_protected), key=lambda d: (not d.is_sure, -d.score))
    cut = [d for at, d in enumerate(best) if at + injected + (0 if d.is_sure else suggested) >= MOST_MEMORIES]
    return [draft for draft in drafts if draft not in cut]
