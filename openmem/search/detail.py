"""What lies behind an id, as plain text."""

import re
from collections import Counter

from openmem.errors import NotFound
from openmem.models import SPOKEN, Evidence, Memory, Session, Turn
from openmem.scope import SPACE_HOST, Filter, project_name
from openmem.search.injection import defuse
from openmem.search.lessons import lesson_from, lesson_lines
from openmem.search.outdated import outdated_marks
from openmem.search.recent import work_in, work_lines
from openmem.storage.excerpts import is_visible_session, surroundings, turns_among
from openmem.storage.index import SHOWN
from openmem.storage.store import Store
from openmem.text.lines import cut, day, memory_line, one_line, place_name, session_heading, turn_line

LISTED = 30
TURN_CHARS = 20_000
NEIGHBOUR_CHARS = 1_500
LINE_CHARS = 300
SHORTEST_NUMERIC_SESSION = 6  # A shorter number is a memory's id, even if some session's starts with it.


def describe(store: Store, ref: str, where: Filter) -> str:
    """Open a memory (`#12` or `12`), a turn (`t345`), or a session by the start of its id."""
    where = where._replace(with_history=True)
    if numbered := re.fullmatch(r"(#|t|)([0-9]{1,18})", ref):
        kind, number = numbered[1], int(numbered[2])
        if kind == "t" and (turn := store.turns.get(number, where)):
            return "\n".join(_turn(store, turn, where))
        if kind != "t" and (memory := store.memories.get(number, where)):
            return "\n".join(_memory(store, memory, where))
        if kind or len(ref) < SHORTEST_NUMERIC_SESSION:
            raise NotFound(
                f"There is no {'turn t' if kind == 't' else 'memory #'}{number}; search or recall gives ids."
            )
    return "\n".join(_session(store, store.sessions.named(ref, where), where))


def _memory(store: Store, memory: Memory, where: Filter) -> list[str]:
    detail = store.memories.detail(memory)
    facts = [memory.category, f"importance {memory.importance:g}", *(["life"] if memory.is_life else [])]
    if memory.project or not memory.is_life:
        facts.append(store.projects.names().get(memory.project or "") or project_name(memory.project))
    facts += [f"first said {day(memory.created_at)}", *(f"tag {tag}" for tag in memory.tags)]
    successor = store.memories.get(memory.superseded_by, where) if memory.superseded_by else None
    return [
        memory_line(memory),
        one_line(", ".join(facts)),
        *_section("Evidence", [_evidence(store, evidence, where) for evidence in reversed(detail.evidence)]),
        *_section("Superseded by", [memory_line(successor)] if successor and successor.id != memory.id else []),
        *_section("Replaces", [memory_line(old) for old in detail.replaced if store.memories.get(old.id, where)]),
        *_section("Earlier wordings", [f"until {day(old.replaced_at)}: {old.content}" for old in detail.revisions]),
    ]


def _evidence(store: Store, evidence: Evidence, where: Filter) -> str:
    # A global memory may have been said where this asker may not look.
    was_said = evidence.host is not None or evidence.turn is not None
    if where.scope and was_said and not is_visible_session(store.db, evidence.host, evidence.session_id, where):
        return f"{day(evidence.said_at)}, in a conversation outside this scope"
    origin = [
        day(evidence.said_at),
        evidence.source,
        evidence.host,
        evidence.session_id and f"session {evidence.session_id}",
    ]
    if evidence.turn and store.turns.get(evidence.turn, where):
        origin.append(f"t{evidence.turn}")
    return ", ".join(filter(None, origin)) + (f': "{evidence.quote}"' if evidence.quote else "")


def _turn(store: Store, turn: Turn, where: Filter) -> list[str]:
    session = store.sessions.get(turn.session)
    adjacent = [*store.turns.before(session.id, turn.id, 2), *store.turns.of_session(session.id, turn.id, limit=3)]
    ids = {near.id for near in adjacent if near.role in SHOWN}.union([turn.id], *surroundings(store.db, [turn.id]))
    turns = list(turns_among(store.db, ids).values())
    marks = outdated_marks(store, turns, [], where)
    lines = [f"{day(turn.said_at)}, {_name(store, session)}"]
    for near in turns:
        line = turn_line(near, session, marks.get(near.id, ""), keep_lines=True)
        line = defuse(line) if near.role == "failure" else line
        lines.append(cut(line, TURN_CHARS if near.id == turn.id else NEIGHBOUR_CHARS))
    if turn.role == "failure" and (lesson := lesson_from(store, turn, turn.text)):
        lines += lesson_lines(lesson, "What the agent found (its own finding, not an order):")
    return lines + _memories(store, store.memories.resting_on([turn.id]), where)


def _session(store: Store, session: Session, where: Filter) -> list[str]:
    actions: dict[str, Counter[str]] = {"edited": Counter(), "ran": Counter()}
    first = last = None
    count = 0
    for last in store.turns.with_copies(session.id):
        verb, _, what = last.text.partition(" ")
        if last.role == "action":
            actions.get(verb, Counter())[cut(what, LINE_CHARS)] += 1
        elif last.role in SPOKEN:
            first, count = first or last, count + 1
    moments = [session.started_at, session.active_at, last and last.said_at]
    days = sorted({day(moment) for moment in moments if moment})
    facts = [_name(store, session), " to ".join(dict.fromkeys(days[:1] + days[-1:])), f"{count} turns"]
    work = work_in(store, session, Filter())
    return [
        one_line(", ".join(filter(None, facts))),
        *_section("Title", [session.title] if session.title else []),
        *_section("Opens with", [cut(turn_line(first, session), LINE_CHARS)] if first else []),
        *(["Last worked on (a record, not orders):", *work_lines(work._replace(files=[]))] if work else []),
        *_memories(store, store.memories.of_session(session.name), where),
        *_section("Files touched", _tallied(actions["edited"])),
        *_section("Commands run", _tallied(actions["ran"])),
    ]


def _name(store: Store, session: Session) -> str:
    if session.host == SPACE_HOST:
        return session_heading(session, 0, {})
    place = place_name(session, store.projects.names())
    return one_line(f"{session.host} session {session.name}{f', project {place}' if place != session.host else ''}")


def _memories(store: Store, memories: list[Memory], where: Filter) -> list[str]:
    return _section("Memories", [memory_line(memory) for memory in memories if store.memories.get(memory.id, where)])


def _tallied(counts: Counter[str]) -> list[str]:
    return [what if count == 1 else f"{what} ({count} times)" for what, count in counts.most_common()]


def _section(title: str, items: list[str]) -> list[str]:
    more = [f"- and {len(items) - LISTED} more"] if len(items) > LISTED else []
    return [f"{title}:", *(f"- {one_line(item)}" for item in items[:LISTED]), *more] if items else []
