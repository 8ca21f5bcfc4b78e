"""Cutting a deleted memory's words out of the stored conversations, and as little else as possible."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from openmem.memories.reconciling import are_same
from openmem.models import DAY, FORGOTTEN, Evidence, Memory, Turn
from openmem.scope import NO_PROJECT, Filter, Scope
from openmem.search.query import content_terms
from openmem.storage.index import Index
from openmem.storage.store import Store
from openmem.text.english import is_everyday
from openmem.text.sentences import spans
from openmem.text.stems import stems
from openmem.text.words import content_words

ECHO_TURNS = 40  # How far after a statement the assistant's looser repeats of it are looked for.
_ABOUT_THE_OWNER = re.compile(r"(?i)\b(?:i|i'?m|my|user)\b|我|用户")
_TELLS_THE_OWNER = re.compile(
    r"(?i)\b(?:you|user) (?:told|said|mentioned)\b.*"
    r"|\b(?:your|you(?:'re| are| have| had| take)|user(?:'s| has| is))(?: \S+){1,3}"
    r"|[你您](?:的|有|说过|提到).{1,8}"
)


def loose_stems(text: str, only_telling: bool = False) -> set[str]:
    """Return stems cut short, so that "peanut allergy" meets "allergic to peanuts"."""
    found = stems(text.replace(FORGOTTEN, ""), only_telling=only_telling)
    return {stem[:5] if stem.isalpha() else stem for stem in found if stem != "user"}


def _statements(text: str) -> list[tuple[int, int]]:
    """Return the spans of the sentences, without the full stops, which stay behind when one is cut."""
    return [(start, start + len(text[start:end].rstrip(".!?。！？"))) for start, end in spans(text)]


def _echoes(topic: set[str], hints: set[str], sentence: str) -> bool:
    said = loose_stems(sentence)
    return len(said & topic) >= max(2, len(topic) / 2) or bool(said & hints)


def _recalls(text: str, word: str, sentence: str) -> bool:
    """Whether a sentence has most of `text`, or tells the owner that `word` is true of them, as `text` did."""
    if not loose_stems(word) & loose_stems(sentence):
        return False
    told = " ".join(_TELLS_THE_OWNER.findall(sentence)) if _ABOUT_THE_OWNER.search(text) else ""
    return bool(loose_stems(word) & loose_stems(told)) or _echoes(loose_stems(text), set(), sentence)


def _all_of(text: str) -> str:
    return " AND ".join(term.expression for term in content_terms(text) if term.word != "user")


class Scrubber:
    def __init__(self, store: Store, asker: Scope | None) -> None:
        self.store = store
        self.asker = asker
        self.sessions: set[int] = set()  # Whose transcripts hold the words.
        self.requoted: set[int] = set()  # Other memories, whose quotes held them.
        self.cuts: dict[int, tuple[Turn, str]] = {}  # Each turn as it was, and what is left of it.
        self._searched: set[tuple[str, Filter]] = set()

    def scrub(self, memory: Memory, evidence: list[Evidence], texts: set[str]) -> None:
        """`texts` are the memory's wordings, and the quotes that say the same."""
        is_local = memory.project and not memory.is_life
        where = Filter(
            Scope((None if memory.project == NO_PROJECT else memory.project,), False) if is_local else self.asker
        )
        for item in evidence:
            sources = [(item.turn, item.quote)] if item.turn else list(self._likely_sources(item, where))
            for turn_id, quote in sources:
                self._cut_source(turn_id, quote, " ".join(texts))
        for text in texts:
            if (text, where) not in self._searched:
                self._searched.add((text, where))
                self._cut_copies(text.rstrip(".!。"), where)
                self._cut_mentions(text, where, memory.created_at)

    def erase(self, turn: Turn, left: str) -> None:
        if turn.role == "owner" and not left:
            self._cut_source(turn.id, turn.text, turn.text)
        self._rewrite(turn, left)

    def _likely_sources(self, added: Evidence, where: Filter) -> Iterator[tuple[int, str]]:
        """Yield what the owner said in that session, or just before, that an added memory puts in other words."""
        topic = loose_stems(added.quote)
        numbers = {stem for stem in topic if not stem.isalpha()}
        if added.session_id:
            sessions = self.store.sessions.called(added.session_id, Filter(self.asker))
            turns = [turn for session in sessions for turn in self.store.turns.with_copies(session.id)]
        else:
            turns = self.store.turns.typed(where._replace(since=added.said_at - DAY, until=added.said_at + 1))
        for turn in turns:
            if turn.role == "owner" and any(stem in turn.text.lower() for stem in topic):
                for sentence in (turn.text[start:end] for start, end in _statements(turn.text)):
                    shared = topic & loose_stems(sentence)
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
        topic, telling = loose_stems(text), loose_stems(text, only_telling=True)
        if topic & loose_stems(self.store.sessions.get(session).title or ""):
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
        topic, is_telling = loose_stems(text), len(loose_stems(text, only_telling=True)) >= 2
        for turn in self._turns_with(text, where) if len(topic) >= 2 else []:
            if turn.role != "owner" and is_telling:
                self._cut(turn, lambda sentence: topic <= loose_stems(sentence))
                continue
            kept = turn.text
            for sentence in (turn.text[start:end] for start, end in _statements(turn.text)):
                if topic <= loose_stems(sentence) and not self._is_quoted(turn, sentence):
                    is_same = are_same(text, sentence)
                    left = FORGOTTEN if is_same else re.sub(re.escape(text), FORGOTTEN, sentence, flags=re.IGNORECASE)
                    kept = kept.replace(sentence, left)
            self._rewrite(turn, kept)

    def _cut_mentions(self, text: str, where: Filter, since: int) -> None:
        """Cut where the assistant later recalls these words, by one that the owner has said nowhere else."""
        for word in {
            word for word in content_words(text) if len(word) > 3 and word != "user" and not is_everyday(word)
        }:
            if (word, where) in self._searched or Index.of_memories(self.store.db).holding(_all_of(word) or '""', 1):
                continue
            self._searched.add((word, where))
            turns = self._turns_with(word, where)
            if not any(turn.role == "owner" and not turn.text.rstrip().endswith(("?", "？")) for turn in turns):
                for turn in turns:
                    if turn.role != "owner" and turn.said_at >= since:
                        self._cut(turn, partial(_recalls, text, word))

    def _turns_with(self, text: str, where: Filter) -> list[Turn]:
        index = Index.of_turns(self.store.db)
        ids = index.holding(expression) if (expression := _all_of(text)) else []
        return [
            turn for turn_id in index.visible(ids, where, len(ids)) if (turn := self.store.turns.get(turn_id, where))
        ]

    def _is_quoted(self, turn: Turn, sentence: str) -> bool:
        """Whether a memory that stays rests on this sentence."""
        return any(quote in sentence or sentence in quote for quote in self.store.memories.quotes_of(turn.id))

    def _cut(self, turn: Turn, gives_away: Callable[[str], bool]) -> None:
        pieces, kept_from = [], 0
        for start, end in _statements(turn.text):
            if gives_away(turn.text[start:end]):
                pieces += [turn.text[kept_from:start], FORGOTTEN]
                kept_from = end
        self._rewrite(turn, "".join([*pieces, turn.text[kept_from:]]))

    def _rewrite(self, turn: Turn, text: str) -> None:
        if text != turn.text:
            self.cuts[turn.id] = (self.cuts.get(turn.id, [turn])[0], text)
            self.store.turns.rewrite(turn.id, text)
            self.store.turns.mark_forgotten(turn.id)
            self.sessions |= self.store.turns.sessions_holding(turn.id)
