"""The question or errand that closes a sentence is no part of its memory: "I'm vegan, what can I cook?"."""

from openmem.extraction.heuristic import Cues
from openmem.extraction.patterns import Phrases
from openmem.extraction.speech import Span
from openmem.inference.picker import LASTING, LIKELY, Picker, Prompt

_QUESTION = Phrases(r"[,;—] (?:so |and |but )?(?:can|could|would|will|wh\w+|how|any|do|does|is|are) [^,]*\?$")
# No verb of changing is among these. Without its errand, "the cap is 10, make it 50" would be untrue.
_ERRAND = Phrases(
    r"""[,;] (?:(?:so|now|pls|please) )?(?:add|write|draft|create|generate|build|render|find|suggest|recommend|plan
        |explain|work out|set up|make (?:an?|me|the)|(?:give|show|tell|remind|help) me|what'?s|what (?:is|are|should
        |can|do)|how (?:do|can|should|much|many|long)|which \w+ (?:should|are|is))\b(?![^,;]*\binstead)[^,;]*$"""
)
_CONDITION = Phrases(
    r"\b(?:if|when|whenever|before|after|unless|once|(?:each|every|any) time|for (?:each|every|any))\b"
)


def without_errand(text: str, span: Span, scorer: Picker | Cues) -> Span:
    """An order is left off only if the rest is worth keeping by itself, and the order is not. Raises ModelFailed."""
    sentence = text[slice(*span)]
    question = _QUESTION.search(sentence)
    closing = question or _ERRAND.search(sentence)
    if not closing or sentence.count(" ", 0, closing.start()) < 2:
        return span
    if not question:
        if _CONDITION.search(sentence):
            return span
        parts = sentence[: closing.start()], closing[0][2:]
        [rest], [errand] = scorer.score([Prompt(part, [(0, len(part))]) for part in parts])
        if rest.keep < LASTING or errand.keep >= LIKELY:
            return span
    return span[0], span[0] + closing.start()
