"""One quick scan for the words near which a secret may stand."""

import re
from collections.abc import Iterator
from functools import cache

from openmem.text.redaction.names import NAMES
from openmem.text.redaction.surroundings import AT_CUE, NEAR_CUE

_RAREST_FIRST = 'qzx=k:vw"-bgpmuhcdlrs'  # Every cue has one of these, or a letter beyond ASCII.


def cues_in(text: str) -> Iterator[tuple[str, int]]:
    """Yield each cue and where it starts."""
    lowered = text.replace("İ", "I").lower()  # Lowering İ would shift the offsets.
    for is_ascii in (True,) if text.isascii() else (True, False):
        pattern, by_tail = _scanner(is_ascii)
        for found in pattern.finditer(lowered):
            cue = next(cue for cue in by_tail[found[0]] if lowered.endswith(cue, 0, found.end()))
            yield cue, found.end() - len(cue)


@cache
def _scanner(is_ascii: bool) -> tuple[re.Pattern[str], dict[str, list[str]]]:
    """Match each cue from its rarest character on, the longest first, so that a scan skips the common letters."""
    by_tail: dict[str, list[str]] = {}
    by_rarest: dict[str, list[str]] = {}
    for cue in sorted({*AT_CUE, *NEAR_CUE, *NAMES}, key=lambda cue: (-len(cue), cue)):
        if cue.isascii() == is_ascii:
            tail = cue[cue.index(min(cue, key=_commonness)) :]
            ending = "(?![a-z])" if cue in NAMES and is_ascii else ""
            by_tail.setdefault(tail, []).append(cue)
            by_rarest.setdefault(tail[0], []).append(f"{re.escape(tail[1:])}(?<={re.escape(cue)}){ending}")
    branches = (f"{re.escape(rarest)}(?:{'|'.join(rests)})" for rarest, rests in by_rarest.items())
    return re.compile("|".join(branches)), by_tail


def _commonness(character: str) -> int:
    return (_RAREST_FIRST + character).index(character) if character.isascii() else -1
