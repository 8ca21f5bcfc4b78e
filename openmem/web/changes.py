"""The forms that add and change memories."""

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from openmem.api import valid_id
from openmem.errors import OpenMemError
from openmem.models import PINNED, Memory
from openmem.scope import GLOBAL
from openmem.web.forms import chosen_memories, place_of, placed, typed_changes
from openmem.web.memories import render_detail
from openmem.web.projects import told_in
from openmem.web.state import Done, Notice, in_turn, site, way_back
from openmem.web.wording import count

UNPINNED = 0.8  # For a memory that was pinned from the start.
NEW_MEMORY = {"content": "", "category": "general", "importance": "0.5", "place": GLOBAL, "expires": "", "tags": ""}
ADDED = {
    "added": "Added.",
    "duplicate": "That was already known.",
    "outdated": "Kept as history, since something said later replaces it.",
}

views = Blueprint("changes", __name__)


class Action(NamedTuple):
    done: str
    obstacle: Callable[[Memory], str | None]  # Why a memory is left as it is.
    changes: Callable[[Memory], dict[str, Any]]


ACTIONS = {
    "pin": Action(
        "Pinned",
        lambda memory: (
            "replaced, so revive first"
            if not memory.is_live
            else "pinned already"
            if memory.importance >= PINNED
            else None
        ),
        lambda memory: {"importance": 1.0},
    ),
    "unpin": Action(
        "Unpinned",
        lambda memory: "not pinned" if memory.importance < PINNED else None,
        lambda memory: {"importance": UNPINNED if memory.unpinned_importance is None else memory.unpinned_importance},
    ),
    "revive": Action(
        "Revived", lambda memory: "live already" if memory.is_live else None, lambda memory: {"revive": True}
    ),
    "move": Action(
        "Moved",
        lambda memory: "there already" if place_of(memory) == request.form.get("place") else None,
        lambda memory: placed(request.form.get("place", "")),
    ),
}


@views.route("/add", methods=["GET", "POST"])
@in_turn
def add() -> Done | ResponseReturnValue:
    form: dict[str, Any] = NEW_MEMORY | request.values.to_dict()
    if request.method != "POST":
        return render_template("add.html", form=form, error=None)
    try:
        outcome = site.memory.add(**typed_changes() | {"content": form["content"]})
    except OpenMemError as error:
        return render_template("add.html", form=form, error=error), 400
    replaced = "".join(f" It replaced #{old.id}." for old in outcome.replaced)
    return Done(Notice(ADDED[outcome.action] + replaced), _page_of(outcome.memory.id))


@views.post("/memories/<int:memory_id>")
@in_turn
def edit(memory_id: int) -> Done | ResponseReturnValue:
    """Save what was typed, whichever of the form's buttons was pressed. `then` is an action and a memory's id."""
    name, _, target = request.form.get("then", "").partition(" ")
    try:
        with site.memory.together():
            notice = Notice("Nothing was changed.")
            if changes := typed_changes():
                is_live = site.memory.update(memory_id, **changes).is_live or (name, target) == (
                    "revive",
                    str(memory_id),
                )
                notice = Notice("Saved." if is_live else "Saved as history. No agent is told it unless you revive it.")
            if name in ACTIONS:
                acted = _act(name, [site.memory.browse.detail(valid_id(target)).memory])
                notice = acted._replace(text=f"{notice.text} {acted.text}") if changes else acted
    except OpenMemError as error:
        return render_detail(memory_id, error), 400
    return Done(notice, _page_of(memory_id))


@views.post(f"/change/<any({', '.join(ACTIONS)}):name>")
@in_turn
def change(name: str) -> Done:
    with site.memory.together():
        notice = _act(name, chosen_memories())
    return Done(notice._replace(used_ticks=True), way_back())


def _act(name: str, memories: list[Memory]) -> Notice:
    action = ACTIONS[name]
    changed = [site.memory.update(one.id, **action.changes(one)) for one in memories if not action.obstacle(one)]
    obstacles = Counter(filter(None, map(action.obstacle, memories)))
    text = f"{action.done} {count(len(changed))}." if changed else "Nothing was changed."
    text += "".join(f" {count(number, 'is', 'are')} {why}." for why, number in obstacles.items())
    return Notice(text, left_out_of=_crowded_project(changed) if name == "pin" else None)


def _crowded_project(pinned: list[Memory]) -> str | None:
    """Return a project whose OPENMEM.md now leaves out a pinned memory. A global pin is tried on the latest project."""
    latest = [project for project in site.memory.browse.sessions_by_project(site.memory.where()) if project][:1]
    projects = dict.fromkeys(
        project for one in pinned for project in ([one.project] if one.project else [GLOBAL, *latest])
    )
    return next((key for key in projects if any(one.importance >= PINNED for one in told_in(key).left_out)), None)


def _page_of(memory_id: int) -> str:
    return url_for("memories.detail", memory_id=memory_id, back=request.values.get("back") or None)
