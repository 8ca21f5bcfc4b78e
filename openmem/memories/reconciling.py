"""How a new statement stands to the memories near it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from openmem.memories.verdict.judge import judge
from openmem.models import Evidence, Memory, Verdict
from openmem.scope import Agent, Filter, Scope, is_chat
from openmem.search.finder import Finder

Referee = Callable[[str, str], Verdict | None]


class Statement(NamedTuple):
    content: str
    category: str
    importance: float
    project: str | None
    evidence: Evidence
    tags: tuple[str, ...] = ()
    is_placed: bool = False  # Someone chose its project, so a global duplicate does not stand in for it.
    is_life: bool = False
    folder: str | None = None
    expires_at: int | None = None
    heard_by: Agent | None = None  # The agent that was told it, or that adds it. None when the person adds it.


class Standing(NamedTuple):
    repeats: Memory | None = None
    replaces: tuple[Memory, ...] = ()
    replaced_by: Memory | None = None


def are_same(first: str, second: str) -> bool:
    """Whether the second text says what the first does, and no more."""
    return judge(first, second) == "duplicate"


def reconcile(finder: Finder, statement: Statement, referee: Referee | None = None) -> Standing:
    """Compare by when things were said, so that the order of reading does not matter."""
    repeats, replaces, replaced_by = None, [], None
    for memory, verdict in _verdicts(finder, statement, referee, with_history=False):
        if verdict == "duplicate":
            repeats = repeats or memory
        elif memory.project != statement.project:
            continue
        elif memory.said_at <= statement.evidence.said_at:
            replaces.append(memory)
        else:
            replaced_by = replaced_by or memory
    if repeats:
        # Saying a thing again does not undo someone's decision to keep its neighbour.
        return Standing(repeats, tuple(memory for memory in replaces if not memory.edited_at))
    if replaced_by:
        history = _verdicts(finder, statement, None, with_history=True)
        repeats = next((memory for memory, verdict in history if verdict == "duplicate"), None)
    return Standing(repeats, tuple(replaces), replaced_by)


def _verdicts(
    finder: Finder, statement: Statement, referee: Referee | None, with_history: bool
) -> Iterator[tuple[Memory, Verdict]]:
    stands_alone = statement.project and (statement.is_placed or is_chat(statement.project))
    scope = Scope(tuple(filter(None, [statement.project])), with_global=not stands_alone, with_life=statement.is_life)
    new = statement.content
    for memory, similarity in finder.neighbours(new, Filter(scope, with_history=with_history)):
        if memory.space:
            continue
        is_later = memory.said_at <= statement.evidence.said_at
        pair = (memory.content, new) if is_later else (new, memory.content)
        verdict = judge(*pair, similarity, may_ask=referee is not None) or (referee(*pair) if referee else None)
        # The stored wording is the one kept, so it has to say all that the new one does.
        if verdict == "duplicate" and not is_later and judge(memory.content, new, similarity) != "duplicate":
            continue
        if verdict in ("duplicate", "supersedes"):
            yield memory, verdict
