"""Which sessions the owner does not attend. Hooks import this, so it imports little.

OpenClaw can run a turn in another agent's program, for whoever wrote to it. Its own transcript names the sender, and
that program's does not, so the program's is never read and its hooks give nothing.
"""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from openmem.settings import Settings

# The parts of an OpenClaw session key that tell its kind.
GROUPS = frozenset({"group", "channel", "room"})
UNATTENDED = frozenset(
    {"subagent", "cron", "hook", "acp", "heartbeat", "openai", "openai-user", "openresponses", "openresponses-user"}
)
EXTRACTING = "OPENMEM_EXTRACTING"  # Set for a host that the `agent` extractor runs.
_SET_BY_OPENCLAW = ("OPENCLAW_CLI", "OPENCLAW_SHELL", "OPENCLAW_SERVICE_MARKER", "OPENCLAW_MCP_TOKEN")


def kinds_of(session_key: str) -> set[str]:
    parts = session_key.lower().split(":")
    return set(parts[2:] if parts[0] == "agent" else parts)


def started_by(environment: Mapping[str, str]) -> str | None:
    """Return "openclaw" or "openmem" if one of them started the host that runs this hook or server."""
    if environment.get(EXTRACTING):
        return "openmem"
    return "openclaw" if any(environment.get(name) for name in _SET_BY_OPENCLAW) else None


@cache
def parents_environment() -> Mapping[str, str]:
    """Some hosts, Codex for one, start an MCP server with only a few of their own variables."""
    import psutil

    try:
        return psutil.Process(os.getppid()).environ()
    except psutil.Error:
        return {}


def note_unattended(settings: Settings, session: str) -> None:
    """Keep a session from being read. Its hook sees the environment, which its transcript does not record."""
    note = _note_of(settings, session)
    note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    note.touch(0o600)


def is_noted(settings: Settings, session: str) -> bool:
    return os.path.exists(_note_of(settings, session))


def _note_of(settings: Settings, session: str) -> Path:
    return settings.folder / "unattended" / f"session-{''.join(filter(str.isalnum, session))[:50]}"


def is_openclaws_folder(folder: str) -> bool:
    """Tell whether OpenClaw runs other hosts in `folder`."""
    from openmem.hosts.openclaw.agents import workspaces
    from openmem.hosts.openclaw.paths import root

    folder = os.path.realpath(folder)
    if "/.openclaw" in folder or Path(folder).is_relative_to(os.path.realpath(root())):
        return True
    return any(folder == os.path.realpath(each) for each in workspaces())
