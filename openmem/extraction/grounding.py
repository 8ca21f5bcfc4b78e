"""Check a model's words against their source."""

import re
from collections.abc import Iterable

from openmem.extraction.patterns import Phrases
from openmem.text.stems import stems
from openmem.text.words import content_words

STEM_LETTERS = 5  # Joins "allergy" with "allergic", and does for languages whose endings the stemmer does not know.
# What any memory may say without its source saying it.
_FRAMING = (
    "user owner want prefer use like project team decided decision rule must instead rather never always 用户 用戶"
)
_EXACT = re.compile(r"https?://[^\s)]*\w|(?:[~.]?/|\.(?=[a-z]{3}))?[A-Za-z\d]+(?:[._/@:][A-Za-z\d]+)*", re.ASCII)
_NEGATION = Phrases(
    r"""\b(?:no|not|never|without|cannot|avoid\w*|stop|nothing|dont|nicht|keine?|nie|pas|jamais|nunca|não|не|нет)\b
        |n['’]t\b|[不别別没沒勿]|ない"""
)


def share_in(text: str, source: str) -> float:
    """Return the share of the content words of `text` that stand in `source`."""
    wanted = _stems(text) - _stems(_FRAMING)
    return len(wanted & _stems(source)) / len(wanted) if wanted else 0


def words_outside(text: str, source: str) -> set[str]:
    """Return the content words of `text` that `source` lacks."""
    known = _stems(source) | _stems(_FRAMING)
    return {word for word in content_words(text) if not _stems(word) <= known}


def invented(text: str, source: str) -> list[str]:
    """Return the numbers, addresses, paths and names of `text` that `source` lacks."""
    lower = source.lower()
    return [term for term in exact_terms(text) if not _holds(lower, term.lower())]


def exact_terms(text: str) -> Iterable[str]:
    for found in _EXACT.finditer(text):
        term, before = found[0], text[: found.start()].rstrip("\"'(` ")
        is_name = not term.islower() and len(term) > 2 and before[-1:] not in ("", ".", ":", "!", ";")
        is_word_pair = term.replace("/", "").isalpha() and term.count("/") == 1  # As in "read/write".
        if is_name or not (term.isalpha() or is_word_pair or term in ("e.g", "i.e")):
            yield from term.split("/") if is_word_pair else [term]


def denies(text: str) -> bool:
    return bool(_NEGATION.search(text))


def _holds(source: str, term: str) -> bool:
    if term.isdigit():
        return bool(re.search(rf"(?<!\d){term}(?!\d)", source))
    return (term[:STEM_LETTERS] if term.isalpha() else term) in source or term in ("user", "the")


def _stems(text: str) -> set[str]:
    return {stem[:STEM_LETTERS] for stem in stems(text)}
