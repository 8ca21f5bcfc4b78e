"""Values as the templates show them."""

import time
from typing import cast
from urllib.parse import urlencode

from flask import g, request

from openmem.scope import CHATS, IMPORTED_CHATS, NO_PROJECT, is_private_agent, project_name
from openmem.web.state import site

SPECIAL_PROJECTS = {CHATS: "OpenClaw chats", IMPORTED_CHATS: "Imported chats", NO_PROJECT: "Outside any project"}


def minute(moment: int) -> str:
    return time.strftime("%H:%M", time.localtime(moment))


def count(number: int, noun: str = "memory", plural: str = "memories") -> str:
    return f"{number:,} {noun if number == 1 else plural}"


def origin(source: str) -> str:
    kind, _, detail = source.partition(":")
    said = {"manual": "Added by hand", "agent": "Added by an agent", "extracted": "Extracted"}.get(kind)
    return f"Source: {source}" if not said else f"{said} ({detail})" if detail else said


def projects() -> dict[str, str]:
    """Return each project's key and label, in the order of the labels."""
    if "projects" not in g:
        labels = {key: _label(key, name) for key, name in site.memory.projects.names().items()}
        g.projects = dict(sorted(labels.items(), key=lambda item: item[1].casefold()))
    return cast(dict[str, str], g.projects)


def label(project: str | None) -> str:
    return projects().get(project or "") or _label(project or "", project_name(project))


def this_page(**changes: object) -> str:
    """Return this page's address below the token, with some of its arguments changed or, by None, dropped."""
    arguments = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{request.path}?{urlencode(arguments)}".rstrip("?")


def _label(key: str, name: str) -> str:
    return f"OpenClaw {key.partition('/')[2]}" if is_private_agent(key) else SPECIAL_PROJECTS.get(key, name)
