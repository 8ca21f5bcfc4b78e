"""Decides whether a turn in OpenClaw is the owner's, in private. Whatever is not known to be so is not."""

from typing import Any

from openmem.hosts.openclaw.config import config_from, load_config, section_of
from openmem.hosts.openclaw.senders import Sender
from openmem.hosts.unattended import GROUPS, UNATTENDED, kinds_of
from openmem.scope import chats_of
from openmem.settings import Settings

LOCAL_CHANNEL = "webchat"  # The CLI, the terminal interface and the dashboard.
RELAYED = "[Inter-session message]"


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
    return chats_of(agent, agent == known.default_agent) if is_private else None


def mixes_groups_in(config: dict[str, Any]) -> bool:
    """Whether a group's messages can arrive under a session key that does not say so."""
    bindings = config.get("bindings")
    sessions = [section_of(part, "session") for part in (config, *(bindings if isinstance(bindings, list) else ()))]
    return any(session.get("scope") == "global" or session.get("groupScope") == "main" for session in sessions)


def _has_several_operators(config: dict[str, Any]) -> bool:
    gateway = section_of(config, "gateway")
    return bool(gateway.get("roles")) or section_of(gateway, "auth").get("mode") == "trusted-proxy"
