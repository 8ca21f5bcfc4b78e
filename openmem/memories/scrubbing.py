"""Cutting a deleted memory's words out of the stored conversations, and as little else as possible."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from openmem.memories.verdict.judge import judge
from openmem.models import DAY, FORGOTTEN, Evidence, Memory, Turn
from openmem.scope import Filter, Scope
from openmem.search.query import content_terms
from openmem.storage.index import Index
from openmem.storage.store import Store
from openmem.text.english import is_everyday
from openmem.text.words import content_words

ECHO_TURNS = 40  # How far after a statement the assistant's looser repeats of it are looked for.
_SENTENCE = re.compile(r"[^\s.!?。！？].*?(?=[.!?]+(?:\s|$)|[。！？]|$)", re.MULTILINE)  # Its full stop stays behind.


def stems(text: str, only_telling: bool = False) -> set[str]:
    """Return crude stems, so that "peanut allergy" meets "allergic to peanuts"."""
    words = (word for word in content_words(text.replace(FORGOTTEN, "")) if word != "user")
    return {
        word.rstrip("s")[:5] if word.isalpha() else word for word in words if not (only_telling and is_everyday(word))
    }


def _echoes(topic: set[str], hints: set[str], sentence: set[str]) -> bool:
    return len(sentence & topic) >= 2 or bool(sentence & hints)


class Scrubber:
    def __init__(self, store: Store, asker: Scope | None) -> None:
        self.store = store
        self.asker = asker
        self.sessions: set[int] = set()  # Whose transcripts hold the words.
        self.requoted: set[int] = set()  # Other memories, whose quotes held them.

    def scrub(self, memory: Memory, evidence: list[Evidence], texts: set[str]) -> None:
        """`texts` are the memory's wordings, and the quotes that say the same."""
        where = Filter(Scope((memory.project,), with_global=False) if memory.project else self.asker)
        for item in evidence:
            sources = [(item.turn, item.quote)] if item.turn else list(self._likely_sources(item, where))
            for turn_id, quote in sources:
                self._cut_source(turn_id, quote, " ".join(texts))
        for text in texts:
            self._cut_copies(text.rstrip(".!。"), where)

    def _likely_sources(self, added: Evidence, where: Filter) -> Iterator[tuple[int, str]]:
        """Yield what the owner said in that session, or just before, that an added memory puts in other words."""
        topic = stems(added.quote)
        numbers = {stem for stem in topic if not stem.isalpha()}
        if added.session_id:
            sessions = self.store.sessions.called(added.session_id, Filter(self.asker))
            turns = [turn for session in sessions for turn in self.store.turns.with_copies(session.id)]
        else:
            turns = self.store.turns.typed(where._replace(since=added.said_at - DAY, until=added.said_at + 1))
        for turn in turns:
            if turn.role == "owner" and any(stem in turn.text.lower() for stem in topic):
                for sentence in _SENTENCE.findall(turn.text):
                    shared = topic & stems(sentence)
                    if (
                        len(shared) >= max(2, len(topic) * 2 / 3)
                        and numbers <= shared
                        and not self._is_quoted(turn, sentence)
                    ):
                        yield turn.id, sentence

    def _cut_source(self, turn_id: int, quote: str, text: str) -> None:
        turns = self.store.turns
        session = turns.session_of(turn_id)
        self.sessions |= turns.sessions_holding(turn_id)
        self.requoted.update(self.store.memories.cut_from_quotes(turn_id, quote, FORGOTTEN))
        turns.mark_forgotten(turn_id)
        topic, telling = stems(text), stems(text, only_telling=True)
        if topic & stems(self.store.sessions.get(session).title or ""):
            self.store.sessions.drop_title(session)
        is_reply = False
        for turn in [*turns.before(session, turn_id, 1), *turns.of_session(session, turn_id, limit=ECHO_TURNS)]:
            if turn.role == "owner":
                is_reply = turn.id == turn_id
                self._rewrite(turn, turn.text.replace(quote, FORGOTTEN) if is_reply else turn.text)
            else:
                # In the reply itself, one telling word gives the memory away.
                self._cut(turn, partial(_echoes, topic, telling if is_reply else set()))

    def _cut_copies(self, text: str, where: Filter) -> None:
        topic, is_telling = stems(text), len(stems(text, only_telling=True)) >= 2
        for turn in self._turns_with(text, where) if len(topic) >= 2 else []:
            if turn.role != "owner" and is_telling:
                self._cut(turn, topic.issubset)
                continue
            kept = turn.text
            for sentence in _SENTENCE.findall(turn.text):
                if topic <= stems(sentence) and not self._is_quoted(turn, sentence):
                    is_same = judge(text, sentence) == "duplicate"
                    left = FORGOTTEN if is_same else re.sub(re.escape(text), FORGOTTEN, sentence, flags=re.IGNORECASE)
                    kept = kept.replace(sentence, left)
            self._rewrite(turn, kept)

    def _turns_with(self, text: str, where: Filter) -> list[Turn]:
        index = Index.of_turns(self.store.db)
        terms = [term.expression for term in content_terms(text) if term.word != "user"]
        ids = index.holding(" AND ".join(terms)) if terms else []
        return [
            turn for turn_id in index.visible(ids, where, len(ids)) if (turn := self.store.turns.get(turn_id, where))
        ]

    def _is_quoted(self, turn: Turn, sentence: str) -> bool:
        """Whether a memory that stays rests on this sentence."""
        return any(quote in sentence or sentence in quote for quote in self.store.memories.quotes_of(turn.id))

    def _cut(self, turn: Turn, gives_away: Callable[[set[str]], bool]) -> None:
        self._rewrite(
            turn, _SENTENCE.sub(lambda found: FORGOTTEN if gives_away(stems(found[0])) else found[0], turn.text)
        )

    def _rewrite(self, turn: Turn, text: str) -> None:
        if text != turn.text:
            self.store.turns.rewrite(turn.id, text)
            self.store.turns.mark_forgotten(turn.id)
            self.sessions |= self.store.turns.sessions_holding(turn.id)
