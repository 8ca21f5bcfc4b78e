"""Other forms of a word that the index holds. It stems English itself, so this serves the other languages."""

from unicodedata import combining, normalize

from openmem.storage.index import Index
from openmem.text.english import is_everyday
from openmem.text.stems import ENGLISH, LATIN_LANGUAGES, language_of, language_of_alphabet, stem
from openmem.text.words import is_unspaced

SHORTEST_STEM = 3


def inflections(index: Index, word: str, language: str | None) -> list[str]:
    """`language` is the query's. A few bare words do not tell it, and then a form's own text has to."""
    if not word.isalpha() or is_unspaced(word):
        return []
    if own := language_of_alphabet(word):
        return [form for form in _starting(index, stem(word)) if stem(form, own) == stem(word)]
    if language == ENGLISH or (language is None and is_everyday(word)):
        return []
    roots = {some: _plain(stem(word, some)) for some in ([language] if language else LATIN_LANGUAGES)}
    found = []
    for form in _starting(index, min(roots.values(), key=len)):
        fitting = [some for some, root in roots.items() if root in (form, _plain(stem(form, some)))]
        if fitting and form != stem(word) and (language or _is_used_in(index, form, fitting)):
            found.append(form)
    return found


def _starting(index: Index, root: str) -> list[str]:
    return index.words_starting(root) if len(root) >= SHORTEST_STEM else []


def _is_used_in(index: Index, form: str, languages: list[str]) -> bool:
    return language_of(index.sample(f'"{form}"')) in languages


def _plain(word: str) -> str:
    """Drop accents, as the index does."""
    return "".join(char for char in normalize("NFD", word) if not combining(char))
