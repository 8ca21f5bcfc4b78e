"""What a run is asked to do, and what it did."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from openmem.models import Outcome
from openmem.storage.sources import Source

LISTED_OUTCOMES = 1000


def no_progress(label: str, done: int, total: int) -> None:
    pass


class Options(NamedTuple):
    force: bool = False
    dry_run: bool = False
    no_wipe: bool = False
    redo: bool = False


@dataclass
class Report:
    transcripts_read: int = 0
    turns_stored: int = 0
    corrupt_lines: int = 0
    stretches: Counter[str] = field(default_factory=Counter)  # By extractor.
    stretches_pending: int = 0
    added: int = 0
    suggested: int = 0
    duplicates: int = 0
    replaced: int = 0
    reworded: int = 0
    outcomes: list[Outcome] = field(default_factory=list)  # Only the first ones, so that memory stays flat.
    reduced: list[str] = field(default_factory=list)
    bytes_saved: int = 0
    skipped: str | None = None  # Why extraction waits.
    waiting: list[Source] = field(default_factory=list)  # Unreadable, or with an unknown owner.
    warnings: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def count(self, outcome: Outcome) -> None:
        is_new = outcome.action != "duplicate"
        self.added += is_new and not outcome.memory.is_suggestion
        self.suggested += is_new and outcome.memory.is_suggestion
        self.duplicates += outcome.action == "duplicate"
        self.replaced += len(outcome.replaced) + (outcome.action == "outdated")
        if len(self.outcomes) < LISTED_OUTCOMES:
            self.outcomes.append(outcome)

    def figures(self) -> dict[str, object]:
        """Return everything but the memories, so no conversation text."""
        figures = {name: value for name, value in vars(self).items() if name != "outcomes"}
        waiting = [{"path": item.path, "state": item.state, "problem": item.problem} for item in self.waiting]
        return figures | {"stretches": dict(self.stretches), "waiting": waiting}
