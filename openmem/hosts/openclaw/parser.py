"""Turning OpenClaw's records into the owner's conversation."""

import os
import re
from collections.abc import Iterator
from functools import partial

from msgspec import Raw

from openmem.errors import OwnerUnknown
from openmem.hosts.base import Event, Transcript
from openmem.hosts.lines import decode, open_log
from openmem.hosts.openclaw.agents import agent_at
from openmem.hosts.openclaw.files import index_entry, is_in_use, stem_of
from openmem.hosts.openclaw.paths import DATABASE
from openmem.hosts.openclaw.records import LINES, NESTED_CALLS, Block, Envelope, Line, Message, blocks_of
from openmem.hosts.openclaw.senders import (
    CRON,
    MACHINE_PROMPTS,
    SUBAGENT,
    Sender,
    is_group_key,
    recipient_of,
    split_preamble,
)
from openmem.hosts.parsing import Kind, Parser, Stamp, State, parse
from openmem.hosts.text import without_spans
from openmem.models import Turn
from openmem.settings import Settings

_OLD_STUB = "openmem:compressed-stub"
_BOOKKEEPING = ("custom", "custom_message", "model_change", "thinking_level_change", "label", "session_info")
_UNATTENDED_KEY = re.compile(r"agent:[^:]*:(?:subagent|cron|hook|acp):")
_SILENT_REPLIES = ("HEARTBEAT_OK", "NO_REPLY")
_DELIVERY_TAGS = re.compile(r"\[\[\s*(?:reply_to|audio_as_voice)[^\]\n]{0,80}\]\]|</?final>")


def read_session(source: Transcript, cursor: str | None, rules: str, settings: Settings) -> Iterator[Event]:
    parser = partial(OpenClawParser, source, settings)
    if source.path.endswith(DATABASE):
        from openmem.hosts.openclaw.database import SessionLog, connect

        with connect(source.path) as database:
            session = SessionLog(database, source)
            yield from parse(session, cursor, rules, partial(parser, session.key, session.chat_type))
    else:
        with open_log(source.path) as log:
            yield from parse(log, cursor, rules, partial(parser, *index_entry(source.path)))


class Doubt:
    """A message whose sender only a later record names, and the turns that wait for the answer."""

    def __init__(self, flag: bool | None, sender: Sender, has_blocks: bool) -> None:
        self.flag, self.sender = flag, sender
        # Only the versions that write a prompt as a list of blocks name its sender in a runtime-context record.
        self.awaits_context = has_blocks and flag is None and sender.id is None
        self.turns: list[Turn] = []


class OpenClawParser(Parser[Line]):
    """Its marks, each of which is set once the thing has been seen:

    asked: a prompt. subagent, cron: such a first prompt, and no turn since. unanswered: a prompt, and no reply since.
    senders: a sender's id. owner: the owner on a channel. unsure: a sender who may or may not be the owner.
    flagged: a prompt flagged as the owner's. flagged last: the latest one. delivered: a reply sent to a direct chat.
    spawned: the start of a subagent.
    """

    decoder = LINES
    shell_tools = ("exec", "bash")
    edit_tools = ("edit", "write", "apply_patch")

    def __init__(self, source: Transcript, settings: Settings, key: str, chat_type: str, state: State) -> None:
        super().__init__(source.path, settings, state)
        agent = agent_at(os.path.dirname(source.path))
        self.chats = agent.chats(key)
        self.name = source.part or stem_of(source.path)
        self.host_owners = agent.config.owners
        self.owners = settings.owners + self.host_owners
        self.doubt: Doubt | None = None
        state.is_group |= is_group_key(key) or chat_type in ("group", "channel", "room")
        state.is_skipped |= bool(_UNATTENDED_KEY.match(key))

    def take(self, line: Line) -> Kind:
        if line.type == "session":
            if not self.state.session:
                self.begin(line.id or self.name, line.cwd)
            return "header" if line.openmem is None else "stub"
        if line.custom_type == _OLD_STUB:
            self._begin_without_header()
            return "stub"
        if line.type == "message" and line.message and line.message.role:
            return self._message(line, line.message)
        if line.type in ("leaf", "branch_summary") and line.append_mode != "side":
            self._settle()
            self.state.marks.discard("unanswered")
            self.branches.keep_up_to(line.target_id if line.type == "leaf" else line.parent_id or "")
            self.branches.link(line.id or "")
            return "known"
        self.branches.link(line.id or "", line.parent_id)
        if line.type == "reset":
            self._settle()
            self.state.is_after_reset = True
        elif line.custom_type == "openclaw.runtime-context" and isinstance(line.content, str):
            self._learn(split_preamble(line.content)[0])
        if line.type in ("reset", "leaf", "compaction"):
            return "known"
        return "header" if line.type in _BOOKKEEPING else "unknown"

    def miss(self, line: bytes) -> None:
        if self.doubt and self.doubt.awaits_context and ("senders" in self.state.marks or b'"custom_mess' in line[:40]):
            self.doubt, self.state.is_muted = None, True  # That line may name someone else.
            self.is_undecided = not line.endswith(b"\n")

    def finish(self) -> None:
        marks = self.state.marks
        if self.doubt:
            self.is_undecided = True
            if self.doubt.awaits_context and ("senders" in marks or is_in_use(self.path)):
                self.doubt, self.is_whole = None, False
            self._settle()
        # The host flags its own front ends as the owner even when it knows no owner, so a flag with no sender proves
        # something only in a transcript that names no senders for channels either.
        is_flag_proof = "flagged" in marks and "delivered" not in marks and not self.path.endswith(DATABASE)
        if "unsure" in marks and "owner" not in marks and not is_flag_proof:
            raise OwnerUnknown(
                f"Nothing says which sender in OpenClaw session {self.state.session} is you; name yourself in the "
                f'`owners` setting, as in ["telegram:1001"], or in OpenClaw\'s `commands.ownerAllowFrom`.'
            )
        if not marks & {"subagent", "cron"}:
            super().finish()

    def emit(self, turn: Turn) -> None:
        if self.doubt:
            self.doubt.turns.append(turn)
        else:
            self.state.marks -= {"subagent", "cron"}
            super().emit(turn)

    def _begin_without_header(self) -> None:
        if not self.state.session:
            self.begin(self.name, None)

    def _message(self, line: Line, message: Message) -> Kind:
        self._begin_without_header()
        blocks = blocks_of(message) if message.role in ("user", "assistant") else []
        if message.role == "user":
            self._prompt(line, message, "\n".join(block.text for block in blocks or () if block.text))
        else:
            self.branches.link(line.id or "", line.parent_id)
        if message.role == "assistant":
            self._reply(line, message, blocks or [])
        return "unknown" if blocks is None else "known"

    def _prompt(self, line: Line, message: Message, text: str) -> None:
        self._settle()
        marks, envelope = self.state.marks, message.envelope or Envelope()
        sender, text = split_preamble(text, is_bare=envelope.sender_is_owner is not None)
        if "asked" not in marks and envelope.sender_id is None:
            marks |= {"subagent"} if text.startswith(SUBAGENT) else {"cron"} if text.startswith(CRON) else set()
        marks.add("asked")
        marks.discard("flagged last")
        is_routed = message.provenance is not None and message.provenance.kind not in (None, "external_user")
        self.state.is_muted = True
        if is_routed or text.startswith(MACHINE_PROMPTS):
            self.branches.link(line.id or "", line.parent_id)
            return
        # The host branches around a prompt that got no reply, and that is no rewind.
        parent = None if "unanswered" in marks else line.parent_id
        marks.add("unanswered")
        if not self.branches.ask(line.id or "", parent, (hash(text), message.timestamp or line.id)):
            return  # The host wrote the branch again under new ids, to shorten a tool result.
        flag = envelope.sender_is_owner
        marks |= {"flagged", "flagged last"} if flag else set()
        if flag is not None or envelope.sender_id is not None:
            channel = envelope.transport.channel if envelope.transport else None
            sender = Sender(None if envelope.sender_id is None else str(envelope.sender_id), channel)
        self.state.is_muted, self.doubt = False, Doubt(flag, sender, memoryview(message.content)[0] == ord("["))
        self.say("owner", text, line.timestamp or message.timestamp, line.id or "")
        if flag or envelope.sender_id is not None:
            self._settle()

    def _reply(self, line: Line, message: Message, blocks: list[Block]) -> None:
        marks = self.state.marks
        if message.model in ("delivery-mirror", "gateway-injected"):
            if message.mirror:
                self._delivered(recipient_of(message.mirror.source_message_id))
            return
        marks.discard("unanswered")
        if self.doubt and self.doubt.flag is None:
            self._settle()
        if self.state.is_muted or (message.envelope and (message.envelope.run_id or "").startswith("announce:")):
            return
        stamp, event_id = line.timestamp or message.timestamp, line.id or ""
        for block in blocks:
            if block.type == "text" and block.text:
                text = _DELIVERY_TAGS.sub("", without_spans(block.text, "think")).strip()
                self.say("assistant", "" if text in _SILENT_REPLIES else text, stamp, event_id)
            elif block.name == "tool_call" and (nested := decode(NESTED_CALLS, block.arguments)):
                self._use(nested.id.rpartition(":")[2], nested.args, stamp, event_id)
            elif block.type == "toolCall":
                self._use(block.name, block.arguments, stamp, event_id)
        # A subagent's report can leave no record but the answer to it, which then follows a finished reply.
        self.state.is_muted = message.stop_reason == "stop" and "spawned" in marks

    def _use(self, tool: str | None, arguments: Raw, stamp: Stamp, event_id: str) -> None:
        if tool == "sessions_spawn":
            self.state.marks.add("spawned")
        self.call(tool, arguments, stamp, event_id)

    def _delivered(self, recipient: Sender) -> None:
        marks = self.state.marks
        if recipient.id is not None and "unanswered" in marks:
            return  # The reply to an earlier message, delivered late.
        if recipient.id is not None:
            marks |= {"delivered", "owner"} if "flagged last" in marks else {"delivered"}
        self._learn(recipient)

    def _learn(self, sender: Sender) -> None:
        self.state.is_group |= sender.is_in_group
        if self.doubt and sender.id is not None:
            self.doubt.sender = sender
            self._settle()

    def _settle(self) -> None:
        doubt, self.doubt = self.doubt, None
        if doubt is None:
            return
        self.state.is_group |= doubt.sender.is_in_group
        if self._is_owner(doubt.flag, doubt.sender):
            for turn in doubt.turns:
                self.emit(turn)
        else:
            self.state.is_muted = True

    def _is_owner(self, flag: bool | None, sender: Sender) -> bool:
        marks = self.state.marks
        if sender.id is None and flag is None:
            return "subagent" not in marks
        if sender.id is not None:
            marks.add("senders")
        if flag or sender.is_among(self.owners):
            if sender.id is not None:
                marks.add("owner")
            return True
        if not (self.owners if sender.id else self.host_owners) and "subagent" not in marks:
            marks.add("unsure")
        return False
