"""Values as the templates show them."""

import os
import time
from collections import Counter
from typing import cast
from urllib.parse import urlencode

from flask import g, request

from openmem.scope import CHATS, GLOBAL, is_chat, project_name
from openmem.web.state import desk


def minute(moment: int) -> str:
    return time.strftime("%H:%M", time.localtime(moment))


def count(number: int, noun: str = "memory", plural: str = "memories") -> str:
    return f"{number:,} {noun if number == 1 else plural}"


def origin(source: str) -> str:
    kind, _, detail = source.partition(":")
    said = {"manual": "Added by hand", "agent": "Added by an agent", "extracted": "Extracted"}.get(kind)
    return f"Source: {source}" if not said else f"{said} ({detail})" if detail else said


def projects() -> dict[str, str]:
    """Return each project's key and label. Projects that share a name are told apart by their paths."""
    if "projects" not in g:
        names = {key: _short_name(key) for key in desk.memory._store.projects()}
        uses = Counter(names.values())
        labels = {key: name if uses[name] == 1 else f"{name} ({_from_home(key)})" for key, name in names.items()}
        g.projects = {GLOBAL: GLOBAL} | dict(sorted(labels.items(), key=lambda item: item[1].casefold()))
    return cast(dict[str, str], g.projects)


def label(project: str | None) -> str:
    return projects().get(project or "") or _short_name(project)


def this_page(**changes: object) -> str:
    """Return this page's address below the token, with some of its arguments changed or, by None, dropped."""
    arguments = {name: value for name, value in (request.args.to_dict() | changes).items() if value}
    return f"{request.path}?{urlencode(arguments)}".rstrip("?")


def _short_name(project: str | None) -> str:
    if project and is_chat(project):
        return f"OpenClaw {project.removeprefix(CHATS).lstrip('/') or 'chats'}"
    return project_name(project)


def _from_home(path: str) -> str:
    home = os.path.expanduser("~")
    return f"~{path.removeprefix(home)}" if path.startswith(f"{home}/") else path
