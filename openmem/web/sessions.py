"""Sessions by project and date, and what was said in one."""

from itertools import groupby

from flask import Blueprint, render_template, request

from openmem.errors import NotFound, OpenMemError
from openmem.scope import GLOBAL, Scope
from openmem.storage.overview import Selection
from openmem.storage.turns import LAST
from openmem.text.lines import day
from openmem.web.state import PAGE_SIZE, asked, desk, in_turn, page_offset

MEMORIES_SHOWN = 10

views = Blueprint("sessions", __name__)


@views.get("/sessions")
@in_turn
def listing() -> tuple[str, int]:
    try:
        where = desk.memory.where(**asked("host", "since", "until"), history=False)
    except OpenMemError as error:
        return render_template("sessions.html", error=error), 400
    counts = desk.overview.sessions_by_project(where)
    total = sum(counts.values())
    if chosen := request.args.get("project"):
        project = None if chosen == GLOBAL else chosen
        where, total = where._replace(scope=Scope((project,), with_global=False)), counts.get(project, 0)
    offset = page_offset(total)
    rows = desk.overview.sessions(where, desk.memory.settings.extract_headless, PAGE_SIZE, offset)
    days = groupby(rows, lambda row: day(at) if (at := row.session.active_at or row.session.started_at) else "No date")
    return render_template("sessions.html", error=None, counts=counts, days=days, total=total, offset=offset), 200


@views.get(f"/sessions/<int(max={LAST}):session_id>")
@in_turn
def detail(session_id: int) -> str:
    if not (session := desk.overview.session(session_id)):
        raise NotFound("There is no such session; choose one under Sessions.")
    turns = desk.memory._store.turns
    first = min(max(request.args.get("from", 0, type=int), 0), LAST)
    page = list(turns.of_session(session.id, first, limit=PAGE_SIZE + 1))
    ids = desk.overview.ids(Selection(session=session.name))
    return render_template(
        "session.html",
        session=session,
        rows=desk.rows(ids[:MEMORIES_SHOWN]),
        total=len(ids),
        turns=page[:PAGE_SIZE],
        earlier=turns.before(session.id, first, PAGE_SIZE)[:1],
        later=page[PAGE_SIZE:],
    )
