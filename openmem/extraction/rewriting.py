"""A small model proofreads each of the picker's memories. It judges nothing."""

import json
import re
from difflib import get_close_matches

from openmem.extraction import prompts
from openmem.extraction.base import Ask
from openmem.extraction.grounding import denies, invented, share_in, words_outside
from openmem.inference.ollama import BadAnswer
from openmem.text.english import is_everyday
from openmem.text.lines import one_line
from openmem.text.words import content_words, words

CONTEXT_CHARS = 240
SHORT_NOTE = 6  # Content words.
LEAST_KEPT = 0.6  # The share of the note's words that a rewrite must keep. The rest must be everyday words.
MOST_ADDED = 3  # Words of the context, which name what a pronoun stands for.
SAME_WORD = 0.8  # How alike a word and its corrected spelling are.

_POINTER = re.compile(r"(?i)\b(?:it|they|them|this|that|these|those|he|she)\b|[它这這那]")
_QUALIFIERS = frozenset("always never only all every each must may before after if unless until or".split())  # noqa: SIM905


class Rewriter:
    name = "ollama"

    def __init__(self, model: str, ask: Ask) -> None:
        self.model = model
        self._ask = ask

    def rewrite(self, note: str, context: str = "") -> str:
        """Return the note reworded, or as it is if the rewrite is unfaithful. `context` is what was said before it."""
        # A small model mixes the context into the note, so only a short note with a pronoun gets one.
        needs_context = _POINTER.search(note) and len(content_words(note)) <= SHORT_NOTE
        context = one_line(context[-CONTEXT_CHARS:]) if needs_context else ""
        question = json.dumps({"context": context, "note": note}, ensure_ascii=False)
        written = self._ask(prompts.REWRITE.instructions, question, prompts.REWRITE.schema).get("memory")
        if not isinstance(written, str):
            raise BadAnswer(f"{self.model} did not answer in the form asked for; set OPENMEM_MODEL to another model.")
        return one_line(written) if is_faithful(written, note, context) else note


def is_faithful(rewrite: str, note: str, context: str = "") -> bool:
    """Tell whether a rewrite is only proofread. A small model's synonyms shift the meaning too often to allow any."""
    note = _respelled(re.sub(r"(?i)^no(?:pe)?[,.!] ", "", note), rewrite)
    source = f"{note}\n{context}"
    return (
        share_in(note, rewrite) >= LEAST_KEPT
        and all(map(is_everyday, words_outside(note, rewrite)))
        and len(words_outside(rewrite, note)) <= MOST_ADDED
        and not words_outside(rewrite, source)
        and not (invented(rewrite, source) or invented(note, rewrite))
        and denies(rewrite) == denies(note)
        and _qualifiers(rewrite) == _qualifiers(note)
        and _losers(rewrite) <= _losers(note)
    )


def _respelled(note: str, rewrite: str) -> str:
    """Return the note with the rewrite's corrections of spelling. The first letter tells "safe" from "unsafe"."""
    new = set(words(rewrite.lower())) - set(words(note.lower()))
    for typed in filter(str.isalpha, words_outside(note, rewrite)):
        for fixed in get_close_matches(typed, [word for word in new if word[0] == typed[0]], 1, SAME_WORD):
            note = re.sub(rf"\b{typed}\b", fixed, note)
    return note


def _qualifiers(text: str) -> frozenset[str]:
    return _QUALIFIERS.intersection(words(text.lower()))


def _losers(text: str) -> set[str]:
    """Return what loses each comparison, so that "tea over coffee" cannot become "coffee over tea"."""
    return set(re.findall(r"\b(?:over|than|instead of|, not) (?:the |an? )?(\w{1,4})", text.lower().replace(",", " ,")))
