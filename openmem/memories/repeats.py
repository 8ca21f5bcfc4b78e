"""What saying a thing again does to its memory."""

from math import inf
from typing import Any

from openmem.extraction.base import REJECTED
from openmem.memories.walls import HIGHEST_UNPINNED, is_extracted, is_within
from openmem.models import Memory

REPEAT_BONUS = 0.05
ACCEPTED = 0.5  # The importance of a suggestion that was accepted or said again.
PROMISING = 0.18  # A less likely suggestion that comes again is mostly a routine order, or part of a template.
NO_DOUBT = dict.fromkeys(("doubt", "doubted_at", "doubt_turn"))


def strengthened(memory: Memory, again: Memory, is_new_session: bool) -> dict[str, Any]:
    """Return the changes to make."""
    has_expired = (memory.expires_at or inf) <= again.said_at
    ends_doubt = memory.is_live and again.said_at > (memory.doubted_at or inf)
    return {
        "importance": max(memory.importance, _earned(memory, again, is_new_session)),
        "tags": tuple(dict.fromkeys(memory.tags + again.tags)) if is_within(memory, again) else memory.tags,
        "created_at": min(memory.created_at, again.said_at),
        "said_at": max(memory.said_at, again.said_at),
        "faded": memory.faded and again.said_at <= memory.said_at,
        "is_placed": memory.is_placed or (again.is_placed and is_within(again, memory)),
        "expires_at": again.expires_at or (None if has_expired else memory.expires_at),
        **(NO_DOUBT if ends_doubt else {}),
    }


def _earned(memory: Memory, again: Memory, is_new_session: bool) -> float:
    """Only the person pins, or raises what they have edited."""
    if not (again.by_agent or is_extracted(again)):
        return again.importance
    if memory.edited_at:
        return 0
    earned = again.importance
    if is_extracted(again) and is_new_session:
        if not memory.is_suggestion:
            earned = max(earned, round(memory.importance + REPEAT_BONUS, 2))
        elif memory.importance > REJECTED and max(memory.importance, again.importance) >= PROMISING:
            earned = max(earned, ACCEPTED)
    return min(earned, HIGHEST_UNPINNED)
