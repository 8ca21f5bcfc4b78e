"""Telling whose each file is, in a folder that the person names."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.hosts.openclaw import paths as openclaw

MAX_DEPTH = 8
HEAD_BYTES = 4096

# The first mark that fits a line decides.
_MARKS = (
    ("codex", re.compile(rb'"type": ?"(?:session_meta|response_item|event_msg)"')),
    ("claude-code", re.compile(rb'"(?:parentUuid|leafUuid)"')),
    ("gemini-cli", re.compile(rb'"(?:projectHash|lastUpdated)"')),
    ("openclaw", re.compile(rb'"type": ?"session"|"(?:customType|parentId)"')),
    ("claude-code", re.compile(rb'"type": ?"(?:user|assistant|file-history-snapshot|queue-operation)"|"uuid"')),
)
# A host's own root holds logs and plugins too: given one of these files, only the folders beside it have transcripts.
_ROOTS = {
    "openclaw.json": {"agents"},
    "session_index.jsonl": {"sessions", "archived_sessions"},
    "history.jsonl": {"projects", "sessions", "archived_sessions"},
    "projects.json": {"tmp"},
}
_NO_TRANSCRIPTS = {".git", "node_modules", "subagents", "tool-results", "codex-home", "session-sqlite-import-archive"}
_PROMPT_COPIES = {"history.jsonl", "session_index.jsonl"}


def sort_by_host(folder: Path) -> dict[str, list[str]]:
    if not folder.is_dir():
        raise OpenMemError(f"{folder} is not a folder; correct --sessions-dir or OPENMEM_SESSIONS_DIR.")
    found = defaultdict(list)
    for host, path in _walk(str(folder), MAX_DEPTH):
        found[host].append(path)
    return found


def _walk(folder: str, depth: int) -> Iterator[tuple[str, str]]:
    try:
        with os.scandir(folder) as listing:
            entries = {entry.name: entry for entry in listing}
    except OSError:
        yield "openclaw", folder
        return
    wanted = {name for mark in _ROOTS.keys() & entries.keys() for name in _ROOTS[mark] & entries.keys()}
    for name in sorted(entries):
        entry = entries[name]
        if not entry.is_dir(follow_symlinks=False):
            if host := _host_of(name, entry.path):
                yield host, entry.path
        elif depth and name not in _NO_TRANSCRIPTS and (name in wanted or not wanted):
            yield from _walk(entry.path, depth - 1)


def _host_of(name: str, path: str) -> str | None:
    if name.startswith("rollout-") and name.endswith(".jsonl.zst"):
        return "codex"
    if name.startswith("session-") and name.endswith(".json") and not name.endswith(".trajectory-path.json"):
        return "gemini-cli" if _host_by_content(path) == "gemini-cli" else None
    if name in _PROMPT_COPIES or not openclaw.is_transcript(name):
        return None
    if not name.endswith(".jsonl"):
        return "openclaw"
    # A file of no known kind goes to the likeliest reader, which reports it.
    likeliest = "codex" if name.startswith("rollout-") else "claude-code" if "/projects/" in path else "openclaw"
    return _host_by_content(path) or likeliest


def _host_by_content(path: str) -> str | None:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            head = os.read(descriptor, HEAD_BYTES)
        finally:
            os.close(descriptor)
    except OSError:
        return None
    for line in head.split(b"\n"):
        for host, mark in _MARKS:
            if mark.search(line):
                return host
    return None
