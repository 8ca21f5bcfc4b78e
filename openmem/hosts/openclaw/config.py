"""What OpenMem needs from OpenClaw's JSON5 config."""

from pathlib import Path
from typing import Any, NamedTuple

from openmem.errors import OpenMemError
from openmem.hosts.jsonc import load_json
from openmem.hosts.openclaw.paths import config_file


class Config(NamedTuple):
    default_agent: str = "main"
    owners: tuple[str, ...] = ()  # As the host writes them: "telegram:1001", or a bare id.
    allowed: tuple[str, ...] = ()  # Who may send direct messages, in the same form; "*" is anyone.
    store: str | None = None  # `session.store`: a moved sessions.json, in which `{agentId}` stands for each agent.


def read_config(state: Path | None = None) -> Config:
    return config_from(load_config(state))


def config_from(config: dict[str, Any]) -> Config:
    store = section_of(config, "session").get("store")
    channels = section_of(config, "channels")
    return Config(
        default_agent=_default_agent(section_of(config, "agents")),
        owners=tuple(owner for owner in _senders(section_of(config, "commands").get("ownerAllowFrom")) if owner != "*"),
        allowed=tuple(sender for name in channels for sender in _allowed(name, section_of(channels, name))),
        store=store if isinstance(store, str) else None,
    )


def load_config(state: Path | None = None) -> dict[str, Any]:
    """Return the whole config, with its `$include` files merged in. Without a file it is empty."""
    path = config_file(state)
    try:
        config = _load(path) if path.exists() else {}
    except (OSError, ValueError, RecursionError) as error:
        raise OpenMemError(f"Cannot read {path}: {error}. Correct it; `openclaw doctor` can help.") from None
    return config if isinstance(config, dict) else {}


def _load(path: Path) -> Any:
    return _with_includes(load_json(path), path.parent)


def _with_includes(value: Any, folder: Path) -> Any:
    if isinstance(value, list):
        return [_with_includes(item, folder) for item in value]
    if not isinstance(value, dict):
        return value
    own = {key: _with_includes(item, folder) for key, item in value.items() if key != "$include"}
    names = value.get("$include", [])
    merged: Any = {}
    for name in names if isinstance(names, list) else [names]:
        merged = _merged(merged, _load(folder / str(name)))
    return _merged(merged, own) if own else merged


def _merged(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: _merged(base.get(key), item) for key, item in over.items()}
    return base + over if isinstance(base, list) and isinstance(over, list) else over


def section_of(config: object, name: str) -> dict[str, Any]:
    section = config.get(name) if isinstance(config, dict) else None
    return section if isinstance(section, dict) else {}


def _senders(value: Any) -> list[str]:
    return [str(sender).strip() for sender in value] if isinstance(value, list) else []


def _allowed(name: str, channel: dict[str, Any]) -> list[str]:
    if channel.get("enabled") is False or name == "defaults":
        return []
    senders = _senders(channel.get("allowFrom"))
    if channel.get("dmPolicy") != "allowlist" or section_of(channel, "accounts"):
        senders.append("*")  # Pairing and further accounts admit senders that this list does not name.
    return [sender if sender == "*" or sender.startswith(f"{name}:") else f"{name}:{sender}" for sender in senders]


def agents_in(agents: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Return each agent's settings, from the `agents` section."""
    listed = agents.get("list")
    entries = {name: section_of(section_of(agents, "entries"), name) for name in section_of(agents, "entries")}
    if not entries and isinstance(listed, list):
        entries = {str(entry["id"]): entry for entry in listed if isinstance(entry, dict) and "id" in entry}
    return entries


def _default_agent(agents: dict[str, Any]) -> str:
    entries = agents_in(agents)
    marked = (name for name, entry in entries.items() if entry.get("default") is True)
    chosen = section_of(section_of(agents, "defaults"), "systemAgent").get("agentId")
    return str(next(marked, chosen or next(iter(entries), "main"))).strip().lower()
