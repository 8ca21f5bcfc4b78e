"""What one memory may do to another, given who is told each and who wrote it."""

from math import inf
from typing import Literal

from openmem.inference.judge import DOUBTFUL, SURE
from openmem.memories.announcing import announces_change
from openmem.memories.permissions import may_touch
from openmem.memories.succession import without_past
from openmem.models import PINNED, Memory
from openmem.scope import Agent, is_private_agent

EXTRACTED = "extracted:"
JUDGED = f"{EXTRACTED}judge"  # The source of a change that only the judge noticed.
HIGHEST_UNPINNED = 0.89
FAINT = 0.15  # A suggestion of less importance is probably nothing: it changes no memory.
# How sure the judge must be, besides SURE. An order for one task often sounds like a change, and is far commoner.
ANNOUNCED = 0.8  # For words in a conversation that say that something has changed.
CERTAIN = 0.98  # For those that are only worth keeping, and for a suggestion or an agent against a surer memory.
BEYOND_DOUBT = 0.995  # For any other words in a conversation.
OUTRIGHT = inf  # In place of a probability, when someone named the memory that is replaced.

Effect = Literal["replaces", "doubts"] | None


def is_extracted(memory: Memory) -> bool:
    return memory.source.startswith(EXTRACTED)


def is_within(inner: Memory, outer: Memory) -> bool:
    """Whether everyone who is told `inner` is told `outer` too."""
    if (inner.project, inner.is_life) == (outer.project, outer.is_life):
        return True
    if outer.is_life:
        return inner.is_life and inner.project is None
    return outer.project is None and not is_private_agent(inner.project)


def are_apart(first: Memory, second: Memory) -> bool:
    """Whether they are about different packages of a monorepo."""
    return None not in (first.folder, second.folder) and first.folder != second.folder


def is_guarded(memory: Memory, later: Memory, agent: Agent | None) -> bool:
    """Whether `later` is an agent's add, and `memory` one that only the person may change."""
    return later.by_agent and not may_touch(agent or Agent(later.project), memory)


def effect_on(
    earlier: Memory, later: Memory, outdated: float, agent: Agent | None = None, is_lasting: bool = False
) -> Effect:
    """Return what `later` does to `earlier`, which it outdates with this probability.

    `agent` heard or added it. `is_lasting` says that words which only the judge found are worth keeping by themselves.
    """
    if outdated < DOUBTFUL or earlier.space or are_apart(earlier, later):
        return None
    least = _least_for(earlier, later, is_lasting or not (later.is_suggestion or later.source == JUDGED))
    # A suggestion is not worth a doubt. Words that the judge found take the importance of what they change.
    is_faint = later.importance < FAINT and later.source != JUDGED
    if is_extracted(later) and (is_faint or (earlier.is_suggestion and outdated < least)):
        return None
    if not is_within(earlier, later):  # An exception for some agents retires no rule of the others.
        return "doubts" if outdated == OUTRIGHT and later.by_agent else None
    needs_person = (
        is_guarded(earlier, later, agent)
        or (is_extracted(later) and earlier.importance >= PINNED)
        or (outdated != OUTRIGHT and earlier.project == later.project and earlier.folder != later.folder)
    )
    return "doubts" if needs_person or outdated < least else "replaces"


def _least_for(earlier: Memory, later: Memory, is_lasting: bool) -> float:
    """Return how sure the judge must be that `later` outdates `earlier`."""
    is_weaker = (later.is_suggestion and not earlier.is_suggestion) or (later.by_agent and not earlier.by_agent)
    if is_extracted(later) and not announces_change(without_past(later.content)):
        # People give few orders that go against their private life.
        return CERTAIN if earlier.is_life or (is_lasting and not earlier.is_suggestion) else BEYOND_DOUBT
    if is_weaker:
        return CERTAIN
    # One taste is easily taken for another.
    return ANNOUNCED if is_extracted(later) and not (earlier.is_suggestion or earlier.is_life) else SURE
