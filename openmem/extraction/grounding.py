"""Check a model's rewrite against its source. It may reword, and may neither add nor lose a claim."""

import re

from openmem.extraction.features import cues_of, shape_of, words_of
from openmem.extraction.scorer import is_plain_word
from openmem.text.words import content_words, is_unspaced

LEAST_KEPT = 0.8  # The share of the source's content words that a rewrite must keep.
MOST_ADDED = 2  # Content words that stand nowhere in the source.
_FRAMING = frozenset({"user", "want", "prefer", "use", "like", "project", "team", "decided", "root", "cause"})
_NEGATING = {"NOT", "NEVER", "CANT", "DIDNT", "BAN", "HATE"}
_PEOPLE = {"KIN", "JOB", "HEALTH"}
_LIMITING = re.compile(
    r"(?i)\b(?:only|always|used to|no longer|any ?more|unless|except|before|after|until|under|over)\b"
)
_NEGATED = re.compile(r"(?i)(?:\bno|\bnot|\bnever|n'?t|\bwithout|\bcannot)\b((?: [\w'-]+){1,4})")


def is_grounded(rewrite: str, source: str, context: str = "") -> bool:
    """`context` is more of the owner's words, from which a rewrite may take a name for its subject."""
    if "\n" in rewrite or re.search(r"[?<>{}]", rewrite.translate(dict.fromkeys(map(ord, source)))):
        return False
    if len(rewrite) > len(source) + 40 or _negations(rewrite) != _negations(source):
        return False
    said, written = _stems(source), _stems(rewrite)
    added = written.keys() - said.keys() - set(map(_stem, _FRAMING))
    exact, written_exact = _exact_terms(source), _exact_terms(rewrite)
    return (
        set(exact) <= set(words_of(rewrite.lower().replace("'s", "")))
        and set(written_exact) <= set(words_of(f"{source} {_names(context)}".lower().replace("'s", "")))
        and [word for word in written_exact if word in exact] == [word for word in exact if word in written_exact]
        and len(added) <= MOST_ADDED
        and added <= _stems(context).keys()
        and len(said.keys() & written.keys()) >= LEAST_KEPT * len(said.keys() - {"user"})
        and set(_LIMITING.findall(source.lower())) == set(_LIMITING.findall(rewrite.lower()))
        and cues_of(rewrite) & _PEOPLE == cues_of(source) & _PEOPLE
        and _sides(rewrite) == _sides(source)
    )


def _stem(word: str) -> str:
    return word if is_unspaced(word) else re.sub(r"(?:ies|ing|ed|es|s|e|y)$", "", word)[:6]


def _stems(text: str) -> dict[str, None]:
    return dict.fromkeys(map(_stem, content_words(text)))


def _exact_terms(text: str) -> list[str]:
    """Return the numbers, dates, names and identifiers, in order."""
    terms = []
    for at, word in enumerate(words_of(text.replace("'s", ""))):
        shape, lower = shape_of(word), word.lower()
        is_name = (
            shape[0] == "#"
            and word.isascii()
            and ((shape == "#Name" and at > 0) or not (is_plain_word(lower) or "'" in word))
        )
        if word in "$€£%" or shape in ("#9", "COUNT", "DAY", "DAYS", "MONTH") or (is_name and len(word) > 1):
            terms.append(lower)
    return list(dict.fromkeys(terms))


def _names(text: str) -> str:
    return " ".join(word for word in words_of(text) if word.isalpha() and shape_of(word)[0] == "#")


def _negations(text: str) -> tuple[bool, set[str]]:
    """Return whether anything is denied, and what."""
    denied = (
        [word for word in content_words(found[1]) if word not in _FRAMING][:1] for found in _NEGATED.finditer(text)
    )
    return bool(cues_of(text) & _NEGATING), {_stem(word) for words in denied for word in words}


def _sides(text: str) -> set[str]:
    """Return what loses each comparison, so that "tea over coffee" cannot become "coffee over tea"."""
    losers = re.findall(r"(?i)\b(?:over|than|instead of|prefers? [\w ]{1,30}? to|from|off) (?:the |an? )?(\w+)", text)
    return {_stem(word.lower()) for word in losers}
