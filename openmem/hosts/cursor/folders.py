"""Finding the folder that a Cursor project stands for. Its name is the path with punctuation turned into `-`."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from openmem.hosts.cursor.paths import TRANSCRIPTS


def folders_of(transcript: str) -> list[str]:
    """Return every folder that the transcript may have been held in."""
    project = next((folder.parent for folder in Path(transcript).parents if folder.name == TRANSCRIPTS), None)
    if project is None:
        return []
    with suppress(OSError, ValueError, LookupError, TypeError):
        return [os.fspath(json.loads((project / ".workspace-trusted").read_bytes())["workspacePath"])]
    return list(_matching("/", _slug(project.name)))


def _slug(name: str) -> str:
    return "".join(f"{word}-" for word in re.findall("[A-Za-z0-9]+", name))


def _matching(folder: str, rest: str) -> Iterator[str]:
    if not rest:
        yield folder
        return
    with suppress(OSError):
        for name in sorted(os.listdir(folder)):
            if (slug := _slug(name)) and rest.startswith(slug) and os.path.isdir(path := os.path.join(folder, name)):
                yield from _matching(path, rest.removeprefix(slug))
