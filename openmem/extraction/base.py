"""What every extractor offers the job."""

from typing import NamedTuple, Protocol

from openmem.models import Turn, Verdict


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


class Extractor(Protocol):
    name: str  # "heuristic", "ollama" or "openclaw"
    model: str | None  # None without one, or when the host picks it.
    uses_model: bool

    def extract(self, stretch: Dialogue) -> list[Draft]:
        """Return what is worth keeping, in the order said. Raise ModelFailed to leave the stretch pending."""

    def referee(self, earlier: str, later: str) -> Verdict:
        """Settle a close call between two memories. In doubt, or with no model, they are distinct."""
