"""Forgetting memories, a turn, a session or a project, after showing all that will go."""

from typing import Any

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from openmem.api import valid_id
from openmem.text.losses import summary
from openmem.web.forms import chosen_memories
from openmem.web.state import Done, Notice, in_turn, site, way_back

views = Blueprint("forgetting", __name__)


@views.post("/delete")
@in_turn
def ask_about_ticked() -> ResponseReturnValue:
    """Lead to an address of its own, which Back and Reload can return to."""
    ids = ",".join(str(memory.id) for memory in chosen_memories())
    return redirect(url_for(".ask", ids=ids, back=request.form.get("back"), ticked=1), 303)


@views.get("/delete")
@in_turn
def ask() -> str:
    doomed = site.memory.forget(**_target(), preview=True)
    return render_template("delete.html", doomed=doomed, what=summary(doomed.memories, doomed.turns, doomed.sessions))


@views.post("/delete/confirmed")
@in_turn
def forget() -> Done:
    forgotten = site.memory.forget(**_target())
    site.decisions.clear()  # Undoing one could bring the words back.
    what = summary(forgotten.memories, forgotten.turns, forgotten.sessions)
    notice = Notice(f"Deleted {what}.", "ticked" in request.form, forgotten.still_in, forgotten.left_in_history)
    return Done(notice, way_back())


def _target() -> dict[str, Any]:
    asked = request.values
    if "project" in asked:
        return {"project": asked["project"]}
    if "session" in asked:
        session = site.memory.browse.session(valid_id(asked["session"]))
        return {"sessions": [f"{session.host}:{session.name}"]}
    if "turn" in asked:
        return {"turns": [valid_id(asked["turn"])]}
    return {"memories": [memory.id for memory in chosen_memories()]}
