"""Claude Code's memory folders: `projects/<slug>/memory/`, with an index and one file a topic."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from openmem.scope import NO_PROJECT
from openmem.settings import Settings
from openmem.storage.projects import Projects
from openmem.transfer.inputs import read_text
from openmem.transfer.markdown import Block, split_front_matter
from openmem.transfer.notes import DETAIL, Note, Origin, statements_in

WHOLE_CHARS = 1000  # A topic up to this length is one memory.
_CATEGORIES = {"user": "fact", "feedback": "preference", "project": "fact", "reference": "fact"}
_INDEX_LINE = r"\**\[[^\]]*\]\((?!\w+://)[^)]*\.md\)"


def folders_at(path: Path) -> list[Path]:
    """Return the memory folder that holds this path, or those under it."""
    near = [path, *path.parents[:2], path / "memory", *path.glob("*/memory"), *path.glob("projects/*/memory")]
    return [folder for folder in near if _is_memory_folder(folder)]


def read_folder(folder: Path, within: Path, settings: Settings, projects: Projects) -> Iterator[Note]:
    slug, known = folder.parent.name, projects.stored_keys()
    cwd = next((cwd for cwd in _candidates(folder.parent, known) if _slug(cwd)[:200] == slug[:200]), None)
    if cwd and settings.excludes(cwd):
        return
    # Notes whose folder has gone still belong to it, and not to every project.
    project = projects.register(cwd) if cwd else slug.removeprefix(_slug(str(Path.home()))).strip("-") or None
    for path in sorted(folder.rglob("*.md")):
        if path.is_file() and path.is_relative_to(within):
            yield from _notes(
                Origin(path, f"agent:memory/{path.name}", "claude-code", project, None if project else NO_PROJECT)
            )


def _is_memory_folder(folder: Path) -> bool:
    is_slug = re.fullmatch(r"(?:[A-Z]-)?-[A-Za-z0-9-]*", folder.parent.name)
    return folder.name == "memory" and bool(is_slug) and folder.is_dir()


def _notes(origin: Origin) -> Iterator[Note]:
    text = read_text(origin.path)
    header, body = split_front_matter(text)
    kind, date = header.get("type", ""), header.get("modified", "")[:10]
    category = _CATEGORIES.get(kind, "general")
    origin = origin._replace(project=None, said_in=origin.project or NO_PROJECT) if kind == "user" else origin
    blocks = [block for block in statements_in(origin.blocks(text)) if not re.match(_INDEX_LINE, block.text)]
    if kind and 0 < len(body.strip()) <= WHOLE_CHARS:
        whole = "\n".join(" ".join(line.split()) for line in body.splitlines() if line.strip())
        yield origin.note(Block(whole, 1, False, {}, ""), category, 0.6, date)
        return
    if len(description := header.get("description", "")) > 2:  # Shorter is YAML's sign for a folded text.
        yield origin.note(Block(description, 1, False, {}, ""), category, 0.6, date)
    for block in blocks:
        yield origin.note(block, category, 0.6 if origin.path.name == "MEMORY.md" else DETAIL, date)


def _slug(folder: str) -> str:
    return re.sub("[^A-Za-z0-9]", "-", folder)


def _candidates(folder: Path, known: Iterable[str]) -> Iterator[str]:
    """Yield working directories that the folder may be named after. Its name alone cannot be turned back."""
    for transcript in folder.glob("*.jsonl"):
        with suppress(OSError, ValueError), transcript.open("rb") as lines:
            for line in islice(lines, 20):
                if found := re.search(rb'"cwd": ?("(?:[^"\\]|\\.)*")', line):
                    yield json.loads(found[1])
    yield from known
    yield from _leading_to(folder.name, "/")


def _leading_to(slug: str, folder: str) -> Iterator[str]:
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            if f"{slug}-".startswith(f"{_slug(path := os.path.join(folder, name))}-"):
                yield path
                yield from _leading_to(slug, path)
