"""A conversation of Claude.ai's export: messages in the order of writing, each naming its parent in newer exports."""

from typing import Any

import msgspec

from openmem.models import Role, Turn
from openmem.transfer.chats.conversation import Conversation, branch, past
from openmem.transfer.fields import moment

HOST = "claude-ai"
_ROLES: dict[str, Role] = {"human": "owner", "assistant": "assistant"}


class _Block(msgspec.Struct):
    type: str = ""
    text: Any = None


class _Message(msgspec.Struct):
    uuid: str
    sender: str
    created_at: str | None = None
    text: str | None = None
    content: list[_Block] | None = None
    parent_message_uuid: str | None = None


class _Account(msgspec.Struct):
    uuid: str | None = None


class _Conversation(msgspec.Struct):
    uuid: str
    chat_messages: list[_Message] | None
    name: str | None = None
    created_at: str | None = None
    account: _Account | None = None


def parse(value: dict[str, Any]) -> Conversation:
    chat = msgspec.convert(value, _Conversation)
    turns: dict[str, Turn] = {}
    parents: dict[str, str | None] = {}
    said_at, previous = _seconds(chat.created_at), None
    for message in chat.chat_messages or ():
        said_at = _seconds(message.created_at) or said_at
        parents[message.uuid], previous = message.parent_message_uuid or previous, message.uuid
        if message.sender in _ROLES and (text := _said(message)):
            turns[message.uuid] = Turn(_ROLES[message.sender], text, said_at, message.uuid)
    path = branch(parents, previous)  # The export does not say which branch was in view, so the latest stands for it.
    kept, account = [turns[key] for key in path if key in turns], chat.account.uuid if chat.account else None
    return Conversation(HOST, chat.uuid, chat.name, kept, parents.keys() - path, said_at, account)


def _said(message: _Message) -> str:
    """`text` has placeholders for tools and reasoning, so it counts only in exports from before `content`."""
    if not message.content:
        return (message.text or "").strip()
    texts = (block.text for block in message.content if block.type in ("text", "voice_note"))
    return "\n".join(text for text in texts if isinstance(text, str)).strip()


def _seconds(time: str | None) -> int:
    return past(moment(time)) if time else 0
