"""The judge: what later words do to a memory."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from openmem.inference.encoder import WEIGHTS, Encoder, Passage
from openmem.inference.tokenizer import SEPARATOR, START, Tokenizer

# Thresholds chosen by cross-validation (references/models.md).
SURE = 0.9  # On `Judgement.outdated`: retire the memory.
DOUBTFUL = 0.5  # On `Judgement.outdated`: keep it, and show the later words beside it.
SAME = 0.8  # On `Judgement.same`: one of the two is enough.

OUTPUTS = (3, 2)  # The memory stands, is replaced or has ended; and if it stands, the words differ or repeat it.
MEMORY_TOKENS = 72
LATER_TOKENS = 128


class Pair(NamedTuple):
    """A memory, and a later memory or the owner's later words."""

    memory: str
    later: str


class Judgement(NamedTuple):
    """Probabilities that add up to one."""

    same: float
    replaces: float
    ends: float
    both: float

    @property
    def outdated(self) -> float:
        return self.replaces + self.ends


class Judge:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._encoder = Encoder("judge", folder)

    def compare(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """Raises ModelFailed."""
        rows = self._encoder.run([passage(self._encoder.tokenizer, pair) for pair in pairs])
        return [judgement_from(row) for row in rows]


def judgement_from(row: Sequence[float]) -> Judgement:
    stands, replaces, ends, differs, repeats = row
    return Judgement(stands * repeats, replaces, ends, stands * differs)


def passage(tokenizer: Tokenizer, pair: Pair) -> Passage:
    """The later words come first, as the premise from which the base model learned to infer."""
    later, memory = tokenizer.head(pair.later, LATER_TOKENS), tokenizer.head(pair.memory, MEMORY_TOKENS)
    return Passage([START, *later, SEPARATOR, *memory, SEPARATOR], [(0, 1)])
