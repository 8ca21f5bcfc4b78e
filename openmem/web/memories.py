"""The list of memories, and one memory beside its source and history."""

from typing import Any

from flask import Blueprint, render_template, request

from openmem.errors import OpenMemError
from openmem.scope import Filter
from openmem.web.forms import form_of
from openmem.web.state import MOST_AT_ONCE, PAGE_SIZE, asked, in_turn, page_offset, site

KINDS = {
    "live": "Live",
    "pinned": "Pinned",
    "suggestion": "Suggestions",
    "agent": "Added by an agent",
    "work": "Reach: work",
    "life": "Reach: life",
    "expiring": "With an expiry",
    "space": "From a space",
    "faded": "Faded",
    "replaced": "Replaced",
    "rejected": "Rejected",
    "all": "Live and replaced",
}
ORDERS = {"recent": "Newest", "importance": "Most important", "access": "Most used"}
CHANGES = {"added": "first said", "retired": "replaced or retired"}
QUOTES_SHOWN = 20

views = Blueprint("memories", __name__)


@views.get("/")
@in_turn
def listing() -> tuple[str, int]:
    choices = {"kinds": KINDS, "orders": ORDERS, "changes": CHANGES}
    try:
        where = site.memory.where(**asked("project", "category", "tag", "host", "since", "until"), history=True)
        narrowing = {"kind": _choice("show", KINDS) or "live", "change": _choice("change", CHANGES)}
        numbers = {name: _number(name) for name in asked("session", "day")}
        found = _find(where, _choice("order", ORDERS), narrowing | numbers)
    except OpenMemError as error:
        return render_template("memories.html", **choices, error=error), 400
    return render_template("memories.html", **choices, **found, numbers=numbers, error=None), 200


@views.get("/memories/<int:memory_id>")
@in_turn
def detail(memory_id: int) -> str:
    return render_detail(memory_id)


def render_detail(memory_id: int, error: OpenMemError | None = None) -> str:
    browse = site.memory.browse
    detail = browse.detail(memory_id)
    memory = detail.memory
    return render_template(
        "memory.html",
        **detail._asdict(),
        successors=browse.memories([memory.superseded_by] if memory.superseded_by not in (None, memory.id) else []),
        quotes=[browse.quote(item) for item in detail.evidence[::-1][:QUOTES_SHOWN]],
        form=form_of(memory),
        error=error,
    )


def _choice(name: str, options: dict[str, str]) -> str | None:
    if (chosen := request.args.get(name)) and chosen not in options:
        raise OpenMemError(f"Unknown {name} {chosen[:40]!r}; use one of {', '.join(options)}.")
    return chosen or None


def _number(name: str) -> int:
    if not 0 <= (number := request.args.get(name, -1, type=int)) < 10**9:
        raise OpenMemError(f"There is no such {name}; follow a link from Activity or Sessions.")
    return number


def _find(where: Filter, order: str | None, narrowing: dict[str, Any]) -> dict[str, Any]:
    """Return the total, the page's offset and rows, and `every` id if one change may cover them."""
    browse = site.memory.browse
    if query := asked("q").get("q"):
        ids = browse.search(query, where, order, **narrowing)
    elif (total := browse.count(where, **narrowing)) <= MOST_AT_ONCE:
        ids = browse.ids(where, order or "recent", **narrowing)
    else:
        offset = page_offset(total)
        rows = browse.rows(browse.ids(where, order or "recent", PAGE_SIZE, offset, **narrowing))
        return {"total": total, "offset": offset, "rows": rows, "every": []}
    offset = page_offset(len(ids))
    rows = browse.rows(ids[offset : offset + PAGE_SIZE])
    return {"total": len(ids), "offset": offset, "rows": rows, "every": ids if len(ids) <= MOST_AT_ONCE else []}
