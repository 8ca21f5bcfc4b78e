"""Pairs from the real sessions that are near in words, or sound like a change. Nearly all change nothing."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log

from openmem.inference.judge import Pair
from openmem.inference.picker import Prompt
from openmem.memories.announcing import announces_change
from training.sessions import Item, Session
from training.written import VERDICTS, Case, fingerprint, read_labels

NEIGHBOURS = 6
FOREIGN_NEIGHBOURS = 30
SHORT_CHARS = 400  # A longer turn is judged sentence by sentence.


def near_cases(sessions: Sequence[Session]) -> list[Case]:
    cases = [case for session in sessions for case in _follow_ups(session)]
    for repository in sorted({session.repository for session in sessions}):
        cases += _against_memories([session for session in sessions if session.repository == repository])
    reviewed = read_reviewed()
    cases = [Case(pair, reviewed.get(fingerprint(*pair), verdict)) for pair, verdict in cases]
    return list({case.pair: case for case in cases if case.verdict != "unclear"}.values())


def foreign_cases(sessions: Sequence[Session], count: int, chance: random.Random) -> list[Case]:
    """Pair what was said for keeps with near words from another repository, in which the labels find nothing."""
    homes = {}
    for session in sessions:
        for at, prompt in session.prompts():
            if not any(item.turn == at for item in session.items):
                homes |= dict.fromkeys(_parts(prompt), session.repository)
    index, cases = Index(list(homes)), []
    for session in sessions:
        for memory in (text for item in session.items for text in _wordings(session, item)):
            near = (later for later in index.nearest(memory, FOREIGN_NEIGHBOURS) if homes[later] != session.repository)
            cases += [Case(Pair(memory, later), "stands") for later in near]
    return chance.sample(cases, min(count, len(cases)))


def stray_cases(sessions: Sequence[Session], changes: Sequence[str], count: int, chance: random.Random) -> list[Case]:
    """Pair anything that might be kept with a change from elsewhere: one of `changes`, or another repository's."""
    kept, announcing = [], []
    for session in sessions:
        kept += [(session.repository, text) for item in session.items for text in _wordings(session, item)]
        for _, prompt in session.prompts():
            kept += [(session.repository, order) for order in [_order(prompt)] if order]
            announcing += [(session.repository, part) for part in _parts(prompt) if announces_change(part)]
    announcing += [("", change) for change in chance.sample(changes, len(announcing))]
    drawn = zip(chance.choices(kept, k=count), chance.choices(announcing, k=count), strict=True)
    return [Case(Pair(memory, later), "both") for (home, memory), (place, later) in drawn if home != place]


def read_reviewed() -> dict[str, str]:
    """Return verdicts by fingerprint, for the pairs that an earlier judge took for changes."""
    verdicts = VERDICTS | {"B": "stands", "?": "unclear"}
    return {name: verdicts[mark] for name, mark in read_labels("reviewed.txt").items()}


def _against_memories(sessions: Sequence[Session]) -> Iterator[Case]:
    """Pair each labelled memory, as it was written up and as it was said, with the nearest words of other turns."""
    places = {}
    for session in sessions:
        for at, prompt in session.prompts():
            places |= dict.fromkeys(_parts(prompt), (session.id, at))
    index = Index(list(places))
    for session in sessions:
        for item in session.items:
            for memory in _wordings(session, item):
                for later in index.nearest(memory, NEIGHBOURS):
                    where, turn = places[later]
                    if where != session.id or turn > item.turn:
                        yield Case(Pair(memory, later), "stands" if item.is_stated_by(later) else "both")


def _wordings(session: Session, item: Item) -> list[str]:
    return [item.text, session.quote(item)] if session.said("user", item.turn) else [item.text]


def _parts(prompt: Prompt) -> list[str]:
    return [prompt.text] if len(prompt.text) < SHORT_CHARS else [prompt.text[start:end] for start, end in prompt.spans]


def _order(prompt: Prompt) -> str | None:
    """Return the sentence of a short turn that is likeliest to be kept by mistake."""
    longest = max((prompt.text[start:end] for start, end in prompt.spans), key=len, default="")
    return longest if len(longest) > 30 and len(prompt.text) < SHORT_CHARS else None


def _follow_ups(session: Session) -> Iterator[Case]:
    """Pair an order, as it might be kept by mistake, with the nearest of the session's later turns."""
    turns = [prompt for _, prompt in session.prompts() if len(prompt.text) < SHORT_CHARS]
    index = Index([turn.text for turn in turns])
    for at, turn in enumerate(turns):
        following = {later.text for later in turns[at + 1 :]}
        if order := _order(turn):
            for later in [text for text in index.nearest(order, 5) if text in following][:2]:
                yield Case(Pair(order, later), "stands")


class Index:
    """Finds the texts that share the most rare words with another."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._count = len(texts)
        self._holders: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for text in texts:
            words = _words(text)
            for word in words:
                self._holders[word].append((text, (5 + len(words)) ** -0.5))

    def nearest(self, text: str, count: int) -> list[str]:
        scores: Counter[str] = Counter()
        for word in _words(text):
            for holder, weight in self._holders[word]:
                scores[holder] += weight * log(self._count / (1 + len(self._holders[word]))) ** 2
        return [holder for holder, _ in scores.most_common(count)]


def _words(text: str) -> list[str]:
    """Not the product's own stems, whose changes would change which pairs were reviewed."""
    starts = {word[:6] for word in re.findall(r"[a-zà-ÿа-я0-9]{2,}", text.lower())}
    return sorted({*starts, *re.findall(r"(?=([\u3040-\ud7af]{2}))", text)})
