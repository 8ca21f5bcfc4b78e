"""Any text as a query, and the rows that hold its words."""

import re
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from math import log
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.models import MAX_QUERY_CHARS
from openmem.search.inflections import inflections
from openmem.storage.index import Index
from openmem.text.english import forms_of, is_everyday
from openmem.text.stems import foreign_stop_words, language_of
from openmem.text.words import STOP_WORDS, identifier_parts, is_unspaced, words

MAX_TERMS = 32
MAX_CORRECTED = 3
ROWS_A_WORD = 10_000  # Of a commoner word, only the newest holders are read.
EVERYDAY_WEIGHT = 0.6
CORRECTED_WEIGHT = 0.7
STRADDLING_WEIGHT = 0.3  # An unknown pair of characters mostly straddles two words.
_FILE = r"""(?x)(\w{2,40})\.(py|[jt]sx?|go|rs|rb|java|kt|swift|php|[ch](?:pp)?|cs|sh|sql|md|txt|json|ya?ml|toml|ini
    |xml|csv|html|s?css|vue|tf|lock)\b"""


class Term(NamedTuple):
    word: str
    expression: str  # For FTS5. It quotes only letters and digits, so no text can become an operator.
    language: str | None = None  # Of the query, if that tells.


class Match(NamedTuple):
    term: Term
    weight: float  # The rarer, the higher.
    rows: set[int]
    is_corrected: bool = False
    is_cut: bool = False  # Older rows hold it too.

    @property
    def credit(self) -> float:
        return self.weight * (CORRECTED_WEIGHT if self.is_corrected else 1)


def check_query(query: str) -> None:
    if len(query) > MAX_QUERY_CHARS:
        raise OpenMemError(f"The query has {len(query):,} characters; shorten it to {MAX_QUERY_CHARS:,}.")


def all_terms(text: str) -> list[Term]:
    """Return every word, and as a phrase each name made of several, such as `src/app.py`."""
    chunks = text.split()
    prefixes = {word for chunk in chunks if chunk[-1] == "*" != chunk[0] for word in words(chunk)[-1:]}
    terms: dict[str, str] = {}
    for word in words(text):
        is_prefix = word in prefixes or (len(word) == 1 and is_unspaced(word))
        expression = f'"{word}"*' if is_prefix else f'"{word}"'
        if parts := identifier_parts(word):
            expression = f'({expression} OR "{" ".join(parts)}")'
        terms.setdefault(word.lower(), expression)
    for chunk in chunks:
        if not chunk.isalnum() and chunk.isascii() and not {*"*+#'"} & {*chunk} and 1 < len(parts := words(chunk)) < 13:
            phrase = " ".join(parts).lower()
            terms.update({} if "dotnet" in phrase else {phrase: f'"{phrase}"'})
    language = language_of(text)
    return [Term(word, expression, language) for word, expression in terms.items()]


def content_terms(text: str) -> list[Term]:
    """Return the terms that say what a text is about. In `the US office`, "US" is no stop word."""
    acronyms = set() if text.isupper() else {word.lower() for word in words(text) if len(word) > 1 and word.isupper()}
    # The ending of `auth.py` counts in that name only, or every Python file would match.
    stop_words = (STOP_WORDS | foreign_stop_words(text)) - acronyms | {ending for _, ending in files_named(text)}
    terms = [term for term in all_terms(text) if term.word not in stop_words or term.expression[-1] == "*"]
    if len(terms) > MAX_TERMS:
        terms = sorted(terms, key=lambda term: (is_everyday(term.word), " " in term.word))[:MAX_TERMS]
    return terms


def files_named(text: str) -> list[tuple[str, str]]:
    """Return the stem and the ending of each file name."""
    return re.findall(_FILE, text.lower()) if "." in text.rstrip(".").replace(". ", "") else []


def query_terms(text: str) -> list[Term]:
    return content_terms(text) or all_terms(text)[:MAX_TERMS]


def every(terms: list[Term]) -> str:
    return " AND ".join(term.expression for term in terms)


def look_up(index: Index, terms: list[Term], most: int = ROWS_A_WORD, with_typos: bool = False) -> list[Match]:
    """Return the newest rows that hold each term. With `with_typos`, a word that none holds may be a slip."""
    size, matches, tries = index.size(), [], MAX_CORRECTED * with_typos
    for term in terms:
        is_common, is_corrected = is_everyday(term.word), False
        forms = {*forms_of(term.word), *inflections(index, term.word, term.language)} - {term.word}
        rows = index.holding(" OR ".join([term.expression, *(f'"{form}"' for form in forms)]), most)
        if tries and not rows and not is_common:
            from openmem.search.typos import corrections

            if expression := corrections(term.word, is_last=term is terms[-1] and len(terms) <= 2):
                rows, is_corrected, tries = index.holding(expression, most), True, tries - 1
        # A word that was not read to its end is weighed by how densely it occurs.
        span = rows[0] - rows[-1] if len(rows) == most else size
        weight = log(1 + (span + 1) / (max(len(rows), 1) + 0.5)) * (EVERYDAY_WEIGHT if is_common else 1)
        if not rows and is_unspaced(term.word):
            weight *= STRADDLING_WEIGHT
        if rows or " " not in term.word:
            matches.append(Match(term, weight, set(rows), is_corrected, len(rows) == most))
    return matches


def share_of(row: int, matches: list[Match]) -> float:
    """Return how much of the query a row holds, from 0 to 1."""
    return sum(match.credit for match in matches if row in match.rows) / (sum(match.weight for match in matches) or 1)


def best_holders(matches: list[Match]) -> Iterator[int]:
    """Yield the rows by how much of the query they hold, and among equals the newest first.

    Sets of rows are split by one word after another, the most promising set first, so most rows are never looked at.
    """
    held = sorted((match for match in matches if match.rows), key=lambda match: -match.credit)
    credits, order = [match.credit for match in held], count()
    # What a set has missed so far, the next word to split it by, and its rows: None for those that hold no word yet.
    heap: list[tuple[float, int, int, set[int] | None]] = [(0, next(order), 0, None)]
    while heap:
        missed, _, place, rows = heappop(heap)
        if place == len(held):
            yield from sorted(rows or (), reverse=True)
            continue
        holders = held[place].rows
        inside = holders.difference(*(match.rows for match in held[:place])) if rows is None else rows & holders
        if inside:
            heappush(heap, (missed, next(order), place + 1, inside))
        if rows is None or len(inside) < len(rows):
            heappush(heap, (missed + credits[place], next(order), place + 1, rows and rows - inside))


def known_share(matches: list[Match]) -> float:
    """Return how much of the query any row holds."""
    return sum(match.credit for match in matches if match.rows) / (sum(match.weight for match in matches) or 1)


def best_first(scores: dict[int, float]) -> list[int]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def about_the_user(query: str) -> str:
    """Return the query in the third person, in which memories are written."""
    return re.sub(r"\b(?:I|i|[Mm]e|([Mm]y))\b(?![./-]\w)", lambda found: "user's" if found[1] else "user", query)
