"""The memories that an agent may be given without asking for them."""

import time

from openmem.models import NEVER_INJECTED, PINNED, Memory
from openmem.scope import NO_PROJECT, Filter
from openmem.storage.filters import Clause, memory_clause
from openmem.storage.memories import ORDERS, Memories
from openmem.text.lines import FINDING


def injectable_clause(where: Filter) -> Clause:
    condition, values = memory_clause(where._replace(trusted_only=True, with_history=False))
    # The plus keeps SQLite on the index that gives the order.
    worth = "NOT m.faded AND +m.importance > ? AND (m.expires_at IS NULL OR m.expires_at > ?)"
    # An agent's finding is offered only where it bears on a prompt, unless the person has pinned it.
    worth += f" AND (m.source != '{FINDING}' OR +m.importance >= {PINNED})"
    return f"{condition} AND {worth}", [*values, NEVER_INJECTED, int(time.time())]


def injectable(memories: Memories, where: Filter, order: str, limit: int, is_own: bool) -> list[Memory]:
    """Return the first of the scope's own projects' memories, or of all the others that it covers."""
    condition, values = injectable_clause(where)
    scope = where.scope
    own = [project or NO_PROJECT for project in scope.projects] if scope else []
    among = f"({', '.join('?' * len(own))})"
    if is_own:
        part = f"m.project IN {among}"
    elif scope and not (scope.with_life or scope.with_all_code):
        part, own = "m.project IS NULL", []
    else:
        part = f"coalesce(m.project, '') NOT IN {among}"
    return list(memories.select(f"{part} AND {condition} ORDER BY {ORDERS[order]} LIMIT ?", [*own, *values, limit]))


def count_pinned(memories: Memories, where: Filter) -> int:
    condition, values = injectable_clause(where)
    query = f"SELECT count(*) FROM memories AS m WHERE m.importance >= ? AND {condition}"
    return int(memories.db.execute(query, [PINNED, *values]).fetchone()[0])
