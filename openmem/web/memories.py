"""The list of memories, and one memory beside its source and history. Looking is not counted as use."""

import re
from typing import NamedTuple

from flask import Blueprint, render_template, request

from openmem.errors import NotFound, OpenMemError
from openmem.memories.validation import printable
from openmem.models import Evidence, Memory, Turn
from openmem.scope import GLOBAL, Filter
from openmem.search.query import all_terms, every
from openmem.storage.overview import Change, Selection
from openmem.web.state import MOST_AT_ONCE, PAGE_SIZE, asked, desk, in_turn, page_offset

KINDS = {
    "live": "Live",
    "pinned": "Pinned",
    "agent": "Added by an agent",
    "space": "From a space",
    "faded": "Faded",
    "replaced": "Replaced",
    "all": "Live and replaced",
}
ORDERS = {"recent": "Newest", "importance": "Most important", "access": "Most used"}
BEST_MATCHES = 50
QUOTES_SHOWN = 20
AROUND_QUOTE = 240  # Characters of the turn, on each side.

views = Blueprint("memories", __name__)


class Transcript(NamedTuple):
    evidence: Evidence
    turn: Turn | None
    before: str = ""
    after: str = ""


@views.get("/")
@in_turn
def listing() -> tuple[str, int]:
    try:
        selection = _selection()
        total, offset, ids, all_ids = _find(selection, asked("q").get("q"), _choice("order", ORDERS))
    except OpenMemError as error:
        return render_template("memories.html", kinds=KINDS, orders=ORDERS, error=error), 400
    found = {"rows": desk.rows(ids), "total": total, "offset": offset, "every": all_ids, "selection": selection}
    return render_template("memories.html", kinds=KINDS, orders=ORDERS, error=None, **found), 200


@views.get("/memories/<int:memory_id>")
@in_turn
def detail(memory_id: int) -> str:
    return render_detail(memory_id)


def render_detail(memory_id: int, error: OpenMemError | None = None) -> str:
    """After an `error`, the form holds what was typed."""
    memories = desk.memory._store.memories
    if not (memory := memories.get(memory_id)):
        raise NotFound(f"There is no memory #{memory_id}; it may have been deleted.")
    detail = memories.detail(memory)
    fields = _fields(memory)
    return render_template(
        "memory.html",
        **detail._asdict(),
        successor=memories.get(memory.superseded_by) if memory.superseded_by not in (None, memory.id) else None,
        sources=[_source(item) for item in detail.evidence[::-1][:QUOTES_SHOWN]],
        form=fields | {f"shown-{name}": value for name, value in fields.items()} | request.form.to_dict(),
        fields=list(fields),
        error=error,
    )


def _selection() -> Selection:
    where = desk.memory.where(**asked("project", "category", "tag", "host", "since", "until"), history=True)
    change = None
    if run := request.args.get("run"):
        if not (parts := re.fullmatch(r"(added|replaced)-([0-9]{1,11})-([0-9]{1,11})", run)):
            raise OpenMemError("That is no run; choose one under Activity.")
        change = Change("added" if parts[1] == "added" else "replaced", int(parts[2]), int(parts[3]))
    return Selection(where, _choice("show", KINDS), asked("session").get("session"), change)


def _choice(name: str, options: dict[str, str]) -> str:
    chosen = request.args.get(name) or next(iter(options))
    if chosen not in options:
        raise OpenMemError(f"Unknown {name} {chosen[:40]!r}; use one of {', '.join(options)}.")
    return chosen


def _find(selection: Selection, query: str | None, order: str) -> tuple[int, int, list[int], list[int]]:
    """Return the total, the page's offset and ids, and all the ids if one change may cover them."""
    overview = desk.overview
    if query:
        ids = _search(printable(query), selection, order)
        total = len(ids)
    elif (total := overview.count(selection)) <= MOST_AT_ONCE:
        ids = overview.ids(selection, order)
    else:
        offset = page_offset(total)
        return total, offset, overview.ids(selection, order, PAGE_SIZE, offset), []
    offset = page_offset(total)
    return total, offset, ids[offset : offset + PAGE_SIZE], ids if total <= MOST_AT_ONCE else []


def _search(query: str, selection: Selection, order: str) -> list[int]:
    """Return the best matches, then every other memory that has all of the words."""
    finder = desk.memory._finder
    where = selection.where._replace(with_history=selection.kind in ("replaced", "all"))
    best = [memory.id for memory in finder.search(query, where, BEST_MATCHES)]
    holders = finder.index.holding(every(terms)) if (terms := all_terms(query)) else []
    ranked = list(dict.fromkeys(best + holders))
    ordered = desk.overview.ids(selection._replace(among=ranked), order)
    return ordered if request.args.get("order") else list(filter(set(ordered).__contains__, ranked))


def _fields(memory: Memory) -> dict[str, str]:
    return {
        "content": memory.content,
        "category": memory.category,
        "importance": f"{memory.importance:g}",
        "project": memory.project or GLOBAL,
        "tags": ", ".join(memory.tags),
    }


def _source(evidence: Evidence) -> Transcript:
    turn = desk.memory._store.turns.get(evidence.turn, Filter()) if evidence.turn else None
    if not turn or not evidence.quote or evidence.quote not in turn.text:
        return Transcript(evidence, turn)
    before, _, after = turn.text.partition(evidence.quote)
    return Transcript(
        evidence,
        turn,
        before if len(before) <= AROUND_QUOTE else f"…{before[-AROUND_QUOTE:]}",
        after if len(after) <= AROUND_QUOTE else f"{after[:AROUND_QUOTE]}…",
    )
