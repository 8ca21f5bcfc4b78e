"""Finding memories by their words and their meaning."""

import time
from collections.abc import Callable, Iterable
from math import log, sqrt
from typing import TYPE_CHECKING, NamedTuple

from openmem.inference.embedder import load_embedder
from openmem.models import DAY, Memory
from openmem.scope import Filter
from openmem.search.query import (
    Match,
    about_the_user,
    all_terms,
    best_first,
    best_holders,
    check_query,
    every,
    known_share,
    look_up,
    query_terms,
    share_of,
)
from openmem.settings import Settings
from openmem.storage.index import Index, memories_among, most_important
from openmem.storage.store import Store
from openmem.text.words import content_words

if TYPE_CHECKING:
    from openmem.search.meaning import Meaning

CANDIDATES = 40
IMPORTANT = 500
KNOWN = 0.34  # With less of its words in the index, a query is about something else.
PLAUSIBLE = 0.15  # Below this cosine, sharing only some words is chance.
MOST_WORDS = 0.6
USUAL_COSINE = 0.6  # Of a memory that holds all the words. It stands in for a missing vector.
WORDS_AGAINST_MEANING = 0.5
TAIL = 0.3  # What is less relevant than this part of the best is noise.
HALF_LIFE = 180 * DAY
NEIGHBOURS_A_WORD = 100


class Candidate(NamedTuple):
    memory: Memory
    share: float  # Of the query's words.
    cosine: float | None

    @property
    def relevance(self) -> float:
        cosine = self.share * USUAL_COSINE if self.cosine is None else self.cosine
        return max(cosine, 0) + WORDS_AGAINST_MEANING * self.share


class Finder:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store = store
        self.settings = settings
        self.index = Index.of_memories(store.db)
        self._meaning: Meaning | None = None

    @property
    def meaning(self) -> "Meaning | None":
        # Absence is not remembered: setup may fetch the model while a server runs.
        if self._meaning is None and (embedder := load_embedder(self.settings)):
            from openmem.search.meaning import Meaning

            self._meaning = Meaning(self.store, embedder)
        return self._meaning

    def search(self, query: str, where: Filter, limit: int) -> list[Memory]:
        """A query that is only an id gives that memory: `#55` alone, and `55` after those that hold the number."""
        number = query.strip().removeprefix("#")
        is_id = number.isascii() and number.isdigit() and len(number) < 19
        named = self.store.memories.get(int(number), where) if is_id else None
        if named and "#" in query:
            return [named]
        found = [candidate.memory for candidate in self.rank(query, where, limit)]
        return list(dict.fromkeys([*found, named] if named else found))[:limit]

    def rank(self, query: str, where: Filter, limit: int) -> list[Candidate]:
        """Return what bears on the query, ordered by relevance, importance and recency."""
        check_query(query)
        if not (terms := query_terms(query)):
            return []
        matches = look_up(self.index, terms, with_typos=True)
        is_known = known_share(matches) >= KNOWN
        candidates = self.candidates(query, matches, where, limit + CANDIDATES)
        near = beyond_chance(self.index)
        related = [found for found in candidates if _is_related(found, is_known, near)]
        least, now = TAIL * max((found.relevance for found in related), default=0), time.time()
        related.sort(key=lambda found: (-found.relevance * _standing(found.memory, now), -found.memory.id))
        return [found for found in related if found.relevance >= least][:limit]

    def candidates(self, query: str, matches: list[Match], where: Filter, count: int) -> list[Candidate]:
        ids = self.index.visible(best_holders(matches), where, count)
        if len(ids) == count:  # Among many equal matches, the important ones must not be cut off.
            least, important = share_of(ids[-1], matches), set(ranked := most_important(self.store.db, IMPORTANT))
            holders = set().union(*(important & match.rows for match in matches))
            equals = [row for row in ranked if row in holders and share_of(row, matches) >= least]
            ids += self.index.visible(equals, where, count // 2)
        return self._weigh(about_the_user(query), ids, matches, where, count)

    def matching(self, query: str, where: Filter) -> list[Memory]:
        """Return every memory that holds all of the query's words."""
        check_query(query)
        rows = self.index.holding(every(terms)) if (terms := all_terms(query)) else []
        return memories_among(self.store.db, self.index.visible(rows, where, len(rows)))

    def ever_matching(self, query: str, where: Filter) -> list[Memory]:
        """Return those too whose earlier wording held them."""
        words = set(content_words(query))
        earlier = (m for m, old in self.store.memories.reworded(where) if words and words <= set(content_words(old)))
        return list(dict.fromkeys([*self.matching(query, where), *earlier]))

    def neighbours(self, content: str, where: Filter, limit: int = 12) -> list[tuple[Memory, float | None]]:
        """Return the memories most like `content`, with the cosine where there is one."""
        if not (terms := query_terms(content)):
            return []
        matches = look_up(self.index, terms, NEIGHBOURS_A_WORD)
        if common := [match for match in matches if match.is_cut]:
            # Only the newest holders of a common word were read, so an older memory that has them all is asked for.
            holders = self.index.holding(every([match.term for match in common]), NEIGHBOURS_A_WORD)
            matches = [match._replace(rows={*match.rows, *holders}) if match.is_cut else match for match in matches]
        ids = self.index.visible(best_holders(matches), where, limit)
        near = self._weigh(content, ids, matches, where, limit)
        near.sort(key=lambda found: -found.relevance)
        return [(found.memory, found.cosine) for found in near[:limit]]

    def prepare(self, texts: Iterable[str]) -> None:
        """Embed texts ahead of the transaction that stores them."""
        if meaning := self.meaning:
            meaning.prepare(texts)

    def embed(self, memory: Memory) -> None:
        """Store the vector of a new or edited memory. If the model fails, `fill` does it later."""
        if meaning := self.meaning:
            meaning.embed_memory(memory.id, memory.content)

    def fill(self, seconds: float | None, progress: Callable[[str, int, int], None]) -> int:
        """Embed what lacks a vector, and return how much. A failing model raises ModelFailed."""
        return meaning.fill(seconds, progress) if (meaning := self.meaning) else 0

    def _weigh(self, text: str, ids: list[int], matches: list[Match], where: Filter, count: int) -> list[Candidate]:
        """Return the memories that words found, and the nearest in meaning."""
        cosines: dict[int, float] = {}
        if meaning := self.meaning:
            cosines = meaning.cosines(
                self.index, text, [*ids, *meaning.nearest(self.index, text, where, 2 * count + 20)]
            )
        near = beyond_chance(self.index) if cosines else 0
        nearest = [row for row in best_first(cosines)[:count] if cosines[row] >= near]
        memories = memories_among(self.store.db, ids + nearest)
        return [Candidate(memory, share_of(memory.id, matches), cosines.get(memory.id)) for memory in memories]


def beyond_chance(index: Index) -> float:
    """Return the cosine from which a row is found with no word in common. The more rows, the nearer the luckiest."""
    return max(0.22, 0.125 * sqrt(log(index.size() + 1)))


def _is_related(found: Candidate, is_known: bool, near: float) -> bool:
    if found.cosine is None or found.share >= MOST_WORDS:
        return is_known
    return found.cosine >= (PLAUSIBLE if found.share and is_known else near)


def _standing(memory: Memory, now: float) -> float:
    """Return a factor that orders memories of like relevance, and cannot lift a poor match over a good one."""
    recency = float(0.5 ** (max(now - memory.said_at, 0) / HALF_LIFE))
    brevity = float((len(memory.content) + 200) ** -0.1)  # A long text holds any word by chance.
    is_current = memory.is_live and not memory.faded
    return (1 + 0.3 * memory.importance) * (1 + 0.1 * recency) * brevity * (1 if is_current else 0.6)
