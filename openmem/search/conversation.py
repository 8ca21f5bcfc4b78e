"""Ranking turns. A turn is read in its setting: the turns around it, its session and its date."""

import re
from typing import TYPE_CHECKING, NamedTuple

from openmem.scope import Filter
from openmem.search.finder import Finder, beyond_chance
from openmem.search.periods import period_in
from openmem.search.query import Match, best_first, best_holders, files_named, known_share, look_up, query_terms
from openmem.storage.excerpts import Glimpse, glimpses, surroundings
from openmem.storage.index import Index
from openmem.text.english import is_everyday

if TYPE_CHECKING:
    from openmem.search.meaning import Meaning

SEEDS = 40
KNOWN = 0.25  # With less of its words in the index, a query is about something else.
WORD_NEARBY = {-2: 0.5, -1: 0.7, 0: 1, 1: 0.5, 2: 0.3}  # What a word counts for in a turn that many places away.
LONG_TURN = 1_000
MEANING = 3.5
ORDINARY = 0.4  # A cosine above this counts, even when most candidates have it.
ANSWER = 0.15  # Of the question's score.
SAME_SPEAKER = 0.1  # Of the scores of that speaker's turns before and after.
SESSION = 0.4  # Of the session's best score.
PERIOD = 0.6
TAIL = 0.2
_FIRST_PERSON = frozenset(("i", "i'm", "i've", "i'd", "i'll", "my", "me", "we", "we're", "we've", "our"))
_TIME = re.compile(r"yesterday|tomorrow|recently|\b(?:last|next|ago|week|weekend|month|year|[a-z]+day)\b")
Around = dict[int, dict[int, int]]  # For each turn, the turn that many places from it.


class Ranking(NamedTuple):
    turns: list[Glimpse]
    matches: list[Match]


def rank_turns(finder: Finder, query: str, where: Filter, shown: int) -> Ranking:
    """Return the turns that bear on the query, best first. About `shown` of them can be shown."""
    index, terms = Index.of_excerpts(finder.store.db), query_terms(query)
    count, period = max(2 * shown // 3, SEEDS), period_in(query, where)
    matches = look_up(index, terms, with_typos=True)
    if files_named(query) and not any(match.rows and _is_telling(match.term.word) for match in matches):
        return Ranking([], matches)  # Work on other files is no answer, however alike it reads.
    seeds: list[int] = []
    if period:
        # That no turn spells out the date does not make the question a strange one.
        matches = [match for match in matches if match.rows or match.term.word not in period.words]
        if period.is_all_that_is_asked and (seeds := index.newest(period.exact, count)):
            where = period.exact
    told = period.told if period else None
    meaning = finder.meaning if terms else None
    seeds += _by_words(index, matches, where, told, count if meaning else 2 * count)
    seeds += _by_meaning(index, meaning, query, where, count) if meaning else []
    around = _around(surroundings(index.db, seeds))
    turns = {turn.id: turn for turn in glimpses(index.db, {*seeds, *around}) if _is_within(turn, where)}
    if not turns:
        return Ranking([], matches)
    scores = _word_scores(turns, matches, around)
    if meaning and (cosines := meaning.cosines(index, query, turns)):
        scores = _with_meaning(scores, cosines)
    scores = _in_setting(scores, turns, around, told)
    asks_when = query.lower().startswith(("when", "how long"))
    scores = {turn: scores[turn] * _promise(turns[turn], asks_when) for turn in best_first(scores)[: 4 * count]}
    least = TAIL * max(scores.values())
    kept = [turns[turn] for turn, score in scores.items() if score >= least]
    return Ranking(sorted(kept, key=lambda turn: (-scores[turn.id], -turn.said_at)), matches)


def _is_telling(word: str) -> bool:
    return not is_everyday(word) and not word.startswith(("edit", "modif", "updat", "file"))


def _by_words(index: Index, matches: list[Match], where: Filter, period: Filter | None, count: int) -> list[int]:
    if known_share(matches) < KNOWN:
        return []
    during = index.visible(best_holders(matches), period, count // 2) if period else []
    return index.visible(best_holders(matches), where, count) + during


def _by_meaning(index: Index, meaning: "Meaning", query: str, where: Filter, count: int) -> list[int]:
    cosines, least = (
        meaning.cosines(index, query, meaning.nearest(index, query, where, 4 * count)),
        beyond_chance(index),
    )
    return [turn for turn in best_first(cosines)[:count] if cosines[turn] >= least]


def _is_within(turn: Glimpse, where: Filter) -> bool:
    return (where.since is None or turn.said_at >= where.since) and (where.until is None or turn.said_at < where.until)


def _around(rows: list[list[int]]) -> Around:
    around: Around = {}
    for row in rows:
        for turn in row:
            around.setdefault(turn, {})
        for step in (1, 2):
            for earlier, later in zip(row, row[step:], strict=False):
                around[earlier][step], around[later][-step] = later, earlier
    return around


def _word_scores(turns: dict[int, Glimpse], matches: list[Match], around: Around) -> dict[int, float]:
    scores = dict.fromkeys(turns, 0.0)
    for match in matches:
        counts: dict[int, float] = {}
        for holder in match.rows.intersection(turns):
            credit, length = match.credit, turns[holder].length
            if length > LONG_TURN:
                credit *= (LONG_TURN / length) ** 0.25  # A long text holds any word by chance.
            for step, turn in ((0, holder), *around.get(holder, {}).items()):
                if (nearby := credit * WORD_NEARBY[-step]) > counts.get(turn, 0):
                    counts[turn] = nearby
        for turn in counts.keys() & turns.keys():
            scores[turn] += counts[turn]
    return _scaled(scores)


def _with_meaning(scores: dict[int, float], cosines: dict[int, float]) -> dict[int, float]:
    """Add how much nearer than the other candidates each turn is. Without a vector, its words count twice."""
    usual = min(sorted(cosines.values())[len(cosines) // 2], ORDINARY)
    return {
        turn: score + (MEANING * max(cosines[turn] - usual, 0) if turn in cosines else score)
        for turn, score in scores.items()
    }


def _in_setting(
    own: dict[int, float], turns: dict[int, Glimpse], around: Around, period: Filter | None
) -> dict[int, float]:
    scores = dict(own)
    for turn, nearby in around.items():
        if turn in scores:
            if (before := turns.get(nearby.get(-1, 0))) and "?" in before.start + before.last_char:
                scores[turn] += ANSWER * own[before.id]
            scores[turn] += SAME_SPEAKER * (own.get(nearby.get(-2, 0), 0) + own.get(nearby.get(2, 0), 0))
    scores = _scaled(scores)
    best: dict[int, float] = {}
    for turn, score in scores.items():
        best[turns[turn].session] = max(score, best.get(turns[turn].session, 0))
    return {
        turn.id: scores[turn.id] + SESSION * best[turn.session] + (PERIOD if period and _is_within(turn, period) else 0)
        for turn in turns.values()
    }


def _promise(turn: Glimpse, asks_when: bool) -> float:
    """Return a factor for how likely a turn is to state something, whatever the query is about."""
    text = turn.start.lower()
    factor = 1 + 0.4 / (2 + turn.place)  # A session opens with its news, or its task.
    is_edit = turn.role == "action" and text.startswith("edited ")
    if is_edit or not _FIRST_PERSON.isdisjoint(text.split()):
        factor *= 1.2
    if asks_when and (is_edit or _TIME.search(text)):
        factor *= 1.2
    return factor * 0.9 if turn.last_char == "?" else factor


def _scaled(scores: dict[int, float]) -> dict[int, float]:
    best = max(scores.values()) or 1
    return {turn: score / best for turn, score in scores.items()}
