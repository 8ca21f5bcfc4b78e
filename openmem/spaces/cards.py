"""A memory as a file in a space. What is not on the card never travels."""

import json
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any, NamedTuple

from openmem.errors import OpenMemError
from openmem.memories import validation
from openmem.models import CATEGORIES, MAX_MEMORY_CHARS, Memory
from openmem.scope import GLOBAL, is_chat
from openmem.transfer.fields import UID, hashed, moment
from openmem.transfer.markdown import split_front_matter

MEMORIES, TOMBSTONES, PAGES = "memories/", "deleted/", "pages/"
RETIRED = "nothing"  # In `replaced_by`, when the successor is not in the space.


class Card(NamedTuple):
    content: str
    category: str = "general"
    importance: float = 0.5
    project: str | None = None
    tags: tuple[str, ...] = ()
    source: str = "manual"
    created_at: int = 0  # Both dates are 0 in a file that gives none.
    said_at: int = 0
    replaced_by: str | None = None

    def digest(self) -> str:
        return " ".join(hashed(json.dumps(value))[:12] for value in self)

    def changed_since(self, digest: str) -> set[str]:
        pairs = zip(self._fields, self.digest().split(), digest.split(), strict=True)
        return {name for name, now, then in pairs if now != then}


def path_of(uid: str) -> str:
    return f"{MEMORIES}{uid}.md"


def uid_at(path: str) -> str:
    """A file that someone named by hand is known by its path."""
    found = re.fullmatch(rf"{MEMORIES}({UID})\.md", path)
    return found[1] if found else hashed(path)


def tombstone_of(path: str) -> str:
    return TOMBSTONES + uid_at(path)


def card_of(memory: Memory, project: str | None, replaced_by: str | None) -> Card:
    # A source may name a session or a file, so only its kind goes.
    kind = memory.source.partition(":")[0]
    return Card(
        content=validation.printable(memory.content).strip(),
        category=memory.category,
        importance=float(memory.importance),
        project=project,
        tags=memory.tags,
        source=kind if kind in ("agent", "extracted") else "manual",
        created_at=memory.created_at,
        said_at=memory.said_at,
        replaced_by=replaced_by,
    )


def render(card: Card) -> bytes:
    header = {
        "category": card.category,
        "importance": str(card.importance),
        "project": card.project and json.dumps(card.project, ensure_ascii=False),
        "tags": card.tags and json.dumps(card.tags, ensure_ascii=False),
        "source": card.source,
        "created_at": card.created_at and f"{datetime.fromtimestamp(card.created_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
        "said_at": card.said_at and f"{datetime.fromtimestamp(card.said_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
        "replaced_by": card.replaced_by,
    }
    lines = "".join(f"{name}: {value}\n" for name, value in header.items() if value)
    return f"---\n{lines}---\n\n{card.content}\n".encode()


def parse(text: str) -> Card:
    """Read a file. An error never quotes it, since errors are logged."""
    text = validation.printable(text)
    header, body = split_front_matter(text)
    if not header and text.lstrip().startswith("---"):
        raise OpenMemError("its header must be `key: value` lines between two lines of ---")
    if all(re.search(f"(?m)^{marker}", text) for marker in ("<{7} ", "={7}$", ">{7} ")):
        raise OpenMemError("it holds an unresolved merge conflict")
    given = {name: value for name, value in header.items() if value and name in _FIELDS} | {"content": body.strip()}
    values = {}
    for name, value in given.items():
        read, form = _FIELDS[name]
        try:
            values[name] = read(value)
        except (OpenMemError, ValueError, OverflowError):
            raise OpenMemError(f"its {name} must be {form}") from None
    return Card(**values)


def _project(text: str) -> str | None:
    name = validation.valid_label(text, "project")
    if name.startswith(("/", "~")) or is_chat(name):
        raise ValueError
    return None if name.lower() == GLOBAL else name


def _tags(text: str) -> tuple[str, ...]:
    if re.fullmatch(r'\[(?:"(?:\\.|[^"\\])*",? *)+\]', text):
        return validation.valid_tags(json.loads(text))
    return validation.valid_tags(tag.strip(" \t\"'").removeprefix("- ") for tag in re.split("[,\n]", text.strip("[]")))


_DATE = (moment, "a date such as 2026-03-01")
_FIELDS: dict[str, tuple[Callable[[str], Any], str]] = {
    "content": (validation.valid_content, f"1 to {MAX_MEMORY_CHARS:,} characters; a longer text belongs in {PAGES}"),
    "category": (validation.valid_category, f"one of {', '.join(CATEGORIES)}"),
    "importance": (lambda text: validation.valid_importance(float(text)), "a number from 0 to 1"),
    "project": (_project, "a name or a git remote, not a path"),
    "tags": (_tags, f"a list of at most {validation.MAX_TAGS} short names"),
    "source": (lambda text: text if text in ("agent", "extracted") else "manual", "a word"),
    "created_at": _DATE,
    "said_at": _DATE,
    "replaced_by": (lambda text: text if re.fullmatch(UID, text) else RETIRED, "a uid"),
}
