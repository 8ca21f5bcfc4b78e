"""JSON exports, ours and OpenMem 1.3's, as validated memories."""

import json
import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from openmem.errors import OpenMemError
from openmem.memories import validation
from openmem.models import CATEGORIES, DAY, Evidence, Memory, Revision
from openmem.scope import CHATS, GLOBAL
from openmem.storage.creation import needs_reach
from openmem.storage.projects import Identity
from openmem.text.redaction import redact
from openmem.transfer.fields import UID, hashed, moment, split_life
from openmem.transfer.inputs import at_line

MAX_STORED_CHARS = 100_000  # 1.3 had no limit, and what it stored is in both exports.
Count = Annotated[int, msgspec.Meta(ge=0, lt=2**53)]
When = int | float | str


class _Evidence(msgspec.Struct):
    quote: str
    said_at: When
    source: str = "manual"
    host: str | None = None
    session_id: str | None = None


class _Revision(msgspec.Struct):
    content: str
    replaced_at: When


class _Identity(msgspec.Struct):
    remote: str | None = None
    first_commit: str | None = None
    from_home: str | None = None


class _Row(msgspec.Struct):
    content: str
    id: Count = 0
    uid: str = ""
    category: str = "general"
    importance: float = 0.5
    project: str = ""
    tags: list[str] | str = ""
    source: str = "manual"
    host: str = ""
    session_id: str = ""
    created_at: When = ""
    said_at: When = ""
    updated_at: When = ""
    edited_at: When = ""
    accessed_at: When = ""
    access_count: Count = 0
    superseded_by: Count | None = None
    faded: bool = False
    is_life: bool | None = None
    is_placed: bool = False
    project_identity: _Identity | None = None
    folder: str = ""
    expires_at: When = ""
    reviewed_at: When = ""
    rejected_at: When = ""
    unpinned_importance: float | None = None
    doubt: str = ""
    doubted_at: When = ""
    space: str = ""
    evidence: tuple[_Evidence, ...] = ()
    revisions: tuple[_Revision, ...] = ()


class Record(NamedTuple):
    memory: Memory  # With the file's own ids. The uid is empty if it gives none.
    evidence: list[Evidence]
    revisions: list[Revision]
    identity: Identity | None  # Of its project.
    knows_reach: bool

    @property
    def said_in(self) -> str | None:
        """Where to take it as said, if its reach is still to be told from its words."""
        memory = self.memory
        is_chosen = self.knows_reach or memory.edited_at or memory.space
        return CHATS if not is_chosen and needs_reach(memory.project, memory.source, memory.importance) else None


def is_json(path: Path, text: str) -> bool:
    starts = r'(?m)\A(?:\s*#.*\n)*\s*(?:\{\s*"|\[\s*(?:\{|\]\s*\Z))'
    return path.suffix.lower() in (".json", ".jsonl", ".ndjson") or bool(re.match(starts, text))


def read_records(path: Path, text: str) -> list[Record]:
    records, seen = [], set()
    for line, value in _values(path, text):
        with at_line(path, line):
            record = _record(value)
            if record.memory.uid in seen:
                continue
            seen |= {record.memory.uid} - {""}
            records.append(record)
    return records


def _values(path: Path, text: str) -> Iterator[tuple[int, Any]]:
    """Yield each object with its line, whether they stand one a line, spread over lines or in an array."""
    decoder, between = json.JSONDecoder(), re.compile(r"(?:[\s\ufeff,\[\]]+|#.*)*+")
    line, counted, position = 1, 0, 0
    while (gap := between.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        with at_line(path, line):
            try:
                value, position = decoder.raw_decode(text, counted)
            except json.JSONDecodeError as error:
                raise OpenMemError(f"The record is not valid JSON ({error.msg}); correct or remove it") from None
        is_wrapper = isinstance(value, dict) and "content" not in value and isinstance(value.get("memories"), list)
        yield from ((line, item) for item in (value["memories"] if is_wrapper else [value]))
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        with at_line(path, line):
            raise OpenMemError("The file ends before its array does; export it again")


def _record(value: Any) -> Record:
    given = {key: item for key, item in value.items() if item not in (None, "")} if isinstance(value, dict) else value
    try:
        row = msgspec.convert(given, _Row, strict=False)
    except msgspec.ValidationError as error:
        raise OpenMemError(f"{error}; correct or remove the record") from None
    was_stored = bool(row.id and row.created_at)
    if was_stored and not row.uid:
        row = _from_predecessor(row)
    now = int(time.time())
    created_at = _time(row.created_at or row.said_at, now)
    project, is_life = split_life(row.project if row.project.lower() != GLOBAL else None)
    memory = Memory(
        id=row.id,
        uid=row.uid if re.fullmatch(UID, row.uid) else row.uid and hashed(validation.printable(row.uid)),
        content=_stored_text(row.content) if was_stored else validation.valid_content(row.content),
        category=validation.valid_category(row.category),
        importance=validation.valid_importance(row.importance),
        project=validation.valid_project(project) if project else None,
        tags=validation.valid_tags(row.tags),
        source=validation.valid_label(row.source, "source"),
        host=_label(row.host, "host"),
        session_id=_label(row.session_id, "session id"),
        created_at=created_at,
        said_at=_time(row.said_at, created_at),
        updated_at=_time(row.updated_at, created_at),
        edited_at=_time(row.edited_at, 0) or None,
        accessed_at=_time(row.accessed_at, 0) or None,
        access_count=row.access_count,
        superseded_by=row.superseded_by,
        faded=row.faded,
        is_life=is_life or bool(row.is_life),
        is_placed=row.is_placed,
        folder=_label(row.folder, "folder"),
        expires_at=_time(row.expires_at, 0, may_be_ahead=True) or None,
        reviewed_at=_time(row.reviewed_at, 0) or None,
        rejected_at=_time(row.rejected_at, 0) or None,
        unpinned_importance=row.unpinned_importance and validation.valid_importance(row.unpinned_importance),
        doubt=_stored_text(row.doubt) if row.doubt else None,
        doubted_at=_time(row.doubted_at, 0) or None,
        space=_label(row.space, "space"),
    )
    evidence = [
        Evidence(
            redact(validation.printable(item.quote)),
            _time(item.said_at, created_at),
            validation.valid_label(item.source, "source"),
            _label(item.host, "host"),
            _label(item.session_id, "session id"),
        )
        for item in row.evidence
    ]
    revisions = [Revision(_stored_text(item.content), _time(item.replaced_at, created_at)) for item in row.revisions]
    names = msgspec.structs.astuple(row.project_identity or _Identity())
    identity = Identity(*(name and validation.printable(name) for name in names)) if any(names) else None
    return Record(memory, evidence, revisions, identity, knows_reach=is_life or row.is_life is not None)


def _from_predecessor(row: _Row) -> _Row:
    """1.3 stored whatever category and importance a model gave."""
    is_known = row.category.strip().lower() in CATEGORIES
    return msgspec.structs.replace(
        row,
        category=row.category if is_known else "general",
        tags=row.tags if is_known else row.category,
        importance=min(max(row.importance, 0), 1),
        host=row.host or (row.session_id and "openclaw"),
    )


def _stored_text(text: str) -> str:
    cleaned = validation.printable(text).strip()
    return redact(cleaned) if 0 < len(cleaned) <= MAX_STORED_CHARS else validation.valid_content(text)


def _label(text: str | None, what: str) -> str | None:
    return validation.valid_label(text, what) if text else None


def _time(value: When, default: int, may_be_ahead: bool = False) -> int:
    if value == "":
        return default
    try:
        seconds = moment(value) if isinstance(value, str) and not value.strip().isdecimal() else int(value)
    except (ValueError, OverflowError):
        seconds = -1
    if not 0 <= seconds < 10**11:
        raise OpenMemError(f"The date {str(value)[:30]!r} is not Unix seconds or like 2026-03-01; correct it")
    now = int(time.time())
    return seconds if may_be_ahead or seconds < now + DAY else now  # Nothing could replace a memory from the future.
