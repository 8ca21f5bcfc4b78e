"""What a memory may hold."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from openmem.errors import OpenMemError
from openmem.host_names import HOST_NAMES, IMPORTED_HOSTS
from openmem.models import CATEGORIES, MAX_MEMORY_CHARS, REACHES, Reach
from openmem.scope import SPACE_HOST

MAX_LABEL_CHARS = 200
MAX_TAGS = 50
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def printable(text: str) -> str:
    """Drop what would drive a terminal or cannot be stored."""
    return _UNPRINTABLE.sub("", text)


def valid_fields(**given: Any) -> dict[str, Any]:
    """Check the fields of a memory that someone gave, and leave out those that are None."""
    checks: dict[str, Callable[[Any], object]] = {
        "content": valid_content,
        "category": valid_category,
        "importance": valid_importance,
        "tags": valid_tags,
        "expires_at": valid_expiry,
    }
    return {name: checks[name](value) for name, value in given.items() if value is not None}


def valid_content(text: str) -> str:
    from openmem.text.off_record import without_private

    return _valid_text(without_private(text), "memory", MAX_MEMORY_CHARS)


def valid_label(text: str, what: str) -> str:
    return " ".join(_valid_text(text, what, MAX_LABEL_CHARS).split())


def valid_tags(tags: Iterable[str]) -> tuple[str, ...]:
    names = (name.strip().lstrip("#") for tag in ([tags] if isinstance(tags, str) else tags) for name in tag.split(","))
    unique = tuple(dict.fromkeys(valid_label(name, "tag").lower() for name in names if name))
    if len(unique) > MAX_TAGS:
        raise OpenMemError(f"A memory takes at most {MAX_TAGS} tags; give fewer.")
    return unique


def valid_category(category: str) -> str:
    if category.strip().lower() not in CATEGORIES:
        raise OpenMemError(f"Unknown category {category[:40]!r}; use one of {', '.join(CATEGORIES)}.")
    return category.strip().lower()


def valid_importance(importance: float) -> float:
    if not 0 <= importance <= 1:
        raise OpenMemError(f"Importance {importance} is out of range; give a number from 0 to 1.")
    return float(importance)


def valid_reach(reach: str) -> Reach:
    if found := next((name for name in REACHES if name == reach.strip().lower()), None):
        return found
    raise OpenMemError(f"Unknown reach {reach[:40]!r}; use one of {', '.join(REACHES)}.")


def valid_expiry(when: str) -> int | None:
    from openmem.text.dates import parse_expiry

    return None if when.strip().lower() in ("", "never") else parse_expiry(_checked(when, "expiry", MAX_LABEL_CHARS))


def valid_source(source: str | None, by_agent: bool) -> str:
    """An agent may name a source, but cannot shed the mark that it added the memory."""
    if not source:
        return "agent" if by_agent else "manual"
    source = valid_label(source, "source")
    return f"agent:{source}" if by_agent and source.partition(":")[0] != "agent" else source


def valid_project(project: str) -> str:
    project = _checked(project, "project", 4096)
    return project if project.startswith(("/", "~", ".")) else valid_label(project, "project")


def valid_host(host: str) -> str:
    if host.lower() not in (*HOST_NAMES, *IMPORTED_HOSTS, SPACE_HOST):
        raise OpenMemError(f"Unknown host {host[:40]!r}; use one of {', '.join(HOST_NAMES + IMPORTED_HOSTS)}.")
    return host.lower()


def valid_id(ref: str | int) -> int:
    digits = str(ref).strip().removeprefix("#")
    if not (digits.isascii() and digits.isdecimal() and len(digits) < 19):
        raise OpenMemError(f"{str(ref)[:40]!r} is not a memory's id; give its number, such as 12.")
    return int(digits)


def valid_limit(limit: int) -> int:
    if limit < 1:
        raise OpenMemError(f"The limit {limit} is too small; give 1 or more.")
    return min(limit, 2**31)


def _valid_text(text: str, what: str, limit: int) -> str:
    from openmem.text.redaction import redact

    return redact(_checked(text, what, limit))


def _checked(text: str, what: str, limit: int) -> str:
    if len(text) > limit:
        raise OpenMemError(f"The {what} has {len(text):,} characters and the limit is {limit:,}; shorten or split it.")
    if not (text := printable(text).strip()):
        raise OpenMemError(f"The {what} is empty; give it some text.")
    return text
