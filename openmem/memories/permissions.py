"""What an agent may not do to the person's memories. The person confirms by doing it themselves."""

from typing import Any

from openmem.errors import OpenMemError
from openmem.models import PINNED, Memory
from openmem.scope import Agent, Place

MOST_FOR_AN_AGENT = 0.8


def may_touch(agent: Agent, memory: Memory) -> bool:
    return _protection(agent, memory) is None


def check_may_touch(agent: Agent, memory: Memory, verb: str) -> None:
    if cause := _protection(agent, memory):
        raise _refusal(cause, verb, memory)


def check_may_change(agent: Agent, memory: Memory, changes: dict[str, Any]) -> None:
    if changes.get("importance", 0) >= PINNED:
        raise _refusal(f"An importance from {PINNED} pins a memory", "update", memory)
    now = Place(memory.project, memory.is_life)
    then = Place(changes.get("project", now.project), changes.get("is_life", now.is_life))
    if then != now and (memory.is_placed or memory.reach != "work" or then != agent.place):
        raise _refusal(f"That would give #{memory.id} to other agents than now", "update", memory)


def _protection(agent: Agent, memory: Memory) -> str | None:
    if memory.importance >= PINNED:
        return f"#{memory.id} is pinned"
    if memory.is_hand_written:
        return f"The user wrote or edited #{memory.id}"
    if memory.reach == "project" and memory.project != agent.place.project:
        return f"#{memory.id} belongs to another project"
    return None


def _refusal(cause: str, verb: str, memory: Memory) -> OpenMemError:
    return OpenMemError(
        f"{cause}, so only the user may do this. Ask them to run `openmem {verb} {memory.id}` or to use `openmem ui`."
    )
