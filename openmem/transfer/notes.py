"""Markdown lists and agents' notes, as statements to remember."""

import re
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from openmem.errors import OpenMemError
from openmem.memories import validation
from openmem.memories.reconciling import Statement
from openmem.models import CATEGORIES, MAX_MEMORY_CHARS, NEVER_INJECTED, Evidence
from openmem.scope import CHATS
from openmem.text.dates import parse_when
from openmem.text.redaction import redact
from openmem.transfer.export import ESCAPED, PROJECT_TITLE, unescaped
from openmem.transfer.fields import split_life
from openmem.transfer.inputs import MAX_MARKDOWN_CHARS, at_line
from openmem.transfer.markdown import Block, read_blocks, split_front_matter

DETAIL = 0.3  # The importance of what an agent jotted down, and did not choose to keep at hand.
_NO_SUBJECT = r"""(?ix)(?:is|has|was|does(?:n't)?|lives|works|likes|dislikes|loves|hates|prefers|wants|needs|uses|owns
    |speaks|knows|leads|manages|runs|listens|born|allergic|married)\ """
_EXPORTED = r"""(?x)\#\d+\ \[(?P<day>\d{4}-\d\d-\d\d)(?P<marks>[^\]]{0,600}?)
    (?:,\ until\ (?P<until>[\d-]{10}))?(?:,\ in\ (?P<folder>(?:\\.|[^\]\\]){0,999})/)?\]\ (?P<text>.+)"""
_NAMES_NOBODY = rf"(?i)\d|.*\b(?:me|my|user|profile|personal|notes?|directives|(?:{'|'.join(CATEGORIES)})s?)\b"


class Note(NamedTuple):
    statement: Statement
    is_dated: bool  # Otherwise it has only its file's date, and may be much older.
    said_in: str | None = None  # Where it was noted, if its reach is still to be told from its words.


class Origin(NamedTuple):
    """A file of notes, and what holds for all of them."""

    path: Path
    source: str
    host: str | None = None
    project: str | None = None
    said_in: str | None = None

    def blocks(self, text: str) -> list[Block]:
        if len(text) > MAX_MARKDOWN_CHARS:
            raise OpenMemError(f"{self.path} has over {MAX_MARKDOWN_CHARS:,} characters; split it.")
        # A secret may span lines, so it is found before they are parted.
        return list(_with_subjects(read_blocks(_redacted_in_place(split_front_matter(text)[1]))))

    def note(self, block: Block, category: str = "general", importance: float = 0.5, date: str | None = None) -> Note:
        """A heading that names a category gives it, and the nearest other one below the title becomes a tag."""
        titles = {level: title.lower().strip("*_:[] ") for level, title in block.headings.items()}
        named = [title.removesuffix("s") for title in titles.values() if title.removesuffix("s") in CATEGORIES]
        topics = [title for level, title in titles.items() if level > 1 and title.removesuffix("s") not in named]
        tags = [topic.replace(",", "") for topic in topics[-1:] if re.fullmatch(r"[^\W\d][\w ,.&/+-]{0,39}", topic)]
        said_at = _noon(date)
        with at_line(self.path, block.line):
            content = validation.valid_content(block.text)
            when = min(said_at or int(self.path.stat().st_mtime), int(time.time()))
            evidence = Evidence(content, when, validation.valid_label(self.source[:200], "source"), self.host)
            category = named[-1] if named else category
            statement = Statement(content, category, importance, self.project, evidence, validation.valid_tags(tags))
        return Note(statement, bool(said_at), self.said_in)


def list_notes(origin: Origin, text: str) -> Iterator[Note]:
    """Read the items of any Markdown list, our own Markdown export among them."""
    is_escaped = ESCAPED in " ".join(text.split())
    for block in origin.blocks(text):
        exported = re.fullmatch(_EXPORTED, block.raw)
        if not exported and block.is_item and says_something(block.text):
            yield origin.note(block)
        elif exported and ", from space" not in exported["marks"]:  # Those are other people's, and a sync brings them.
            yield _exported_note(origin, block, exported, unescaped if is_escaped else str)


def _exported_note(origin: Origin, block: Block, exported: re.Match[str], read: Callable[[str], str]) -> Note:
    title, marks = read(block.headings.get(1, "")), exported["marks"].split(", ")
    named = title.removeprefix(PROJECT_TITLE) if title.startswith(PROJECT_TITLE) else None
    project, is_life = split_life(named and validation.valid_project(named))
    source = validation.valid_source(origin.source, by_agent="added by an agent" in marks)
    importance = NEVER_INJECTED if "a suggestion" in marks else 0.5
    own = origin._replace(source=source, project=project or origin.project)
    note = own.note(block._replace(text=read(exported["text"])), importance=importance, date=exported["day"])
    with at_line(origin.path, block.line):
        statement = note.statement._replace(
            is_life=is_life or "life" in marks,
            folder=exported["folder"] and validation.valid_label(read(exported["folder"]), "folder"),
            expires_at=parse_when(exported["until"], end=True) if exported["until"] else None,
        )
    # An export from before reach does not say which global memories are private.
    return Note(statement, is_dated=False, said_in=None if read is unescaped or named else CHATS)


def statements_in(blocks: list[Block]) -> Iterator[Block]:
    """Yield what an agent's free-form notes state, in pieces that fit a memory."""
    for block in blocks:
        is_aside = not block.is_item and re.fullmatch(r"_[^_].*_|\*[^*].*\*|\*\*[^*]*\*\*", block.text)
        if says_something(block.text) and not is_aside:
            pieces = textwrap.wrap(block.text, MAX_MEMORY_CHARS) if len(block.text) > MAX_MEMORY_CHARS else [block.text]
            yield from (block._replace(text=piece) for piece in pieces)


def says_something(text: str) -> bool:
    """Whether it is more than a lead-in, an empty field or a placeholder."""
    filled = re.sub(r"(?:^|(?<=[:*_] ))[_*]?\([^()]*\)[_*]?$", "", text).rstrip("*_ ")
    return bool(re.search(r"[^\W_]", filled)) and not filled.endswith((":", "："))


def _with_subjects(blocks: list[Block]) -> Iterator[Block]:
    """Put the heading before "Lives in Oslo", and before a field such as "IP:" that other headings have too."""
    topics = [block.headings[level] if (level := max(block.headings, default=1)) > 1 else "" for block in blocks]
    fields = [found[0] if (found := re.match(r"[\w *]{1,30}:[ *]", block.text)) else "" for block in blocks]
    uses = Counter(field for field, _ in set(zip(fields, topics, strict=True)) if field)
    for block, topic, field in zip(blocks, topics, fields, strict=True):
        needs_it = uses[field] > 1 or re.match(_NO_SUBJECT, block.text)
        is_named = needs_it and 0 < len(topic) <= 60 and not re.match(_NAMES_NOBODY, topic)
        yield block._replace(text=f"{topic.strip('*_: ')}: {block.text}") if is_named else block


def _redacted_in_place(text: str) -> str:
    """Redact the key blocks alone, keeping every line's number."""
    block = r"(?s)-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY.{0,20000}?(?:END [A-Z0-9 ]{0,50}-{4,5}|\Z)"

    def replace(found: re.Match[str]) -> str:
        redacted = redact(found[0])
        return redacted + "\n" * (found[0].count("\n") - redacted.count("\n"))

    return re.sub(block, replace, text)


def _noon(date: str | None) -> int | None:
    with suppress(ValueError, OverflowError):
        return max(int(time.mktime(time.strptime(f"{date} 12", "%Y-%m-%d %H"))), 1) if date else None
    return None
