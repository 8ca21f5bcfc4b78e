"""Which agent a folder of transcripts belongs to."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from openmem.errors import OpenMemError, Unreadable
from openmem.hosts.openclaw.config import Config, agents_in, load_config, read_config, section_of
from openmem.hosts.openclaw.paths import root
from openmem.scope import chats_of

_PLACEHOLDER = "{agentId}"


class Agent(NamedTuple):
    name: str | None  # None in a folder that does not tell.
    config: Config

    def chats(self, session_key: str) -> str:
        named = session_key.split(":")[1] if session_key.startswith("agent:") else None
        name = (self.name or named or self.config.default_agent).lower()
        return chats_of(name, name == self.config.default_agent)


def state_at(folder: str) -> Path | None:
    """Return the state folder, if `folder` is where an agent usually keeps its transcripts."""
    parts = Path(folder).parts
    return (
        Path(*parts[:-3]) if len(parts) > 3 and parts[-3] == "agents" and parts[-1] in ("sessions", "agent") else None
    )


def agent_at(folder: str) -> Agent:
    if state := state_at(folder):
        return Agent(Path(folder).parent.name, _config(state))
    config = _config(root())
    before, found, after = _moved_folder(config).partition(_PLACEHOLDER)
    is_moved = found and folder.startswith(before) and folder.endswith(after)
    return Agent(folder.removeprefix(before).removesuffix(after) if is_moved else None, config)


def moved_folders() -> list[str]:
    """Return the folders that the `session.store` setting puts transcripts in."""
    folder = _moved_folder(_config(root()))
    if _PLACEHOLDER not in folder:
        return [folder] if folder else []
    import glob

    return sorted(glob.glob(glob.escape(folder).replace(_PLACEHOLDER, "*")))


def workspaces() -> list[str]:
    """Return the folders that agents are set to work in."""
    agents = _agents_section(None)
    defaults, entries = section_of(agents, "defaults"), agents_in(agents)
    folders = [each.get(name) for each in (defaults, *entries.values()) for name in ("workspace", "cwd")]
    folders += [f"{defaults['workspace']}/{name}" for name in entries if defaults.get("workspace")]
    folders.append(os.environ.get("OPENCLAW_WORKSPACE_DIR"))
    return [os.path.expanduser(folder.strip()) for folder in folders if folder and isinstance(folder, str)]


def heartbeat_prompts(folder: str) -> tuple[str, ...]:
    agents = _agents_section(state_at(folder))
    entries = (section_of(agents, "defaults"), *agents_in(agents).values())
    return tuple(filter(None, (str(section_of(each, "heartbeat").get("prompt") or "").strip() for each in entries)))


def _agents_section(state: Path | None) -> dict[str, Any]:
    try:
        return section_of(load_config(state), "agents")
    except OpenMemError:  # Reading OpenClaw's own transcripts reports it.
        return {}


def _moved_folder(config: Config) -> str:
    return os.path.dirname(os.path.join(root(), os.path.expanduser(config.store))) if config.store else ""


def _config(state: Path) -> Config:
    try:
        return read_config(state)
    except OpenMemError as error:
        raise Unreadable(str(error)) from None
