"""The forms that add and change memories."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from openmem.api import valid_id
from openmem.errors import OpenMemError
from openmem.models import PINNED, Memory
from openmem.scope import CHATS, GLOBAL
from openmem.web.forms import chosen_memories, fields_of, place_of, placed, typed_changes
from openmem.web.memories import render_detail
from openmem.web.projects import told_in
from openmem.web.state import Done, Notice, in_turn, site, way_back
from openmem.web.wording import count

UNPINNED = 0.8  # For a memory that was pinned from the start.
NO_CHANGE = "Nothing was changed."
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


def _why_not_pin(memory: Memory) -> str | None:
    if not memory.is_live:
        return "replaced, so revive first"
    if memory.expires_at and memory.expires_at <= time.time():
        return "expired, so change the date first"
    return "pinned already" if memory.importance >= PINNED else None


ACTIONS = {
    "pin": Action("Pinned", _why_not_pin, lambda memory: {"importance": 1.0}),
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
    effects = [f"It replaced #{old.id}." for old in outcome.replaced]
    effects += [f"It may outdate #{old.id}; settle that under Review." for old in outcome.doubted]
    return Done(Notice(" ".join([ADDED[outcome.action], *effects])), _page_of(outcome.memory.id))


@views.post("/memories/<int:memory_id>")
@in_turn
def edit(memory_id: int) -> Done | ResponseReturnValue:
    """Save what was typed, whichever of the form's buttons was pressed. `then` is an action and a memory's id."""
    name, _, target = request.form.get("then", "").partition(" ")
    try:
        with site.memory.together():
            before = site.memory.browse.detail(memory_id).memory
            after = site.memory.update(memory_id, **changes) if (changes := typed_changes()) else before
            saved = "Saved. " * (fields_of(after) != fields_of(before))
            if name in ACTIONS:
                notice = _act(name, [site.memory.browse.detail(valid_id(target)).memory], saved)
            elif saved and not after.is_live:
                notice = Notice("Saved as history. No agent is told it unless you revive it.")
            else:
                notice = Notice(saved.strip() or NO_CHANGE)
    except OpenMemError as error:
        return render_detail(memory_id, error), 400
    return Done(notice, _page_of(memory_id))


@views.post(f"/change/<any({', '.join(ACTIONS)}):name>")
@in_turn
def change(name: str) -> Done:
    with site.memory.together():
        notice = _act(name, chosen_memories())
    return Done(notice._replace(used_ticks=True), way_back())


def _act(name: str, memories: list[Memory], saved: str = "") -> Notice:
    action = ACTIONS[name]
    changed = [site.memory.update(one.id, **action.changes(one)) for one in memories if not action.obstacle(one)]
    obstacles = Counter(filter(None, map(action.obstacle, memories)))
    text = f"{saved}{action.done} {count(len(changed))}." if changed else saved.strip() or NO_CHANGE
    text += "".join(f" {count(number, 'is', 'are')} {why}." for why, number in obstacles.items())
    return Notice(text, left_out_of=_crowded_project(changed) if name == "pin" else None)


def _crowded_project(pinned: list[Memory]) -> str | None:
    """Return a project whose OPENMEM.md now leaves out a pinned memory. One for work is tried on the latest project."""
    latest = next(filter(None, site.memory.browse.sessions_by_project(site.memory.where())), GLOBAL)
    projects = dict.fromkeys(one.project or (CHATS if one.is_life else latest) for one in pinned)
    return next((key for key in projects if any(one.importance >= PINNED for one in told_in(key).left_out)), None)


def _page_of(memory_id: int) -> str:
    return url_for("memories.detail", memory_id=memory_id, back=request.values.get("back") or None)
