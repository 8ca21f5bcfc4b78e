"""Text as words."""

import re
import unicodedata
from functools import cache

STOP_WORDS = frozenset(
    """a about above after again against all also am an and any anything are aren as at be because been before being
    below between both but by can cannot could couldn d did didn do does doesn doing don down during each either else
    ever few for from further had hadn has hasn have haven having he her here hers herself him himself his how i if in
    into is isn it its itself just let ll m many me might more most much must my myself no nor not now of off on once
    only or other our ours ourselves out over own please re s same shall she should shouldn so some something such t
    than that the their theirs them themselves then there these they this those through to too under until up us ve
    very was wasn we were weren what when where whether which while who whom whose why will with would wouldn you your
    yours yourself""".split()  # noqa: SIM905
)
# Thai, Lao, kana, Han and Hangul, in which spaces do not mark off words.
_UNSPACED = "\u0e01-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"[A-Z](?:(?<=[a-z0-9].)|(?<=[A-Z].)(?=[a-z][a-z]))")


def index_terms(text: str) -> str:
    """Return the words to index beside those that FTS5 finds in `text` itself."""
    terms = []
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        if _unspaced().search(text):
            # A run's last character starts no pair, and a search for one character looks at the starts.
            terms += _words(text) + [run[-1] for run in _unspaced().findall(text) if len(run) > 1]
    if _HUMP.search(text):
        for chunk in text.split():
            if not chunk.islower() and _HUMP.search(chunk):
                terms += [part for word in _WORD.findall(chunk) for part in identifier_parts(word)]
    if (spelled := _spell_symbols(text)) != text:
        terms += sorted(set(_WORD.findall(spelled)) - set(_WORD.findall(text)))
    return " ".join(terms)


def words(text: str) -> list[str]:
    """Return the words as written, with scripts that have no spaces cut into overlapping pairs of characters."""
    return _words(_spell_symbols(unicodedata.normalize("NFKC", text)))


def content_words(text: str) -> list[str]:
    return [word for word in map(str.lower, words(text)) if word not in STOP_WORDS]


def identifier_parts(word: str) -> list[str]:
    """Return the parts of a camelCase word, and nothing for any other."""
    parts = _HUMP.sub(r" \g<0>", word).split()
    return parts if len(parts) > 1 else []


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _unspaced().match(word) is not None


def _words(text: str) -> list[str]:
    if text.isascii():
        return _WORD.findall(text)
    found: list[str] = []
    for place, piece in enumerate(_unspaced().split(text)):
        found += [piece[at : at + 2] for at in range(len(piece) - 1 or 1)] if place % 2 else _marked_words(piece)
    return found


def _marked_words(text: str) -> list[str]:
    # To a regular expression, the vowel signs of Hindi or Arabic are no part of a word.
    return "".join(char if char.isalnum() or unicodedata.category(char)[0] == "M" else " " for char in text).split()


def _spell_symbols(text: str) -> str:
    """Write C++, C# and .NET in letters, since the index drops punctuation."""
    if "++" in text:
        text = re.sub(r"(?<=[A-Za-z])\+\+(?![A-Za-z+])", "plusplus ", text)
    if "#" in text:
        text = re.sub(r"#(?<=\b[A-Za-z]#)", "sharp ", text)
    return re.sub(r"\.NET\b", " dotnet", text) if ".NET" in text else text


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"([{_UNSPACED}]+)")
