"""Telling whose each file is, in a folder that the person names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.hosts.openclaw.paths import is_transcript
from openmem.hosts.reader import Reader

MAX_DEPTH = 8
HEAD_BYTES = 4096


def sort_by_host(folder: Path, readers: list[Reader]) -> dict[str, list[str]]:
    if not folder.is_dir():
        raise OpenMemError(f"{folder} is not a folder; correct --sessions-dir or OPENMEM_SESSIONS_DIR.")
    found = defaultdict(list)
    for host, path in _walk(str(folder), MAX_DEPTH, readers):
        found[host].append(path)
    return found


def _walk(folder: str, depth: int, readers: list[Reader]) -> Iterator[tuple[str, str]]:
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
    except OSError:
        yield "openclaw", folder
        return
    # A host's own root holds logs and plugins too.
    wanted = {name for each in readers for file in each.roots.keys() & entries.keys() for name in each.roots[file]}
    wanted &= entries.keys()
    unwanted = {".git", "node_modules"}.union(*(reader.other_names for reader in readers))
    for name in sorted(entries.keys() - unwanted):
        entry = entries[name]
        if not entry.is_dir(follow_symlinks=False):
            if host := _host_of(name, entry.path, readers):
                yield host, entry.path
        elif depth and (name in wanted or not wanted):
            yield from _walk(entry.path, depth - 1, readers)


def _host_of(name: str, path: str, readers: list[Reader]) -> str | None:
    if owner := next((reader.name for reader in readers if reader.owns(path)), None):
        return owner
    if not (name.endswith(".jsonl") and is_transcript(name)):
        return None
    head = head_of(path)
    marks = [(found.start(), each.name) for each in readers if each.mark and (found := re.search(each.mark, head))]
    # A file of no known kind goes to the likeliest reader, which reports it.
    return min(marks)[1] if marks else "claude-code" if "/projects/" in path else "openclaw"


def head_of(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            return os.read(descriptor, HEAD_BYTES)
        finally:
            os.close(descriptor)
    except OSError:
        return b""
