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
from openmem.transfer.fields import LIFE, UID, hashed, moment, portable_fields, split_life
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
    is_life: bool = False
    project_id: str | None = None
    folder: str | None = None
    expires_at: int | None = None
    is_placed: bool = False
    reviewed_at: int | None = None
    rejected_at: int | None = None
    unpinned_importance: float | None = None
    doubt: str | None = None
    doubted_at: int | None = None
    is_full: bool = True  # False for a file without `reach`: one written by hand, or by a version that drops `_LATER`.

    def digest(self) -> str:
        return " ".join(hashed(json.dumps(value))[:12] for value in self[:-1])

    def changed_since(self, digest: str) -> set[str]:
        then = digest.split()
        then += _BLANK[len(then) :]  # An earlier version had fewer fields.
        fields = zip(self._fields[:-1], self.digest().split(), then, strict=True)
        return {name for name, now, before in fields if now != before}

    def completed_from(self, other: "Card") -> "Card":
        """Fill in what the file's writer may not have known of."""
        known = [name for name in _LATER if name not in ("project_id", "folder") or self.project == other.project]
        return self if self.is_full else self._replace(**{n: getattr(self, n) or getattr(other, n) for n in known})

    def impersonal(self) -> "Card":
        """Leave out the person's own choices and later words, which are not for a team."""
        return self._replace(**{name: self._field_defaults[name] for name in _PERSONAL})


_LATER = Card._fields[Card._fields.index("project_id") : -1]
_PERSONAL = _LATER[_LATER.index("is_placed") :]
_BLANK = Card("").digest().split()


def is_unchosen(card: Card) -> bool:
    """Whether it is only there because something was said, and the person never wrote, placed or kept it."""
    return card.source != "manual" and not (card.is_placed or card.reviewed_at)


def path_of(uid: str) -> str:
    return f"{MEMORIES}{uid}.md"


def uid_at(path: str) -> str:
    """A file that someone named by hand is known by its path."""
    found = re.fullmatch(rf"{MEMORIES}({UID})\.md", path)
    return found[1] if found else hashed(path)


def tombstone_of(path: str) -> str:
    return TOMBSTONES + uid_at(path)


def card_of(memory: Memory, project: str | None, project_id: str | None, replaced_by: str | None) -> Card:
    # A source may name a session or a file, so only its kind goes.
    kind = memory.source.partition(":")[0]
    values = {name: value for name, value in portable_fields(memory).items() if name in Card._fields}
    return Card(**values)._replace(
        content=validation.printable(memory.content).strip(),
        importance=float(memory.importance),
        project=project,
        project_id=project_id,
        source=kind if kind in ("agent", "extracted") else "manual",
        replaced_by=replaced_by,
    )


def render(card: Card) -> bytes:
    project = "/".join(filter(None, [LIFE, card.project])) if card.is_life else card.project
    reach = "life" if card.is_life else "project" if card.project else "work"
    values = card._asdict() | {"project": project, "importance": str(card.importance)}
    given = {"reach": card.is_full and reach} | {name: values[name] for name in _FIELDS if name != "content"}
    lines = "".join(f"{name}: {_written(name, value)}\n" for name, value in given.items() if value)
    return f"---\n{lines}---\n\n{card.content}\n".encode()


def _written(name: str, value: Any) -> str:
    if _FIELDS.get(name) == _DATE:
        return f"{datetime.fromtimestamp(value, UTC):%Y-%m-%dT%H:%M:%SZ}"
    is_word = isinstance(value, str) and name not in ("project", "folder", "doubt")
    return value if is_word else json.dumps(value, ensure_ascii=False)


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
    project, is_life = split_life(values.pop("project", None))
    reach = header.get("reach", "").lower()
    return Card(**values, project=project, is_life=is_life or reach == "life", is_full=bool(reach))


def _project(text: str) -> str | None:
    label = validation.valid_label(text, "project")
    name = split_life(label)[0] or ""
    if name.startswith(("/", "~")) or is_chat(name):
        raise ValueError
    return None if label.lower() == GLOBAL else label


def _share(text: str) -> float:
    return validation.valid_importance(float(text))


def _tags(text: str) -> tuple[str, ...]:
    if re.fullmatch(r'\[(?:"(?:\\.|[^"\\])*",? *)+\]', text):
        return validation.valid_tags(json.loads(text))
    return validation.valid_tags(tag.strip(" \t\"'").removeprefix("- ") for tag in re.split("[,\n]", text.strip("[]")))


_DATE = (moment, "a date such as 2026-03-01")
_SHARE = (_share, "a number from 0 to 1")
_FIELDS: dict[str, tuple[Callable[[str], Any], str]] = {
    "content": (validation.valid_content, f"1 to {MAX_MEMORY_CHARS:,} characters; a longer text belongs in {PAGES}"),
    "category": (validation.valid_category, f"one of {', '.join(CATEGORIES)}"),
    "importance": _SHARE,
    "project": (_project, "a name or a git remote, not a path"),
    "tags": (_tags, f"a list of at most {validation.MAX_TAGS} short names"),
    "source": (lambda text: text if text in ("agent", "extracted") else "manual", "a word"),
    "created_at": _DATE,
    "said_at": _DATE,
    "replaced_by": (lambda text: text if re.fullmatch(UID, text) else RETIRED, "a uid"),
    "project_id": (lambda text: text if re.fullmatch(r"(?:folder-)?[0-9a-f]{32,64}", text) else None, "a hash"),
    "folder": (lambda text: validation.valid_label(text, "folder"), "a short path within the project"),
    "expires_at": _DATE,
    "is_placed": (lambda text: text.lower() == "true", "true or false"),
    "reviewed_at": _DATE,
    "rejected_at": _DATE,
    "unpinned_importance": _SHARE,
    "doubt": (validation.valid_content, f"1 to {MAX_MEMORY_CHARS:,} characters"),
    "doubted_at": _DATE,
}
