"""Reads the labelled real sessions, which are not part of this repository (references/models.md gives their format)."""

import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from openmem.inference.encoder import Span
from openmem.inference.picker import Prompt
from openmem.text.sentences import spans


class Turn(msgspec.Struct):
    role: str
    text: str


class Item(msgspec.Struct):
    """A memory, and the words that carry it."""

    turn: int
    start: int
    end: int
    text: str
    kind: str
    reach: str
    sure: bool
    match: list[str]

    def is_stated_by(self, text: str) -> bool:
        return all(any(word in text.lower() for word in part.split("|")) for part in self.match)

    def covers(self, start: int, end: int) -> bool:
        return overlap((start, end), (self.start, self.end))


class Session(msgspec.Struct):
    id: str
    source: str
    turns: list[Turn]
    items: list[Item]

    @property
    def repository(self) -> str:
        return self.source.partition(":")[0]

    def said(self, role: str, at: int) -> str:
        return self.turns[at].text if 0 <= at < len(self.turns) and self.turns[at].role == role else ""

    def quote(self, item: Item) -> str:
        return self.turns[item.turn].text[item.start : item.end]

    def prompts(self) -> Iterator[tuple[int, Prompt]]:
        for at in range(len(self.turns)):
            if text := self.said("user", at):
                yield at, Prompt(text, spans(text))


def overlap(one: Span, other: Span) -> bool:
    """Whether they share half of the shorter."""
    return 2 * (min(one[1], other[1]) - max(one[0], other[0])) >= min(one[1] - one[0], other[1] - other[0])


def read_sessions(path: Path) -> list[Session]:
    return msgspec.json.Decoder(Session).decode_lines(gzip.decompress(path.read_bytes()))


def split(sessions: Sequence[Session], fold: int | None, folds: int) -> tuple[list[Session], list[Session]]:
    """Return the sessions to learn from and those to test on. No account's repositories are on both sides."""
    sizes: Counter[str] = Counter()
    for session in sessions:
        sizes[_account(session)] += 1 + len(session.items)
    loads, held = [0] * folds, set()
    for account, size in sizes.most_common():
        lightest = loads.index(min(loads))
        loads[lightest] += size
        if lightest == fold:
            held.add(account)
    return [one for one in sessions if _account(one) not in held], [one for one in sessions if _account(one) in held]


def _account(session: Session) -> str:
    return session.repository.partition("/")[0]
