"""Ids, dates and places as exports and spaces write them."""

import re
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from openmem.models import Memory

LIFE = "@life"
UID = "[0-9a-f]{32}"
_LATEST = 2**35  # A date that can still be written in every time zone.


def hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def moment(text: str) -> int:
    """Read an ISO date, which is in UTC unless it says otherwise."""
    when = datetime.fromisoformat(text.strip())
    return min(max(int(when.replace(tzinfo=when.tzinfo or UTC).timestamp()), 0), _LATEST)


def split_life(project: str | None) -> tuple[str | None, bool]:
    """Return the project and whether the reach is life, which a space writes as `@life` or `@life/PROJECT`.

    To a version from before reach that is a project, so it keeps the mark, and gives the memory to no other project.
    """
    mark, _, rest = (project or "").partition("/")
    return (rest or None, True) if mark == LIFE else (project, False)


def portable_fields(memory: Memory) -> dict[str, Any]:
    """Return a memory's fields without the numbers of a turn or of another memory that a doubt has only here."""
    if memory.doubt and re.search(r"see #\d+\Z", memory.doubt):
        memory = memory._replace(doubt=None, doubted_at=None)
    return {name: value for name, value in memory._asdict().items() if name != "doubt_turn"}
