"""A small model rewrites each of the picker's memories as a sentence that stands alone. It judges nothing."""

import json
import re

from openmem.extraction import prompts
from openmem.extraction.base import Ask
from openmem.extraction.grounding import denies, invented, share_in
from openmem.inference.ollama import BadAnswer
from openmem.text.english import is_everyday
from openmem.text.lines import one_line
from openmem.text.words import content_words

CONTEXT_CHARS = 240
SHORT_NOTE = 6  # Of a note with so few content words, a rewrite must keep every telling one.
LEAST_KEPT = 0.6  # The share of the note's words that any rewrite must keep,
LEAST_GROUNDED = 0.75  # and of its own that must come from the note or its context.
MOST_ADDED = 4  # Content words that the note lacks.

_POINTER = re.compile(r"(?i)\b(?:it|they|them|this|that|these|those|he|she)\b|[它这這那]")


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
    note = re.sub(r"(?i)^no(?:pe)?[,.!] ", "", note)
    source = f"{note}\n{context}"
    said = content_words(note)
    telling = " ".join(word for word in said if not is_everyday(word))
    return (
        share_in(note, rewrite) >= LEAST_KEPT
        and (len(said) > SHORT_NOTE or not telling or share_in(telling, rewrite) == 1)
        and (1 - share_in(rewrite, note)) * len(set(content_words(rewrite))) <= MOST_ADDED
        and share_in(rewrite, source) >= LEAST_GROUNDED
        and not (invented(rewrite, source) or invented(note, rewrite))
        and denies(rewrite) == denies(note)
        and _losers(rewrite) <= _losers(note)
    )


def _losers(text: str) -> set[str]:
    """Return what loses each comparison, so that "tea over coffee" cannot become "coffee over tea"."""
    return set(re.findall(r"\b(?:over|than|instead of|, not) (?:the |an? )?(\w{1,4})", text.lower().replace(",", " ,")))
