"""Builds stretches. Lines are the owner's unless they start with "A: "."""

from datetime import datetime

from openmem.extraction.base import Dialogue
from openmem.extraction.heuristic import Heuristic
from openmem.models import Turn

WEDNESDAY = int(datetime(2026, 3, 11, 12).timestamp())


def stretch(*lines, earlier=()):
    def turns(texts):
        return [Turn("assistant" if t.startswith("A: ") else "owner", t.removeprefix("A: "), WEDNESDAY) for t in texts]

    return Dialogue(turns(lines), turns(earlier))


def drafts(*lines, earlier=()):
    return Heuristic().extract(stretch(*lines, earlier=earlier))


def memories(*lines):
    return [draft.content for draft in drafts(*lines)]


def live(*lines):
    found = drafts(*lines)
    return [draft.content for draft in found if draft.quote not in [other.corrects for other in found]]
