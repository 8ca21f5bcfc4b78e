"""OpenClaw's native memory: MEMORY.md, USER.md and the daily notes of a workspace."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from openmem.hosts.openclaw.config import load_config, read_config
from openmem.hosts.openclaw.paths import root
from openmem.scope import CHATS, chats_of
from openmem.transfer.inputs import read_text
from openmem.transfer.markdown import blanked
from openmem.transfer.notes import DETAIL, Note, Origin, statements_in

CURATED = ("USER.md", "MEMORY.md")
_DAY = r"\d{4}-\d\d-\d\d"
_DREAMING = r"(?s)<!--\s*openclaw:dreaming:[\w:-]*start\s*-->.*?(?:<!--\s*openclaw:dreaming:[\w:-]*end\s*-->|\Z)"
_SCORES = r"\s*\[score=[^\]]*\]"
# Dreaming also promotes scraps of chats, in which anyone may be speaking.
_RAW = rf"(?i)^(?:- )?(?:candidate|conversation summary|user|assistant):|source=memory/(?:\.?dream|{_DAY}-\d{{4}}\b)"


def workspaces(state: Path) -> dict[Path, str]:
    """Return each workspace with the name of its agent."""
    agents, default = load_config(state).get("agents"), read_config(state).default_agent
    found = {path.resolve(): path.name.removeprefix("workspace-") for path in sorted(state.glob("workspace-*"))}
    own = {name.lower(): folder for name, entry in _entries(agents) if (folder := _get(entry, "workspace"))}
    shared = _get(_get(agents, "defaults"), "workspace") or os.environ.get("OPENCLAW_WORKSPACE_DIR")
    own[default] = own.pop(default, None) or shared or "workspace"  # Last, so that it wins a folder used by two.
    return found | {(state / os.path.expanduser(str(folder))).resolve(): name for name, folder in own.items()}


def workspace_of(path: Path) -> Path | None:
    """Return the workspace that this file or folder is, or belongs to."""
    if path.is_dir() and files_in(path):
        return path
    for folder in path.parents[:4]:
        inner = path.relative_to(folder).parts
        is_daily = inner[0] == "memory" and (path.is_dir() or re.match(_DAY, path.name))
        if inner[0] in (*CURATED, "DREAMS.md") or (is_daily and (path.is_file() or files_in(folder))):
            return folder
    return None


def files_in(workspace: Path) -> list[Path]:
    daily = sorted(path for path in (workspace / "memory").glob("*.md") if re.match(_DAY, path.name))
    return [path for path in (*daily, *(workspace / name for name in CURATED)) if path.is_file()]


def read_workspace(workspace: Path, within: Path) -> Iterator[Note]:
    for path in files_in(workspace):
        if path.is_relative_to(within):
            yield from _notes(origin_in(workspace.resolve(), path, str(path.relative_to(workspace))))


def agent_of(workspace: Path) -> str | None:
    named = workspace.name.removeprefix("workspace-") if workspace.name.startswith("workspace-") else None
    return workspaces(_state_of(workspace)).get(workspace, named)


def origin_in(workspace: Path, path: Path, name: str) -> Origin:
    """Another agent's notes stay with it. The default agent's reach as far as what is said to it would."""
    origin, agent = Origin(path, f"agent:{name}", "openclaw"), (agent_of(workspace) or "").lower()
    is_default = agent in ("", read_config(_state_of(workspace)).default_agent)
    return origin._replace(said_in=CHATS) if is_default else origin._replace(project=chats_of(agent, False))


def _state_of(workspace: Path) -> Path:
    return workspace.parent if (workspace.parent / "openclaw.json").exists() else root()


def _notes(origin: Origin) -> Iterator[Note]:
    text, name = read_text(origin.path), origin.path.name
    if re.match(r"\s*# Session:", text):
        return
    blocks = origin.blocks(re.sub(_DREAMING, blanked, text))
    has_directives = name == "USER.md" and any("Directives" in block.headings.values() for block in blocks)
    for block in statements_in(blocks):
        is_template = has_directives and len(block.headings) < 2
        is_dream = {"Light Sleep", "REM Sleep", "Deep Sleep"} & set(block.headings.values())
        is_outdated = re.search(r"(?i)status:\s*superseded", block.comments)
        if is_template or is_dream or is_outdated or re.search(_RAW, block.text):
            continue
        date = re.search(_DAY, " ".join([block.comments, name, *reversed(block.headings.values())]))
        rating = re.search(r"importance:\s*(\d\d?)\b", block.comments)
        # An agent's own rating pins nothing.
        importance = min(int(rating[1]), 8) / 10 if rating else 0.6 if name in CURATED else DETAIL
        if content := re.sub(_SCORES, "", block.text):
            category = "preference" if has_directives else "fact" if name in CURATED else "general"
            yield origin.note(block._replace(text=content), category, importance, date and date[0])


def _entries(agents: Any) -> list[tuple[str, Any]]:
    entries, listed = _get(agents, "entries"), _get(agents, "list")
    if isinstance(entries, dict) and entries:
        return list(entries.items())
    return [(str(_get(entry, "id")), entry) for entry in listed] if isinstance(listed, list) else []


def _get(section: Any, key: str) -> Any:
    return section.get(key) if isinstance(section, dict) else None
