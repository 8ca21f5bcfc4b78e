"""Turning OpenClaw's records into the owner's conversation."""

import os
import re
from collections.abc import Iterator
from functools import partial

import msgspec

from openmem.errors import OwnerUnknown
from openmem.hosts.base import Event, Transcript
from openmem.hosts.entries import Block, EntryParser, Envelope, Line, Message
from openmem.hosts.lines import decode, open_log
from openmem.hosts.openclaw.agents import agent_at, heartbeat_prompts
from openmem.hosts.openclaw.files import index_entry, is_in_use, stem_of
from openmem.hosts.openclaw.paths import DATABASE
from openmem.hosts.openclaw.senders import (
    CRON,
    SUBAGENT,
    Sender,
    is_group_key,
    is_machines,
    recipient_of,
    split_preamble,
)
from openmem.hosts.parsing import Kind
from openmem.hosts.reading import read_log
from openmem.hosts.state import State
from openmem.hosts.text import without_spans
from openmem.hosts.unattended import GROUPS, UNATTENDED, kinds_of
from openmem.models import Turn
from openmem.settings import Settings

_OLD_STUB = "openmem:compressed-stub"
_HEARTBEAT_REPLY = "HEARTBEAT_OK"
_SILENT_REPLIES = (_HEARTBEAT_REPLY, "NO_REPLY")
_DELIVERY_TAGS = re.compile(r"\[\[\s*(?:reply_to|audio_as_voice)[^\]\n]{0,80}\]\]|</?final>")


class NestedCall(msgspec.Struct):
    """The arguments of `tool_call`, through which the model reaches tools that are not listed."""

    id: str = ""
    args: msgspec.Raw = msgspec.Raw(b"{}")


_NESTED_CALLS = msgspec.json.Decoder(NestedCall)


def read_session(source: Transcript, cursor: str | None, rules: str, settings: Settings) -> Iterator[Event]:
    parser = partial(OpenClawParser, source, settings)
    if source.path.endswith(DATABASE):
        from openmem.hosts.openclaw.database import SessionLog, open_database

        with open_database(source.path) as database:
            session = SessionLog(database, source)
            yield from read_log(session, cursor, rules, partial(parser, session.key, session.chat_type))
    else:
        with open_log(source.path) as log:
            yield from read_log(log, cursor, rules, partial(parser, *index_entry(source.path)))


class Doubt:
    """A message whose sender only a later record names, and the turns that wait for the answer."""

    def __init__(self, flag: bool | None, sender: Sender, has_blocks: bool) -> None:
        self.flag, self.sender = flag, sender
        # Only the versions that write a prompt as a list of blocks name its sender in a runtime-context record.
        self.awaits_context = has_blocks and flag is None and sender.id is None
        self.turns: list[Turn] = []


class OpenClawParser(EntryParser):
    """Its marks, each of which is set once the thing has been seen:

    asked: a prompt. subagent, cron: such a first prompt, and no turn since. unanswered: a prompt, and no reply since.
    senders: a sender's id. owner: the owner on a channel. unsure: a sender who may or may not be the owner.
    flagged: a prompt flagged as the owner's. flagged last: the latest one. delivered: a reply sent to a direct chat.
    spawned: the start of a subagent.
    """

    shell_tools = ("exec", "bash")
    edit_tools = ("edit", "write", "apply_patch")
    todo_tools = ("update_plan",)

    def __init__(self, source: Transcript, settings: Settings, key: str, chat_type: str, state: State) -> None:
        super().__init__(source.path, settings, state)
        agent = agent_at(os.path.dirname(source.path))
        self.chats = agent.chats(key)
        self.name = source.part or stem_of(source.path)
        self.host_owners = agent.config.owners
        self.owners = settings.owners + self.host_owners
        self.doubt: Doubt | None = None
        self.heartbeats = heartbeat_prompts(os.path.dirname(source.path))
        state.is_group |= is_group_key(key) or chat_type in GROUPS
        state.is_skipped |= bool(kinds_of(key) & UNATTENDED)

    def take(self, line: Line) -> Kind:
        if line.custom_type == _OLD_STUB:
            if not self.state.session:
                self.begin(self.name, None)
            return "stub"
        if line.type == "reset":
            self._settle()
        kind = super().take(line)
        if line.custom_type == "openclaw.runtime-context" and isinstance(line.content, str):
            self._learn(split_preamble(line.content)[0])
        return kind

    def branch_off(self, line: Line) -> None:
        self._settle()
        self.state.marks.discard("unanswered")
        super().branch_off(line)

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

    def prompt(self, line: Line, message: Message, text: str) -> None:
        self._settle()
        marks, envelope = self.state.marks, message.envelope or Envelope()
        sender, text = split_preamble(text, is_bare=envelope.sender_is_owner is not None)
        if "asked" not in marks and envelope.sender_id is None:
            marks |= {"subagent"} if text.startswith(SUBAGENT) else {"cron"} if text.startswith(CRON) else set()
        marks.add("asked")
        marks.discard("flagged last")
        is_routed = message.provenance is not None and message.provenance.kind not in (None, "external_user")
        self.state.is_muted = True
        if is_routed or is_machines(text) or text.startswith(self.heartbeats):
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
        self.say("owner", self.typed(text), line.timestamp or message.timestamp, line.id or "")
        if flag or envelope.sender_id is not None:
            self._settle()

    def reply(self, line: Line, message: Message, blocks: list[Block]) -> None:
        marks = self.state.marks
        if message.model in ("delivery-mirror", "gateway-injected"):
            if message.mirror:
                self._delivered(recipient_of(message.mirror.source_message_id))
            return
        marks.discard("unanswered")
        if self.doubt and self.doubt.flag is None:
            if self.doubt.sender.id is None and any((block.text or "").strip() == _HEARTBEAT_REPLY for block in blocks):
                self.doubt.turns.clear()
            self._settle()
        if self.state.is_muted or (message.envelope and (message.envelope.run_id or "").startswith("announce:")):
            return
        super().reply(line, message, [self._plain(block) for block in blocks])
        # A subagent's report can leave no record but the answer to it, which then follows a finished reply.
        self.state.is_muted = message.stop_reason == "stop" and "spawned" in marks

    def _plain(self, block: Block) -> Block:
        """Return a block as pi would have it."""
        if block.type == "text" and block.text:
            text = _DELIVERY_TAGS.sub("", without_spans(block.text, "think")).strip()
            return Block("text", "" if text in _SILENT_REPLIES else text)
        if block.name == "tool_call" and (nested := decode(_NESTED_CALLS, block.arguments)):
            block = Block("toolCall", name=nested.id.rpartition(":")[2], arguments=nested.args)
        if block.name == "sessions_spawn":
            self.state.marks.add("spawned")
        return block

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
