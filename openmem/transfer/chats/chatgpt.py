"""A conversation of ChatGPT's export: a tree of nodes, of which `current_node` ends the branch that was in view."""

import re
from typing import Any

import msgspec

from openmem.models import Role, Turn
from openmem.transfer.chats.conversation import Conversation, branch, past

HOST = "chatgpt"
_ROLES: dict[str, Role] = {"user": "owner", "assistant": "assistant"}
_NOT_SHOWN = ("is_visually_hidden_from_conversation", "is_user_system_message")
# Between private-use characters: a name with its kind, as in entity["city", "Lisbon"], or a citation or a widget.
_ENTITY = '\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201'
_WIDGET = "\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【[^【】†]{1,20}†[^【】]*】"


class _Author(msgspec.Struct):
    role: str


class _Content(msgspec.Struct):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Message(msgspec.Struct):
    author: _Author
    content: _Content | None = None
    create_time: float | None = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None


class _Node(msgspec.Struct):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(msgspec.Struct):
    mapping: dict[str, _Node]
    id: str | None = None
    conversation_id: str | None = None
    title: str | None = None
    create_time: float | None = None
    current_node: str | None = None
    is_do_not_remember: bool | None = None


def parse(value: dict[str, Any]) -> Conversation:
    chat = msgspec.convert(value, _Conversation, strict=False)
    parents = {key: node.parent for key, node in chat.mapping.items()}
    times = {key: _seconds(node.message.create_time if node.message else None) for key, node in chat.mapping.items()}
    leaves = parents.keys() - parents.values()
    leaf = (
        chat.current_node if chat.current_node in parents else max(sorted(leaves), key=times.__getitem__, default=None)
    )
    path, turns, said_at = branch(parents, leaf), [], _seconds(chat.create_time)
    for key in path:
        said_at = times[key] or said_at
        if (message := chat.mapping[key].message) and (text := _said(message)):
            turns.append(Turn(_ROLES[message.author.role], text, said_at, key))
    name = chat.conversation_id or chat.id or (turns[0].event_id if turns else "")
    abandoned, changed_at = parents.keys() - path, max([said_at, *times.values()])
    return Conversation(HOST, name, chat.title, turns, abandoned, changed_at, is_withheld=bool(chat.is_do_not_remember))


def _said(message: _Message) -> str:
    """Return what was typed, spoken or answered: no custom instruction, reasoning, file or exchange with a tool."""
    is_shown = message.recipient in (None, "all") and not any(map((message.metadata or {}).get, _NOT_SHOWN))
    content = message.content
    if not (
        is_shown and message.author.role in _ROLES and content and content.content_type in ("text", "multimodal_text")
    ):
        return ""
    text = "\n".join(filter(None, map(_words, content.parts or ())))
    return (re.sub(_WIDGET, "", re.sub(_ENTITY, r"\1", text)) if message.author.role == "assistant" else text).strip()


def _words(part: Any) -> str:
    is_spoken = isinstance(part, dict) and part.get("content_type") == "audio_transcription"
    text = part.get("text") if is_spoken else part
    return text if isinstance(text, str) else ""


def _seconds(time: float | None) -> int:
    return past(time / 1000 if time > 1e11 else time) if time else 0  # Some are in milliseconds.
