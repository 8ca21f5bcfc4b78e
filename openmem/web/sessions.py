"""Sessions by project and date, a search of what was said in them, and one session's conversation."""

from itertools import groupby

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from openmem.errors import OpenMemError
from openmem.scope import GLOBAL, Filter, Scope
from openmem.text.lines import day
from openmem.web.state import PAGE_SIZE, asked, in_turn, page_offset, site

MEMORIES_SHOWN = 10
LARGEST_ID = 2**63 - 1

views = Blueprint("sessions", __name__)


@views.get("/sessions")
@in_turn
def listing() -> tuple[str, int]:
    browse = site.memory.browse
    try:
        where = site.memory.where(**asked("host", "since", "until"), history=False)
        counts = browse.sessions_by_project(where)
        total = sum(counts.values())
        if chosen := asked("project").get("project"):
            project = None if chosen == GLOBAL else chosen
            where, total = where._replace(scope=Scope((project,), with_global=False)), counts.get(project, 0)
        if query := asked("q").get("q"):
            return render_template(
                "sessions.html", counts=counts, excerpts=browse.excerpts(query, where, PAGE_SIZE)
            ), 200
    except OpenMemError as error:
        return render_template("sessions.html", error=error), 400
    offset = page_offset(total)
    rows = browse.sessions(where, PAGE_SIZE, offset)
    days = groupby(rows, lambda row: day(at) if (at := row.session.active_at or row.session.started_at) else "No date")
    return render_template("sessions.html", counts=counts, days=days, total=total, offset=offset), 200


@views.get(f"/sessions/<int(max={LARGEST_ID}):session_id>")
@in_turn
def detail(session_id: int) -> str:
    browse = site.memory.browse
    session = browse.session(session_id)
    turns = browse.turns(session)
    places = {turn.id: place for place, turn in enumerate(turns)}
    place = places.get(request.args.get("turn", 0, type=int))
    offset = page_offset(len(turns)) if place is None else place - place % PAGE_SIZE
    ids = browse.ids(Filter(), "recent", session=session.id)
    rows = [
        row._replace(evidence=[item for item in row.evidence if item.session_id == session.name or item.turn in places])
        for row in browse.rows(ids[:MEMORIES_SHOWN])
    ]
    return render_template(
        "session.html",
        session=session,
        first_line=turns[0].text if turns else "",
        rows=rows,
        memory_count=len(ids),
        turns=turns[offset : offset + PAGE_SIZE],
        total=len(turns),
        offset=offset,
    )


@views.get(f"/turns/<int(max={LARGEST_ID}):turn_id>")
@in_turn
def turn(turn_id: int) -> ResponseReturnValue:
    """Open the session that a turn was said in, at that turn."""
    session = site.memory.browse.turn(turn_id).session
    return redirect(url_for(".detail", session_id=session, turn=turn_id, _anchor=f"t{turn_id}"))
