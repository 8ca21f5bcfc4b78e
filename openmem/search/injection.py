"""Memories as text that a host puts before its model."""

from typing import NamedTuple

from openmem.models import Memory
from openmem.text.lines import clip, memory_line

LEAST_LINE_BYTES = 400


class Injection(NamedTuple):
    text: str
    memory_ids: list[int]


def fit(memories: list[Memory], room: int) -> dict[Memory, str]:
    """Return list items for the first memories, in `room` UTF-8 bytes. If need be, long ones are cut."""
    lines = [f"- {defuse(memory_line(memory))}" for memory in memories]
    fitted = {}
    for place, (memory, line) in enumerate(zip(memories, lines, strict=True)):
        kept_for_others = sum(min(len(later.encode()) + 1, LEAST_LINE_BYTES) for later in lines[place + 1 : place + 30])
        line = clip(line, max(room - kept_for_others, LEAST_LINE_BYTES) - 1)
        room -= len(line.encode()) + 1
        if room < 0:
            break
        fitted[memory] = line
    return fitted


def defuse(line: str) -> str:
    """Keep stored text from opening or closing a host's tag, and from attaching a file with `@path`."""
    first, *rest = line.split("<")
    for piece in rest:
        is_tag = piece[:1].isalpha() or piece.lstrip()[:1] in ("/", "!", "?", "|", "_")
        first += ("‹" if is_tag else "<") + piece
    return first.replace("@", "\\@")
