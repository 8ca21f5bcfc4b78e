"""The picker: how likely each sentence of an owner's turn is to be worth remembering, and as what."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from openmem.inference.encoder import WEIGHTS, Encoder, Passage, Span
from openmem.inference.tokenizer import NEWLINE, SEPARATOR, START, Tokenizer

Kind = Literal["rule", "fact", "decision", "lesson"]
Reach = Literal["project", "work", "life"]

# Thresholds on `Pick.keep`, chosen by cross-validation (references/models.md).
SURE = 0.7  # Worth injecting.
LASTING = 0.5  # More likely a fact or rule than an order for the task at hand.
LIKELY = 0.15  # Worth keeping as a suggestion.
FLAGGED = 0.16  # A prompt whose best sentence reaches this is worth the agent's look.
WIDER = 0.7  # In doubt, a memory stays in the project where it was said.

GRADES = ("nothing", "acceptable", "sure")
KINDS: tuple[Kind, ...] = ("rule", "fact", "decision", "lesson")
REACHES: tuple[Reach, ...] = ("project", "work", "life")
OUTPUTS = (len(GRADES), len(KINDS), len(REACHES))

READ_CHARS = 2_000  # From each end of a turn. What lies between is nearly always pasted.
SENTENCE_TOKENS = 80
WINDOW_TOKENS = 128


class Prompt(NamedTuple):
    """An owner's turn with all its sentences."""

    text: str
    spans: Sequence[Span]


class Pick(NamedTuple):
    """`keep` runs from 0 to 1: the chance of a sure memory, plus two thirds of that of an acceptable one."""

    keep: float
    kind: Kind
    reach: Reach


UNREAD = Pick(0.0, "fact", "project")


class Picker:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        self._encoder = Encoder("picker", folder)

    def score(self, turns: Sequence[Prompt]) -> list[list[Pick]]:
        """Return a pick for each span of each turn. Raises ModelFailed."""
        rows = iter(self._encoder.run([part for turn in turns for part in passages(self._encoder.tokenizer, turn)]))
        return [[pick_from(next(rows)) if is_read(turn, span) else UNREAD for span in turn.spans] for turn in turns]


def pick_from(row: Sequence[float]) -> Pick:
    _, acceptable, sure, *rest = row
    kinds, reaches = rest[: len(KINDS)], rest[len(KINDS) :]
    reach = REACHES[reaches.index(max(reaches))] if max(reaches) >= WIDER else "project"
    return Pick(sure + acceptable * 2 / 3, KINDS[kinds.index(max(kinds))], reach)


def is_read(turn: Prompt, span: Span) -> bool:
    return span[0] < READ_CHARS or span[1] > len(turn.text) - READ_CHARS


def passages(tokenizer: Tokenizer, turn: Prompt) -> Iterator[Passage]:
    """Lay out the sentences that are read in windows."""
    opening = [START, *tokenizer.encode(_size(turn.text))]
    tokens, last = [*opening, NEWLINE], 0
    spans: list[Span] = []
    for start, end in (span for span in turn.spans if is_read(turn, span)):
        sentence = tokenizer.head(turn.text[start:end], SENTENCE_TOKENS) or [NEWLINE]
        if len(tokens) - len(opening) + len(sentence) > WINDOW_TOKENS:
            yield Passage([*tokens, SEPARATOR], spans)
            tokens, spans = [*opening, *tokenizer.encode("..."), NEWLINE], []
        elif spans and "\n" in turn.text[last:start]:
            tokens.append(NEWLINE)
        spans.append((len(tokens), len(tokens) + len(sentence)))
        tokens += sentence
        last = end
    if spans:
        yield Passage([*tokens, SEPARATOR], spans)


def _size(text: str) -> str:
    """A window cannot see how long its turn is, and people seldom type the longest ones themselves."""
    return "Message" if len(text) < 600 else "Letter" if len(text) < 1_800 else "Document"
