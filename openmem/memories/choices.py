"""When a thing is said again, what the person rejected stays out, and what they placed stays put."""

from openmem.memories.comparing import are_same
from openmem.memories.reconciling import Statement
from openmem.memories.walls import is_extracted, is_within
from openmem.models import Memory
from openmem.scope import Filter, place_of
from openmem.search.finder import Finder
from openmem.storage.store import Store


def rejected_twin(store: Store, statement: Statement) -> Memory | None:
    """Return the rejected memory that a statement repeats. Only the person's own add or request overrules it."""
    new = statement.as_memory()
    for memory in store.memories.rejected() if new.by_agent or is_extracted(new) else []:
        is_asked_for = statement.is_requested and new.said_at > (memory.rejected_at or 0)
        if (is_within(memory, new) or is_within(new, memory)) and not is_asked_for:
            quotes = {item.quote for item in store.memories.evidence(memory.id)}
            if are_same(memory.content, new.content) or statement.evidence.quote in quotes:
                return memory
    return None


def as_placed(finder: Finder, statement: Statement) -> tuple[Statement, Memory | None]:
    """If the person moved these words out of the hearer's sight, return that memory, or else a narrower statement."""
    new, hearer = statement.as_memory(), statement.heard_by
    for memory in finder.matching(new.content, Filter()) if hearer else []:
        if hearer and memory.is_placed and are_same(memory.content, new.content) and not is_within(new, memory):
            if is_extracted(new) and hearer.project in finder.store.memories.said_in(memory.id):
                return statement, memory
            if new.reach == "work":
                place = place_of(hearer.project, "life" if memory.is_life else "project")
                return statement._replace(project=place.project, is_life=place.is_life), None
    return statement, None
