"""Words as their Snowball stems, and the language that a text is in."""

from collections.abc import Callable
from functools import cache, lru_cache

from openmem.text.english import forms_of, is_everyday
from openmem.text.words import content_words, words

ENGLISH = "english"
# Where each alphabet starts and ends, and the language whose stemmer serves it.
_ALPHABETS = (
    ("\u0370", "\u03ff", "greek"),
    ("\u0400", "\u04ff", "russian"),
    ("\u0530", "\u058f", "armenian"),
    ("\u0600", "\u06ff", "arabic"),
    ("\u0900", "\u097f", "hindi"),
    ("\u0b80", "\u0bff", "tamil"),
)
# Languages that share the Latin alphabet are told apart by their commonest words.
_COMMONEST = {
    ENGLISH: "the and is are was to of for with that this it we you i my our how what why when where which did not",
    "german": "der die das und ist sind nicht wir ich mit für auf ein eine den dem von zu im wie wo warum immer",
    "french": "le la les des du et est sont pas nous je avec pour sur un une dans que de où pourquoi comment",
    "spanish": "el la los las del y es son está con para por un una en que de se qué cómo dónde siempre",
    "portuguese": "o os da dos das e é são não com para por um uma em que de na onde como sempre",
    "italian": "il la le gli della dei e è sono non con per un una che di nel dove come perché sempre",
    "dutch": "de het een en zijn niet wij ik met voor op van dat hoe waar waarom altijd",
    "swedish": "och är inte vi jag med för på ett en att det som hur var varför alltid",
    "polish": "w z jest są nie się na że dla jak gdzie dlaczego zawsze czy",
    "czech": "v je jsou není se na že pro jak kde proč vždy",
    "turkish": "ve bir bu için ile değil nasıl nerede neden hep mi",
}
LATIN_LANGUAGES = tuple(language for language in _COMMONEST if language != ENGLISH)


@lru_cache(50_000)
def stem(word: str, language: str = ENGLISH) -> str:
    """Return a word's stem in lower case. `language` counts for the Latin alphabet; any other tells its own."""
    word = word.lower()
    language = language_of_alphabet(word) or language
    return _stemmer(language)(forms_of(word)[0] if language == ENGLISH else word)


def stems(text: str, language: str = ENGLISH, only_telling: bool = False) -> list[str]:
    """Return the stems of the content words, in order. Give the same `language` for texts that are to be compared."""
    return [stem(word, language) for word in content_words(text) if not (only_telling and is_everyday(word))]


def language_of(text: str) -> str | None:
    """Return the language of a text's Latin words, or None if nothing tells."""
    language, commonest = _likeliest(text)
    return language if commonest else None


def foreign_stop_words(text: str) -> set[str]:
    """Return the words that say nothing, in a text that is not English. One alone, as in "os path", may be a name."""
    language, commonest = _likeliest(text)
    return commonest if language != ENGLISH and len(commonest) > 1 else set()


def _likeliest(text: str) -> tuple[str, set[str]]:
    said = {word.lower() for word in words(text[:1_000])}
    shared = ((language, said.intersection(commonest.split())) for language, commonest in _COMMONEST.items())
    return max(shared, key=lambda found: len(found[1]))


def language_of_alphabet(word: str) -> str | None:
    return next((language for first, last, language in _ALPHABETS if first <= word[:1] <= last), None)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        from Stemmer import Stemmer  # type: ignore[import-not-found]
    except ImportError:  # The same algorithms in Python, installed where the compiled ones have no wheel.
        from snowballstemmer import stemmer as Stemmer  # type: ignore[import-untyped]

    stem_word: Callable[[str], str] = Stemmer(language).stemWord
    return stem_word
