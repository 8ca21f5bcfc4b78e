"""Gemini CLI's records.

`removeIds` is ignored: `/compress` and resuming use it to take turns from the model that the owner did not take back.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from openmem.errors import Unreadable
from openmem.hosts.gemini_cli.paths import root
from openmem.hosts.lines import WholeFileLog, decode, records_in
from openmem.hosts.parsing import Kind, Parser, Stamp
from openmem.hosts.text import digest, seconds, without_spans
from openmem.hosts.tools import Arguments, own_output

MAX_OBJECT_BYTES = 32 * 2**20
STUB_ID = "openmem-stub"
_SUMMARY = "<state_snapshot>"
_INJECTED = ("I ran the following shell command:", "System: Please continue")
_EXIT_CODE = re.compile(r"^Exit Code: (-?\d+)$", re.M)
_FILES_FOLLOW = "--- Content from referenced files ---"


class Part(msgspec.Struct, rename="camel", gc=False):
    text: str | None = None
    thought: object = None
    function_response: msgspec.Raw = msgspec.Raw()


class Call(msgspec.Struct, gc=False):
    name: str | None = None
    status: str | None = None
    args: msgspec.Raw = msgspec.Raw(b"{}")
    result: msgspec.Raw = msgspec.Raw(b"[]")


class Output(msgspec.Struct, gc=False):
    output: str = ""
    error: str = ""


class Response(msgspec.Struct, gc=False):
    response: Output


class Result(msgspec.Struct, rename="camel", gc=False):
    function_response: Response | None = None


class Answers(msgspec.Struct, gc=False):
    answers: dict[int, str]


_RESULTS = msgspec.json.Decoder(list[Result])
_ANSWERS = msgspec.json.Decoder(Answers)


Content = str | Part | list[Part | str] | None


class Line(msgspec.Struct, rename="camel", gc=False):
    """A header, a message or a change."""

    session_id: str | None = None
    project_hash: str | None = None
    start_time: Stamp = None
    last_updated: Stamp = None
    kind: str | None = None
    summary: str | None = None
    messages: "list[Line] | None" = None
    openmem: dict[str, object] | None = None
    id: str | None = None
    type: str = ""
    timestamp: Stamp = None
    content: Content = None
    display_content: Content = None
    tool_calls: list[Call] | None = None
    changes: "Line | None" = msgspec.field(default=None, name="$set")
    patch: msgspec.Raw = msgspec.field(default=msgspec.Raw(), name="$patch")
    rewind_to: str | None = msgspec.field(default=None, name="$rewindTo")


class ObjectLog(WholeFileLog):
    def lines(self, place: str | None) -> Iterator[bytes]:
        if os.fstat(self.file.fileno()).st_size > MAX_OBJECT_BYTES:
            raise Unreadable(f"{self.name} is one JSON object of over 32 MiB; resume it in Gemini CLI to convert it.")
        return iter(filter(None, [self.file.read()]))


class GeminiParser(Parser[Line]):
    decoder = msgspec.json.Decoder(Line)
    shell_tools = ("run_shell_command",)
    edit_tools = ("write_file", "replace")
    todo_tools = ("write_todos",)
    question_tools = ("ask_user",)
    _summarised_at: int | None = None  # Set while `/compress` appends its copies of recent messages.
    _last_reply: frozenset[tuple[str, str]] = frozenset()

    def take(self, line: Line) -> Kind:
        if line.session_id and not line.type:
            self._header_line(line, line.session_id)
            return "stub" if line.openmem is not None else "known" if line.messages else "header"
        if not self.state.session:
            return "unknown"
        if line.type in ("user", "gemini", "info", "error", "warning"):
            self._message(line)
        elif line.rewind_to:
            self.branches.drop_from(line.rewind_to)
        elif line.changes:
            self._changes(line.changes)
            return "known" if line.changes.messages else "header"
        elif line.patch:
            self._summarised_at = None
        else:
            return self.unknown(line.type)
        return "known"

    def finish(self) -> None:
        self.is_undecided = self._summarised_at is not None
        super().finish()

    def _header_line(self, header: Line, session: str) -> None:
        if not self.state.session:
            self.begin(session, _project_folder(self.path, header.project_hash))
            self.state.is_skipped |= header.kind == "subagent"
        self._changes(header)

    def _changes(self, changes: Line) -> None:
        self.title = changes.summary or self.title
        for number, message in enumerate(messages := changes.messages or []):
            messages[number] = Line()  # An old session is one record; its text must not be held twice.
            if message.id != STUB_ID:
                self.branches.need_history()
                if not (message.id and self.branches.knows(message.id)):
                    self._message(message)

    def _message(self, message: Line) -> None:
        event_id, at = message.id or "", seconds(message.timestamp) or 0
        text = _prompt_in(message) if message.type == "user" else ""
        if text.startswith(_SUMMARY) or (_SUMMARY in text and text.endswith("</state_snapshot>")):
            self._summarised_at = at
        elif self._summarised_at is not None and at > self._summarised_at + 1:
            self._summarised_at = None
        is_copy = self._summarised_at is not None
        if text and not is_copy and not text.startswith(_INJECTED):
            if event_id and self.branches.knows(event_id):
                return
            self.skip_if_driven(text)
            if text := self.typed(text):
                self.branches.ask(event_id or digest(text), None, object())
                self.say("owner", text, message.timestamp, event_id)
                return
        self.branches.link(event_id)
        if message.type == "gemini" and not is_copy:
            self._reply(message, event_id)

    def _reply(self, message: Line, event_id: str) -> None:
        """Take what is new in a reply, which is written again each time one of its tool calls moves on."""
        text = "".join(part.text or "" for part in _parts(message.content) if not part.thought)
        done = {
            f"{number}": call
            for number, call in enumerate(message.tool_calls or ())
            if call.status in (None, "success") or (call.status == "error" and call.name in self.shell_tools)
        }
        seen, self._last_reply = self._last_reply, frozenset((event_id, key) for key in (f"text {text}", *done))
        if (event_id, f"text {text}") not in seen:
            self.say("assistant", text, message.timestamp, event_id)
        for number, call in done.items():
            if (event_id, number) not in seen:
                self.call(call.name, call.args, message.timestamp, event_id, "latest")
                if known := self.called("latest"):
                    self._result(call, known.arguments, message.timestamp, event_id)

    def _result(self, call: Call, given: Arguments, stamp: Stamp, event_id: str) -> None:
        if call.name not in self.shell_tools + self.question_tools:
            return
        responses = [each.function_response for each in decode(_RESULTS, call.result) or ()]
        output = "\n".join(each.response.output or each.response.error for each in responses if each)
        if call.name in self.question_tools:
            if answered := decode(_ANSWERS, output[output.find("{") : output.rfind("}") + 1].encode()):
                for number, question in enumerate(given.asked()):
                    self.answered(question, answered.answers.get(number, ""), stamp, event_id)
        # The code follows the output, and is left out when it is 0.
        elif codes := _EXIT_CODE.findall(own_output(output)[-500:]):
            self.ended(given.command_line(), codes[-1] == "0", lambda: output, stamp, event_id)
        elif call.status == "success" and "Output: " in output[:200] and "\nSignal: " not in output[-500:]:
            self.ended(given.command_line(), True, lambda: output, stamp, event_id)


def _parts(content: Content) -> list[Part]:
    parts = content if isinstance(content, list) else [content or ""]
    return [Part(part) if isinstance(part, str) else part for part in parts]


def _prompt_in(message: Line) -> str:
    parts = _parts(message.display_content or message.content)
    if any(part.function_response for part in parts):
        return ""
    text = next((part.text for part in parts if part.text), "")
    return without_spans(text, "hook_context").partition(_FILES_FOLLOW)[0].strip()


def _hash_of(folder: str) -> str:
    return hashlib.sha256(folder.encode(errors="replace")).hexdigest()


def _project_folder(path: str, project_hash: str | None) -> str | None:
    """The records name no folder, only its hash."""
    project = Path(path).parent.parent
    with suppress(OSError, ValueError):
        return (project / ".project_root").read_text(encoding="utf-8").strip()
    for index in (project.parent.parent / "projects.json", root() / "projects.json"):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for folder in json.loads(index.read_bytes())["projects"]:
                if _hash_of(folder) == project_hash:
                    return str(folder)
    return None


def stub_for(path: str, note: str) -> bytes | None:
    """Return the header with one message inside. The host deletes a session that has none."""
    lines = records_in(path, GeminiParser.decoder)
    header = next(lines, None)
    if header is None or not header.session_id or header.kind == "subagent":
        return None
    updated, title = header.last_updated, header.summary
    for line in lines:
        changes = line.changes or line
        updated, title = changes.last_updated or line.timestamp or updated, changes.summary or title
    stub = {
        "sessionId": header.session_id,
        "projectHash": header.project_hash,
        "startTime": header.start_time,
        "lastUpdated": updated,
        "kind": "main",
        **({"summary": title} if title else {}),
        "openmem": {"stub": 1},
        "messages": [{"id": STUB_ID, "timestamp": updated, "type": "user", "content": [{"text": note}]}],
    }
    return msgspec.json.encode(stub) + b"\n"
