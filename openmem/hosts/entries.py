"""The tree of entries that pi writes, and that OpenClaw, which was built on it, keeps in both of its stores."""

import re

import msgspec

from openmem.hosts.content import text_in
from openmem.hosts.lines import decode
from openmem.hosts.parsing import Kind, Parser, Stamp
from openmem.hosts.tools import own_output

_BOOKKEEPING = (
    "custom",
    "custom_message",
    "model_change",
    "thinking_level_change",
    "label",
    "session_info",
    "usage",
    "context_edit",
)
_ROLES = ("user", "assistant", "toolResult", "system", "custom", "hookMessage", "bashExecution", "compactionSummary")
_EXIT_CODE = re.compile(r"Command exited with code [1-9]\d*\)?\s*\Z")


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str | None = None
    name: str | None = None
    arguments: msgspec.Raw = msgspec.Raw(b"{}")


class Transport(msgspec.Struct, gc=False):
    channel: str | None = None


class Envelope(msgspec.Struct, rename="camel", gc=False):
    sender_is_owner: bool | None = None
    sender_id: str | int | None = None
    transport: Transport | None = None
    run_id: str | None = None


class Provenance(msgspec.Struct, gc=False):
    kind: str | None = None


class Mirror(msgspec.Struct, rename="camel", gc=False):
    source_message_id: str = ""


class Details(msgspec.Struct, rename="camel", gc=False):
    status: str | None = None
    exit_code: int | None = None


class Message(msgspec.Struct, rename="camel", gc=False):
    role: str = ""
    content: msgspec.Raw = msgspec.Raw(b'""')  # Most of it is tool output, which is seldom decoded.
    timestamp: Stamp = None
    model: str | None = None
    stop_reason: str | None = None
    tool_call_id: str | None = None
    is_error: bool | None = None
    details: msgspec.Raw = msgspec.Raw(b"{}")
    # The rest is OpenClaw's.
    provenance: Provenance | None = None
    envelope: Envelope | None = msgspec.field(default=None, name="__openclaw")
    mirror: Mirror | None = msgspec.field(default=None, name="openclawDeliveryMirror")


class Line(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    id: str | None = None
    parent_id: str | None = ""
    timestamp: Stamp = None
    cwd: str | None = None
    name: str | None = None
    message: Message | None = None
    custom_type: str | None = None
    content: object = None
    target_id: str | None = ""
    append_mode: str | None = None
    openmem: object = None


LINES = msgspec.json.Decoder(Line)
_CONTENTS: "msgspec.json.Decoder[str | list[Block] | None]" = msgspec.json.Decoder(str | list[Block] | None)
_DETAILS = msgspec.json.Decoder(Details)


class EntryParser(Parser[Line]):
    decoder = LINES
    name: str  # The session's id, if its header is missing.

    def prompt(self, line: Line, message: Message, text: str) -> None:
        raise NotImplementedError

    def reply(self, line: Line, message: Message, blocks: list[Block]) -> None:
        for block in blocks:
            if block.type == "text" and block.text:
                self.say("assistant", block.text, line.timestamp or message.timestamp, line.id or "")
            elif block.type == "toolCall":
                self.call(
                    block.name, block.arguments, line.timestamp or message.timestamp, line.id or "", block.id or ""
                )

    def take(self, line: Line) -> Kind:
        if line.type == "session":
            if not self.state.session:
                self.begin(line.id or self.name, line.cwd)
            return "header" if line.openmem is None else "stub"
        if line.type == "message" and line.message and line.message.role:
            return self._message(line, line.message)
        if line.type in ("leaf", "branch_summary") and line.append_mode != "side":
            self.branch_off(line)
            return "known"
        self.branches.link(line.id or "", line.parent_id)
        if line.type == "reset":
            self.state.is_after_reset = True
        elif line.type == "session_info":
            self.title = line.name
        if line.type in ("reset", "leaf", "compaction"):
            return "known"
        return "header" if line.type in _BOOKKEEPING else self.unknown(line.type)

    def branch_off(self, line: Line) -> None:
        self.branches.keep_up_to(line.target_id if line.type == "leaf" else line.parent_id or "")
        self.branches.link(line.id or "")

    def _message(self, line: Line, message: Message) -> Kind:
        if not self.state.session:
            self.begin(self.name, None)
        content = decode(_CONTENTS, message.content) if message.role in ("user", "assistant") else []
        blocks = [Block("text", content)] if isinstance(content, str) else content or []
        if message.role == "user":
            self.prompt(line, message, "\n".join(block.text for block in blocks if block.text))
        else:
            self.branches.link(line.id or "", line.parent_id)
        if message.role == "assistant":
            self.reply(line, message, blocks)
        elif message.role == "toolResult":
            self._result(line, message)
        elif message.role not in _ROLES:
            self.unknown(f"message/{message.role}")
        return self.unknown(f"message/{message.role}") if content is None else "known"

    def _result(self, line: Line, message: Message) -> None:
        call = self.called(message.tool_call_id)
        if call is None or call.tool not in self.shell_tools:
            return
        details = decode(_DETAILS, message.details) or Details()
        if details.exit_code is not None:
            is_ok = details.exit_code == 0
        elif message.is_error and _EXIT_CODE.search(own_output(text_in(message.content))):
            is_ok = False
        elif message.is_error is False and details.status in (None, "completed"):
            is_ok = True
        else:
            return  # It was refused or stopped, or still runs.
        stamp = line.timestamp or message.timestamp
        self.ended(call.arguments.command_line(), is_ok, lambda: text_in(message.content), stamp, line.id or "")
