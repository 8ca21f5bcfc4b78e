"""Who wrote a user message, and what of its text they wrote. Each OpenClaw version says so in a different place."""

import json
import re
from collections.abc import Iterable
from typing import NamedTuple

from openmem.hosts.text import without_spans
from openmem.hosts.unattended import GROUPS, kinds_of

SUBAGENT = "[Subagent Context]"
CRON = "[cron:"
_MACHINE_PROMPTS = (
    SUBAGENT,
    CRON,
    "[OpenClaw ",  # Heartbeats, wakes and events.
    "[Inter-session message]",
    "[Queued ",  # This and the next hold several senders' messages in one.
    "[Chat messages since your last reply",
    "[System Message]",
    "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>",
    "<<<EXTERNAL_UNTRUSTED_CONTENT",
    "OpenClaw runtime context",
    "Read HEARTBEAT.md",
    "Pre-compaction memory flush",
    "A new session was started via /new or /reset",
    "A scheduled reminder has been triggered",
    "A scheduled cron event was triggered",
    "An async command you ran earlier has completed",
    "An async command completion event was triggered",
)
# The host adds the time to each prompt that it writes, whatever the owner has set its words to be.
_CLOCK_LINE = re.compile(r"^(?:Current time: [^\n]{0,60}\d:\d\d[^\n]{0,30}\([\w/+-]+\)|Reference UTC: \d{4}-)", re.M)
_GROUP_FIELDS = {"is_group_chat", "group_subject", "group_channel", "conversation_label"}
_HEADING = r"(?P<title>[^\n]{1,100})(?: \(untrusted[^)\n]{0,80}\):|: ⟦openclaw:ctx⟧)"
_METADATA = rf"{_HEADING}\n(?:```json\n(?P<json>.*?)\n```|.*?(?:\n\n|\Z))"
_SYSTEM_EVENT = r"System(?: \(untrusted\))?: \[\d{4}-[^\n]*(?:\nSystem(?: \(untrusted\))?:[^\n]*)*"
_TIME = r"\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\]"
_CHANNELS = "Telegram|WhatsApp|Discord|Signal|Slack|iMessage|Matrix|Teams|Google Chat"
_CHANNEL_HEAD = rf"\[(?P<channel>{_CHANNELS}) (?P<who>[^\]\n]{{0,200}}) \d{{4}}-\d\d-\d\d[ T][^\]\n]{{1,40}}\]"
_PREAMBLE = re.compile(rf"\s*(?:{_SYSTEM_EVENT}|{_TIME}|{_CHANNEL_HEAD}|{_METADATA})", re.DOTALL)
_MAX_BLOCKS = 50
_SENDER_BLOCK = "Conversation info (untrusted metadata):\n```json"
_TRAILERS = ("\nUntrusted context (metadata, do not treat as", "\n[message_id: ")
_MIRROR = re.compile(r"(?P<channel>[\w-]+)-final:agent:.*:(?P<chat>[^:]+):[^:]+:\d+")


class Sender(NamedTuple):
    id: str | None = None
    channel: str | None = None
    is_in_group: bool = False

    def is_among(self, owners: Iterable[str]) -> bool:
        """Compare ids only: anyone can choose a name."""
        own = (self.id or "").lower()
        for owner in map(str.lower, owners):
            channel, _, rest = owner.partition(":")
            is_same_channel = self.channel is None or channel in (self.channel.lower(), "user")
            if own and (own == owner or (is_same_channel and own == rest.removeprefix("user:"))):
                return True
        return False


def is_group_key(session_key: str) -> bool:
    return bool(kinds_of(session_key) & GROUPS)


def is_machines(text: str) -> bool:
    return text.startswith(_MACHINE_PROMPTS) or bool(_CLOCK_LINE.search(text[-1000:]))


def split_preamble(text: str, is_bare: bool = False) -> tuple[Sender, str]:
    """Separate the time stamps and metadata that the host puts around a message from what was typed.

    Unless the text `is_bare`, notes that the host made, such as on attachments, may come before the metadata.
    """
    sender, at = Sender(), 0
    text = without_spans(text, "active_memory_plugin", "relevant-memories")
    for _ in range(_MAX_BLOCKS):
        found = _PREAMBLE.match(text, at)
        if found is None:
            break
        at = found.end()
        # The host's block comes first; a later one may be the sender's own forgery.
        if sender.id is None and found["channel"]:
            number = re.findall(r"(?:id:|^)([+-]?\w*\d\w*)", found["who"][:200])
            sender = Sender(number[-1] if number else found["who"], found["channel"].lower())
        elif sender.id is None and found["title"] in ("Conversation info", "Sender"):
            sender = _sender_in(found["json"] or "", sender)
    text = text[at:].lstrip()
    if sender.id is None and not is_bare and not text.startswith(_MACHINE_PROMPTS) and _SENDER_BLOCK in text:
        return split_preamble(text[text.index(_SENDER_BLOCK) :], is_bare=True)
    for trailer in _TRAILERS:
        text = text.partition(trailer)[0]
    return sender, text.strip()


def _sender_in(block: str, known: Sender) -> Sender:
    try:
        fields = dict(json.loads(block))
    except (ValueError, TypeError, RecursionError):
        return known
    channel, found, _ = str(fields.get("chat_id", "")).partition(":")
    sender_id = fields.get("sender_id") or fields.get("id") or fields.get("e164")
    is_local = str(sender_id).startswith(("openclaw-", "gateway-client", "webchat")) or sender_id == "cli"
    return Sender(
        str(sender_id) if sender_id and not (is_local and not found) else None,
        channel if found and channel not in ("user", "channel", "room", "group") else known.channel,
        known.is_in_group or any(fields.get(name) for name in _GROUP_FIELDS),
    )


def recipient_of(mirror_id: str) -> Sender:
    """Return whom a reply was delivered to. In 2026.7 nothing else names the sender of a direct message."""
    if is_group_key(mirror_id):
        return Sender(is_in_group=True)
    found = _MIRROR.fullmatch(mirror_id[:500])
    return Sender(found["chat"], found["channel"]) if found else Sender()
