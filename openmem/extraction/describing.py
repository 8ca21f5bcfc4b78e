"""Give a statement its wording, category, scope and importance."""

import re

from openmem.extraction.base import Draft
from openmem.extraction.features import cues_of
from openmem.extraction.scorer import category_of
from openmem.extraction.subject import is_personal
from openmem.extraction.wording import standalone, with_speaker
from openmem.models import Turn

# All stay below PINNED, which is for the person to give.
VITAL, STANDING_RULE, TASTE = 0.85, 0.75, 0.5
IMPORTANCE = {"correction": 0.8, "preference": 0.65, "insight": 0.65, "fact": 0.6, "event": 0.5}

_FORBIDDING = {"NEVER", "ONWARD", "MUST", "BAN", "REPLY"}
_BINDING = _FORBIDDING | {"ALWAYS", "RULE"}
_WISHING = {"LIKE", "HATE", "PREFER", "WANT", "GOAL", "USE", "DECIDE", "SHOULD", "NOT", "ONLY", "ME", "ALL", "EVERY"}
_CHOICE = re.compile(r"(?i)\b(?:went|going|gone|go) with\b")


def draft_of(words: str, turn: Turn, quote: str, is_explicit: bool = False) -> Draft:
    category, personal, cues = category_of(words), is_personal(words), cues_of(words)
    if category == "preference" and not cues & (_BINDING | _WISHING) and cues & {"BE", "WAS", "=will"}:
        category = "fact"
    if personal and category == "insight":
        category = "fact"
    if not personal and ("DECIDE" in cues or _CHOICE.search(words)):
        category = "insight"
    importance = IMPORTANCE[category]
    if is_explicit or (personal and "HEALTH" in cues):
        importance = VITAL
    elif category == "preference" and personal and cues & {"LIKE", "HATE"} and not cues & _FORBIDDING:
        importance = TASTE
    elif category == "preference" and cues & _BINDING:
        importance = STANDING_RULE
    return Draft(
        standalone(with_speaker(words) if personal else words, turn.said_at),
        category,
        importance,
        personal,
        turn,
        quote,
    )
