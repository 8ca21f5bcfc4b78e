"""Between a memory and the fields of a form."""

from typing import Any

from flask import request

from openmem.api import valid_id
from openmem.errors import NotFound, OpenMemError
from openmem.models import Memory
from openmem.scope import GLOBAL
from openmem.text.lines import day
from openmem.web.state import MOST_AT_ONCE, site

LIFE = "@life"  # One list offers every reach: GLOBAL for work, this, and each project.
FIELDS = ("content", "category", "importance", "place", "expires", "tags")


def place_of(memory: Memory) -> str:
    return LIFE if memory.is_life else memory.project or GLOBAL


def placed(place: str) -> dict[str, str]:
    """Return the arguments that give a memory this place."""
    if not place.strip():
        raise OpenMemError("No reach is chosen; pick a project, every agent or your assistants.")
    return {GLOBAL: {"reach": "work"}, LIFE: {"reach": "life"}}.get(place, {"reach": "project", "project": place})


def fields_of(memory: Memory) -> dict[str, str]:
    return {
        "content": memory.content,
        "category": memory.category,
        "importance": f"{memory.importance:g}",
        "place": place_of(memory),
        "expires": day(memory.expires_at - 1) if memory.expires_at else "",
        "tags": ", ".join(memory.tags),
    }


def form_of(memory: Memory) -> dict[str, str]:
    """Return a memory's fields, each also as `shown-NAME`. After an error, they hold what was typed."""
    fields = fields_of(memory)
    return fields | {f"shown-{name}": value for name, value in fields.items()} | request.form.to_dict()


def typed_changes() -> dict[str, Any]:
    """Return only what the person changed, so that saving does not undo a change made elsewhere meanwhile."""
    form = request.form
    changes: dict[str, Any] = {
        name: form[name] for name in FIELDS if name in form and form[name] != form.get(f"shown-{name}")
    }
    if form.get("new-project", "").strip():
        changes["place"] = form["new-project"]
    if "place" in changes:
        changes |= placed(changes.pop("place"))
    if "importance" in changes:
        try:
            changes["importance"] = float(changes["importance"].replace(",", "."))
        except ValueError:
            raise OpenMemError("The importance is not a number; give one from 0 to 1.") from None
    return changes


def chosen_memories() -> list[Memory]:
    """Return those that the request names and that are still there. An `ids` field may hold several."""
    ids = list(dict.fromkeys(valid_id(ref) for field in request.values.getlist("ids") for ref in field.split(",")))
    if not ids:
        raise OpenMemError("No memory is selected; tick at least one.")
    if len(ids) > MOST_AT_ONCE:
        raise OpenMemError(f"At most {MOST_AT_ONCE:,} memories can be changed at once; select fewer.")
    if not (memories := site.memory.browse.memories(ids)):
        raise NotFound(f"There is no memory #{ids[0]} any more; it has been deleted.")
    return memories
