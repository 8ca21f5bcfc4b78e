"""The extractor that needs no model. It also picks the candidates that a model gets to see."""

import math
from collections import deque
from typing import NamedTuple

from openmem.extraction import corrections
from openmem.extraction.agreements import agreement_in
from openmem.extraction.base import Dialogue, Draft
from openmem.extraction.describing import IMPORTANCE, draft_of
from openmem.extraction.features import words_of
from openmem.extraction.listening import Listener, is_off_the_record
from openmem.extraction.scorer import durability
from openmem.extraction.speech import Sentence
from openmem.extraction.statements import NEAR_MISS, THRESHOLD, VETOED, statements_in
from openmem.extraction.wording import separate_points
from openmem.models import Turn, Verdict
from openmem.text.words import content_words

CAP = 8
SHORT_STRETCH = 10  # In the owner's turns.
WITHDRAWN = "No longer holds: "
CORRECTABLE = 12  # How many statements back a correction may reach.


class Candidate(NamedTuple):
    draft: Draft
    words: str  # What the draft says, before it was reworded.
    score: float
    position: int  # Which of the owner's turns it comes from.
    is_protected: bool = False  # A correction, what it corrects, or a "remember this": nothing may drop it.
    context: str = ""  # The owner's sentence before it, from which a model may name its subject.


class Heuristic:
    name = "heuristic"
    model: str | None = None
    uses_model = False

    def extract(self, stretch: Dialogue) -> list[Draft]:
        return [candidate.draft for candidate in candidates_in(stretch)]

    def referee(self, earlier: str, later: str) -> Verdict:
        return "distinct"


def candidates_in(stretch: Dialogue) -> list[Candidate]:
    reader = _Reader()
    turns = [turn for turn in (*stretch.earlier, *stretch.turns) if turn.role != "action"]
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        reader.read(turn, following.text if following and following.role == "assistant" else "")
    first = sum(turn.role == "owner" for turn in stretch.earlier)
    # Every turn is another chance to be wrong, so a long stretch asks for more certainty.
    bar = THRESHOLD + min(1, math.log(max(1, (reader.position - first) / SHORT_STRETCH)) / 2)
    return _capped([new for new in reader.found if new.position >= first and (new.is_protected or new.score >= bar)])


def _capped(candidates: list[Candidate]) -> list[Candidate]:
    latest = {candidate.draft.content.lower(): candidate for candidate in candidates}
    free = [candidate for candidate in latest.values() if not candidate.is_protected]
    room = max(0, CAP - sum(candidate.is_protected for candidate in candidates))
    best = free if len(free) <= room else _varied(free, room)
    return [candidate for candidate in candidates if candidate.is_protected or any(candidate is kept for kept in best)]


def _varied(candidates: list[Candidate], count: int) -> list[Candidate]:
    """Pick the worthiest, marking down each that resembles one already picked."""
    topics = [set(content_words(candidate.words)) for candidate in candidates]
    worth = {at: found.draft.importance + min(found.score, 8) / 20 for at, found in enumerate(candidates)}
    picked = []
    for _ in range(count):
        best = max(worth, key=worth.__getitem__)
        picked.append(candidates[best])
        del worth[best]
        for at in worth:
            worth[at] -= len(topics[at] & topics[best]) / (len(topics[at] | topics[best]) or 1) / 2
    return picked


class _Reader:
    """Reads a conversation turn by turn. It also holds on to near misses, which a correction can show to matter."""

    def __init__(self) -> None:
        self.found: list[Candidate] = []
        self.position = 0
        self._listener = Listener()
        self._said: deque[str] = deque(maxlen=3)  # The assistant's turns and the owner's, newest first.
        self._asked: deque[str] = deque(maxlen=3)
        self._prompt = ""
        self._corrected: set[int] = set()

    def read(self, turn: Turn, reply: str) -> None:
        if turn.role == "assistant":
            self._prompt = turn.text
            self._said.appendleft(turn.text)
            return
        if sentences := self._listener.sentences(turn.text, self._prompt):
            self._read_agreement(turn, sentences)
            known = len(self.found)
            self._read_statements(turn, sentences, reply)
            if self.found and corrections.may_correct(turn.text):
                self._read_corrections(turn, sentences, known)
            if self.found and self.found[-1].position >= self.position - 1 and is_off_the_record(turn.text):
                self._forget(known)
        self._asked.appendleft(turn.text)
        self._prompt = ""
        self.position += 1

    def _forget(self, known: int) -> None:
        """Drop what this turn says, or what the one before it said if this one says nothing new."""
        is_new = any(not new.draft.corrects and new.score >= THRESHOLD for new in self.found[known:])
        is_replaced = any(new.draft.corrects and not new.words.startswith(WITHDRAWN) for new in self.found[known:])
        for at, found in enumerate(self.found):
            if not is_replaced and found.position >= self.position - (not is_new):
                self.found[at] = found._replace(score=VETOED, is_protected=False)
                self._corrected.add(at)

    def _read_agreement(self, turn: Turn, sentences: list[Sentence]) -> None:
        if self._said and (agreement := agreement_in(sentences, list(self._said), list(self._asked))):
            quote, words = agreement
            draft = draft_of(words, turn, quote)._replace(category="insight", importance=IMPORTANCE["insight"])
            self.found.append(Candidate(draft, words, THRESHOLD + 2, self.position))
            self._said.clear()

    def _read_statements(self, turn: Turn, sentences: list[Sentence], reply: str) -> None:
        previous = self._asked[0] if self._asked else ""
        for start, end, text, score, is_explicit in statements_in(turn.text, sentences, self._prompt, reply, previous):
            context = next((said.text for said in reversed(sentences) if said.start + len(said.text) < start), "")
            for words, quote in separate_points(corrections.as_corrected(text), turn.text[start:end]):
                draft = draft_of(words, turn, quote, is_explicit)
                is_protected = is_explicit and score >= THRESHOLD
                self.found.append(Candidate(draft, words, score, self.position, is_protected, context))

    def _read_corrections(self, turn: Turn, sentences: list[Sentence], known: int) -> None:
        """`known` candidates stem from earlier turns. Those of this turn's first sentence can be corrected too."""
        opening = sentences[0].text if len(sentences) > 1 and not corrections.may_correct(sentences[0].text) else ""
        while known < len(self.found) and self.found[known].draft.quote in opening:
            known += 1
        places = [at for at in range(max(0, known - CORRECTABLE), known) if at not in self._corrected]
        last_words = self._asked[0].rstrip(" .!") if self._asked else ""
        earlier = [
            corrections.Earlier(old.words, self.position - old.position, last_words.endswith(old.draft.quote))
            for old in (self.found[at] for at in places)
        ]
        for correction in corrections.corrections_in(sentences, earlier, self._prompt):
            self._correct(places[correction.corrects], correction, turn, known)

    def _correct(self, place: int, correction: corrections.Correction, turn: Turn, known: int) -> None:
        old, words, quote = self.found[place], correction.text, turn.text[correction.start : correction.end]
        if max(old.score, durability(words or "") - 1) < (NEAR_MISS + THRESHOLD) / 2:
            return
        own = [new for new in self.found[known:] if not new.draft.corrects]
        if words:
            new_values = set(words_of(words)) - set(words_of(old.words))
            replaced = [
                new for new in own if _overlap(new.draft.quote, quote) and new_values & set(words_of(new.words))
            ]
        elif replaced := _successor(old, own, correction.is_withdrawal):
            words, quote = replaced[0].words, replaced[0].draft.quote
        elif correction.is_withdrawal:
            words = f"{WITHDRAWN}{old.words}"
        else:
            return
        draft = draft_of(words, turn, quote)._replace(
            category="correction",
            importance=max(old.draft.importance, IMPORTANCE["correction"]),
            is_personal=old.draft.is_personal,
            corrects=old.draft.quote,
        )
        self._corrected.add(place)
        self.found[place] = old._replace(is_protected=True)
        self.found[known:] = [new for new in self.found[known:] if new not in replaced]
        self.found.append(Candidate(draft, words, max(old.score, THRESHOLD), self.position, is_protected=True))


def _successor(old: Candidate, own: list[Candidate], is_withdrawal: bool) -> list[Candidate]:
    """Return the statement, if any, that the turn puts in the place of `old`."""
    topic = {word[:5] for word in content_words(old.words)}
    related = [new for new in own if topic & {word[:5] for word in content_words(new.words)}]
    return sorted((new for new in related if is_withdrawal or new.score >= THRESHOLD), key=lambda new: -new.score)[:1]


def _overlap(quote: str, other: str) -> bool:
    return quote in other or other in quote
