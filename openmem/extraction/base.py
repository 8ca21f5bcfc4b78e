"""What every extractor offers the job."""

from typing import Protocol

from openmem.models import Dialogue, Draft, Verdict


class Extractor(Protocol):
    name: str  # "heuristic", "ollama" or "openclaw"
    model: str | None  # None without one, or when the host picks it.
    uses_model: bool

    def extract(self, stretch: Dialogue) -> list[Draft]:
        """Return what is worth keeping, in the order said. Raise ModelFailed to leave the stretch pending."""

    def referee(self, earlier: str, later: str) -> Verdict:
        """Settle a close call between two memories. In doubt, or with no model, they are distinct."""
