"""The forms that change memories. Every change goes through `OpenMem`."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from openmem.errors import NotFound, OpenMemError
from openmem.memories.validation import printable
from openmem.models import PINNED, Memory
from openmem.web.memories import render_detail
from openmem.web.state import MOST_AT_ONCE, Notice, desk, in_turn
from openmem.web.wording import count

views = Blueprint("changes", __name__)


class Action(NamedTuple):
    done: str
    applies: Callable[[Memory], bool]
    changes: Callable[[], dict[str, Any]]


ACTIONS = {
    "pin": Action("Pinned", lambda memory: memory.importance < PINNED, lambda: {"importance": 1.0}),
    "unpin": Action("Unpinned", lambda memory: memory.importance >= PINNED, lambda: {"importance": 0.5}),
    "revive": Action("Revived", lambda memory: not memory.is_live, lambda: {"revive": True}),
    "move": Action("Moved", lambda memory: True, lambda: {"project": _destination()}),
}


@views.post("/memories/<int:memory_id>")
@in_turn
def edit(memory_id: int) -> ResponseReturnValue:
    try:
        if changes := _edited_fields():
            desk.memory.update(memory_id, **changes)
    except OpenMemError as error:
        return render_detail(memory_id, error), 400
    desk.notices.append(Notice("Saved." if changes else "Nothing was changed."))
    return redirect(url_for("memories.detail", memory_id=memory_id), 303)


@views.post(f"/change/<any({', '.join(ACTIONS)}):name>")
@in_turn
def change(name: str) -> ResponseReturnValue:
    action = ACTIONS[name]
    changes = action.changes()
    with desk.memory._writer.changing():
        chosen = _chosen()
        changed = [desk.memory.update(memory.id, **changes) for memory in chosen if action.applies(memory)]
    others = f" {len(chosen) - len(changed):,} needed no change." if len(changed) < len(chosen) else ""
    desk.notices.append(Notice(f"{action.done} {count(len(changed))}.{others}"))
    return redirect(_way_back(), 303)


@views.post("/delete")
@in_turn
def ask_to_delete() -> str:
    return render_template("delete.html", rows=desk.rows([memory.id for memory in _chosen()]), cancel=_way_back())


@views.post("/delete/confirmed")
@in_turn
def delete() -> ResponseReturnValue:
    forgotten = desk.memory.delete(*(memory.id for memory in _chosen()))
    text = f"Deleted {count(len(forgotten.memories))}."
    desk.notices.append(Notice(text, forgotten.still_in, forgotten.left_in_history))
    came_from_one = request.form.get("back", "").startswith("/memories/")
    return redirect(url_for("memories.listing") if came_from_one else _way_back(), 303)


def _edited_fields() -> dict[str, Any]:
    """Return only what the person changed, so that saving does not undo a change made elsewhere meanwhile."""
    form = request.form
    changes: dict[str, Any] = {
        name: form[name]
        for name in ("content", "category", "importance", "project", "tags")
        if form.get(name) != form.get(f"shown-{name}") and name in form
    }
    if form.get("new-project", "").strip():
        changes["project"] = form["new-project"]
    if "project" in changes and not changes["project"]:
        raise OpenMemError("The project is empty; choose one, or global.")
    if "importance" in changes:
        try:
            changes["importance"] = float(changes["importance"])
        except ValueError:
            raise OpenMemError("The importance is not a number; give one from 0 to 1.") from None
    return changes


def _chosen() -> list[Memory]:
    """Return the memories that the form names. One `ids` field may hold several, between commas."""
    refs = dict.fromkeys(ref for field in request.form.getlist("ids") for ref in field.split(","))
    if not refs or not all(re.fullmatch("[0-9]{1,18}", ref) for ref in refs):
        raise OpenMemError("No memory is selected; tick at least one.")
    if len(refs) > MOST_AT_ONCE:
        raise OpenMemError(f"At most {MOST_AT_ONCE:,} memories can be changed at once; select fewer.")
    ids = list(dict.fromkeys(map(int, refs)))
    memories = desk.overview.load(ids)
    if gone := set(ids) - {memory.id for memory in memories}:
        raise NotFound(f"There is no memory #{min(gone)} any more, so nothing was changed; reload the list.")
    return memories


def _destination() -> str:
    if not (project := request.form.get("project")):
        raise OpenMemError("No project is chosen; pick one beside Move.")
    return project


def _way_back() -> str:
    """Return the page that the form was on. Starting with the token, it cannot lead anywhere else."""
    return f"{request.script_root}/{''.join(printable(request.form.get('back', '')).split()).lstrip('/')}"
