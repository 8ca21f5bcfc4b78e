"""Expiry and fading: what is past or stale leaves the injection, but stays in the store."""

import re
import time

from openmem.models import DAY, PINNED, Memory
from openmem.storage.store import Store

EVENT_DAYS = 90
MINOR_DAYS = 180
MINOR_IMPORTANCE = 0.4
FURTHEST_AHEAD = 300 * DAY  # A date without a year that lies further ahead was probably meant as a recent one.
_MAY_NAME_A_DAY = r"\d"
_LASTING = r"""(?ix)\b(?:every|each|always|never|annual\w*|yearly|birthday|b-?day|born|anniversary|since|as\ of|after
    |effective|start(?:s|ing)?|from(?!.{1,20}(?:\ to\ |until|till|[-–]))|onwards?|was|were|had|did
    |[a-z]{2,}(?<!book|edul|lann|firm)(?<!e)ed(?!\ to\b)
    |geburtstag|seit|ab|jede[nrs]?|anniversaire|depuis|cumpleaños|desde|partir)\b|生日|每|以后|起"""


def expiry_of(memory: Memory) -> int | None:
    """Return when a memory is past that tells of something on a coming date, such as "dentist on jan 2"."""
    is_event, text = memory.category == "event", memory.content
    if not is_event and (memory.category not in ("fact", "general") or not re.search(_MAY_NAME_A_DAY, text)):
        return None
    from openmem.text.dates import dates_in

    ends = []
    for date in dates_in(text, memory.said_at, ahead=True):
        phrase = text[date.start : date.end]
        # "Tokens expire in 7 days" and "the retro is on Friday" hold at any time.
        is_written = re.search(_MAY_NAME_A_DAY, phrase) and not phrase.lower().startswith("in ")
        is_near = date.since < memory.said_at + FURTHEST_AHEAD or re.search(r"\d{4}", phrase)
        if is_near and (date.until if is_event else date.since) > memory.said_at and (is_event or is_written):
            ends.append(date.until)
    return max(ends) if ends and not re.search(_LASTING, text) else None


def missing_expiries(store: Store, now: int) -> list[tuple[Memory, int]]:
    undated = store.memories.without_expiry(now - FURTHEST_AHEAD)
    return [(memory, expires_at) for memory in undated if (expires_at := expiry_of(memory))]


def stale(store: Store, now: int) -> set[Memory]:
    events = store.memories.unused_since("event", PINNED - 0.001, now - EVENT_DAYS * DAY)
    minor = store.memories.unused_since(None, MINOR_IMPORTANCE, now - MINOR_DAYS * DAY)
    return {memory for memory in events + minor if not _may_lie_ahead(memory.content, now)}


def _may_lie_ahead(content: str, now: int) -> bool:
    recently = time.strftime("%Y-%m", time.localtime(now - EVENT_DAYS * DAY))
    dates = re.finditer(r"\b(20\d\d)(-\d\d)?\b", content)
    return any(date[1] + (date[2] or "-12") >= recently for date in dates)
