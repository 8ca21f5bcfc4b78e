"""Decides whether a turn in OpenClaw is the owner's, in private. Whatever is not known to be so is not."""

import re
from typing import Any

from openmem.hosts.openclaw.config import config_from, load_config, section_of
from openmem.hosts.openclaw.senders import Sender
from openmem.hosts.unattended import GROUPS, UNATTENDED, kinds_of
from openmem.scope import chats_of
from openmem.settings import Settings

LOCAL_CHANNEL = "webchat"  # The CLI, the terminal interface and the dashboard.
RELAYED = "[Inter-session message]"
OTHER_RUNTIME = re.compile(r"""'agentRuntime': \{'id': '(?!openclaw'|pi'|auto')|(?:-cli|\bcodex)/""")


def owners_project(turn: dict[str, Any], settings: Settings) -> str | None:
    """Return the project key of the agent that the owner is talking to, or None if others could be there."""
    key, agent = turn.get("sessionKey"), turn.get("agentId")
    if not (key and agent and turn.get("trigger") == "user"):
        return None
    kinds = kinds_of(key)
    if kinds & (GROUPS | UNATTENDED):
        return None
    # A stranger can ask the agent in one session to question the agent in another.
    if turn.get("provenance") not in (None, "external_user") or RELAYED in turn.get("prompt", ""):
        return None
    # The bootstrap hook is told no sender, and a plugin can bring callers without being a channel.
    if turn.get("hook_event_name") == "agent:bootstrap" and kinds != {"main"} and "explicit" not in kinds:
        return None
    config = load_config()
    known = config_from(config)
    channel, sender = turn.get("channel"), turn.get("senderId")
    owners = settings.owners + known.owners
    is_named = bool(sender) and Sender(str(sender), channel or LOCAL_CHANNEL).is_among(owners)
    if channel == LOCAL_CHANNEL or not (channel or sender):
        # The dashboard and the CLI can type into anyone's chat.
        is_anothers = "direct" in kinds and not Sender(key.partition(":direct:")[2].split(":thread:")[0]).is_among(
            owners
        )
        is_private = not is_anothers and (is_named or not _has_several_operators(config))
    else:
        is_private = is_named and ("direct" in kinds or not mixes_groups_in(config))
    # Another program resumes its own session, with all that the owner's turns were given.
    if kinds == {"main"} and shares_main_session(config, owners) and runs_other_programs(config, turn.get("provider")):
        return None
    return chats_of(agent, agent == known.default_agent) if is_private else None


def shares_main_session(config: dict[str, Any], owners: tuple[str, ...]) -> bool:
    """Whether other people's direct messages can join the owner's conversation."""
    channels = section_of(config, "channels")
    admits_others = any(
        _admits_others(name, section_of(channels, name), owners) for name in set(channels) - {"defaults"}
    )
    return admits_others and section_of(config, "session").get("dmScope") in (None, "main")


def runs_other_programs(config: dict[str, Any], provider: str | None = None) -> bool:
    """Whether a turn may go to Claude Code, Codex or the like, rather than to OpenClaw's own runtime."""
    plugins = section_of(section_of(config, "plugins"), "entries")
    has_harness = any(section_of(plugins, name).get("enabled") for name in ("codex", "copilot"))
    chosen = f"{config.get('agents')} {config.get('models')} {provider}/"
    return has_harness or OTHER_RUNTIME.search(chosen) is not None


def mixes_groups_in(config: dict[str, Any]) -> bool:
    """Whether a group's messages can arrive under a session key that does not say so."""
    bindings = config.get("bindings")
    sessions = [section_of(part, "session") for part in (config, *(bindings if isinstance(bindings, list) else ()))]
    return any(session.get("scope") == "global" or session.get("groupScope") == "main" for session in sessions)


def _admits_others(name: str, channel: dict[str, Any], owners: tuple[str, ...]) -> bool:
    allowed = channel.get("allowFrom")
    senders = [Sender(str(sender), name) for sender in (allowed if isinstance(allowed, list) else ())]
    return channel.get("dmPolicy") != "allowlist" or not all(sender.is_among(owners) for sender in senders)


def _has_several_operators(config: dict[str, Any]) -> bool:
    gateway = section_of(config, "gateway")
    return bool(gateway.get("roles")) or section_of(gateway, "auth").get("mode") == "trusted-proxy"
