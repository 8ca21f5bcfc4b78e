"""Claude Code's records."""

import os
import re

import msgspec

from openmem.hosts.content import text_in
from openmem.hosts.lines import decode, records_in
from openmem.hosts.parsing import Call, Kind, Parser, Stamp

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (?!137|143)\d")  # With those two, it was stopped.
_REFUSAL = re.compile(r"The user doesn't want to proceed with this tool use\..{0,300}? the user said:\n(.*)", re.S)
_BOOKKEEPING = (
    "attachment",
    "system",
    "summary",
    "progress",
    "mode",
    "permission-mode",
    "last-prompt",
    "queue-operation",
    "ai-title",
    "custom-title",
    "cost-state",
    "tools-used",
    "tag",
    "pr-link",
    "worktree-state",
    "call-started",
    "declined-call",
    "bridge-session",
    "fork-context-ref",
    "memory-mode",
    "repl-mode",
    "api-request",  # This and those below each begin several names.
    "file-history-",
    "agent-",
    "atis-",
)


class Block(msgspec.Struct, gc=False):
    type: str = ""
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: msgspec.Raw = msgspec.Raw(b"{}")
    tool_use_id: str | None = None
    is_error: bool | None = None
    content: msgspec.Raw = msgspec.Raw(b'""')


class Annotation(msgspec.Struct, gc=False):
    notes: str = ""


class ToolResult(msgspec.Struct, rename="camel", gc=False):
    """What the host knows of a tool's result, beside the text that the model gets."""

    interrupted: bool | None = None
    background_task_id: str | None = None
    task: dict[str, object] | None = None
    answers: dict[str, str] = {}
    annotations: dict[str, Annotation] = {}
    response: str = ""


_RESULTS = msgspec.json.Decoder(ToolResult)


class Message(msgspec.Struct, gc=False):
    content: str | list[Block] | None = None
    model: str | None = None


class Origin(msgspec.Struct, gc=False):
    kind: str = "human"


class Attachment(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    prompt: str | list[Block] | None = None
    command_mode: str | None = None
    origin: Origin | str | None = None
    is_meta: bool | None = None


class Line(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    uuid: str | None = None
    parent_uuid: str | None = ""
    leaf_uuid: str | None = None
    session_id: str | None = None
    timestamp: Stamp = None
    cwd: str | None = None
    git_branch: str | None = None
    entrypoint: str | None = None
    prompt_source: str | None = None
    origin: Origin | str | None = None
    message: Message | str | None = None
    attachment: Attachment | None = None
    is_meta: bool | None = None
    is_sidechain: bool | None = None
    is_compact_summary: bool | None = None
    is_api_error_message: bool | None = None
    tool_use_result: msgspec.Raw = msgspec.Raw(b"{}")
    plan_content: str | None = None
    plan_feedback: str | None = None
    ai_title: str | None = None
    custom_title: str | None = None
    openmem: dict[str, object] | None = None


class ClaudeCodeParser(Parser[Line]):
    """Its marks, each of which is set once the thing has been seen:

    asked: a prompt. rooted: a first prompt with no parent. linked: a reply with a parent. named: the owner's title.
    """

    decoder = msgspec.json.Decoder(Line)
    shell_tools = ("Bash", "PowerShell")
    edit_tools = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    todo_tools = ("TodoWrite", "TaskCreate", "TaskUpdate")
    question_tools = ("AskUserQuestion", "ExitPlanMode")

    def take(self, line: Line) -> Kind:
        if line.is_sidechain:
            return "known"
        if line.type in ("user", "assistant") and isinstance(line.message, Message):
            if not self.state.session:
                self.begin(_session_of(self.path, line), line.cwd)
            self.work_in(line.cwd, line.git_branch)
            if line.type == "assistant":
                self._reply(line, line.message)
            elif line.openmem is None:
                self._prompt(line, line.message)
            else:
                self._seal()
                self._link(line)
                return "stub"
            return "known"
        if line.subtype == "compact_boundary":
            self._seal()
        self._link(line)
        if line.attachment and line.attachment.type == "queued_command" and self.state.session:
            self._interjection(line, line.attachment)
        if line.custom_title or (line.ai_title and "named" not in self.state.marks):
            self.title = line.custom_title or line.ai_title
            self.state.marks |= {"named"} if line.custom_title else set()
        if line.type in ("user", "assistant") or (line.message and line.uuid):
            return self.unknown(line.type)
        if not line.type.startswith(_BOOKKEEPING):
            self.unknown(line.type)
        return "header" if line.session_id or line.leaf_uuid or line.type == "file-history-snapshot" else "unknown"

    def _seal(self) -> None:
        self.branches.seal()
        self.state.marks.discard("rooted")

    def _link(self, line: Line) -> None:
        if line.uuid:
            self.branches.link(line.uuid, line.parent_uuid)

    def _prompt(self, line: Line, message: Message) -> None:
        blocks = _blocks(message.content)
        results = [block for block in blocks if block.type == "tool_result"]
        if not _is_human(line.origin) or line.prompt_source == "system":
            self.state.is_muted = True
        elif not (results or line.is_meta or line.is_compact_summary):
            prompt = _text_of(blocks)
            is_scripted = line.entrypoint.startswith("sdk") if line.entrypoint else line.prompt_source == "sdk"
            if is_scripted:
                self.skip_if_driven(prompt)
            text = self.typed(prompt)
            if text or "<pasted_content" in prompt:
                self._ask(line, text, is_scripted and line.origin is None and line.prompt_source != "typed")
                return
        self._link(line)
        for result in results:
            if call := self.called(result.tool_use_id):
                self._result(line, call, result)

    def _ask(self, line: Line, text: str, is_headless: bool) -> None:
        marks = self.state.marks
        self.state.is_headless = is_headless and (self.state.is_headless or "asked" not in marks)
        if line.uuid and not self.branches.knows(line.uuid):
            if line.parent_uuid is None and "asked" not in marks:
                marks.add("rooted")
            elif line.parent_uuid is None and marks >= {"rooted", "linked"}:
                self.branches.keep_up_to(None)  # The very first prompt was edited.
            self.branches.ask(line.uuid, line.parent_uuid, line.uuid)
        marks.add("asked")
        if line.plan_content:  # The host opens a cleared context with the model's plan, as a prompt.
            self.say("assistant", line.plan_content, line.timestamp, line.uuid or "")
            text = line.plan_feedback or ""
        self.say("owner", text, line.timestamp, line.uuid or "")

    def _interjection(self, line: Line, queued: Attachment) -> None:
        """Take a prompt that was typed while the agent worked; it gets no `user` record."""
        if queued.command_mode in (None, "prompt") and _is_human(queued.origin) and not queued.is_meta:
            self.work_in(line.cwd)
            self.say("owner", self.typed(_text_of(_blocks(queued.prompt))), line.timestamp, line.uuid or "")

    def _reply(self, line: Line, message: Message) -> None:
        self._link(line)
        if line.parent_uuid:
            self.state.marks.add("linked")
        if line.is_api_error_message or message.model == "<synthetic>":
            return
        for block in _blocks(message.content):
            if block.type == "tool_use":
                self.call(block.name, block.input, line.timestamp, line.uuid or "", block.id or "")
            elif block.type == "text" and block.text:
                self.say("assistant", block.text, line.timestamp, line.uuid or "")

    def _result(self, line: Line, call: Call, block: Block) -> None:
        where, given = (line.timestamp, line.uuid or ""), call.arguments
        if block.is_error:
            output = text_in(block.content)
            if call.tool in self.shell_tools and _EXIT_CODE.match(output):
                self.ended(given.command_line(), False, lambda: output, *where)
            elif refusal := _REFUSAL.match(output):
                self.answered("", refusal[1].partition("\n\nNote: ")[0], *where)
        elif call.tool not in self.edit_tools:
            result = decode(_RESULTS, line.tool_use_result) or ToolResult()
            if call.tool in self.shell_tools and not (result.interrupted or result.background_task_id):
                self.ended(given.command_line(), True, lambda: text_in(block.content), *where)
            elif call.tool in ("TaskCreate", "TaskUpdate"):
                change = {"id": given.taskId, "subject": given.subject, "status": given.status}
                self.planned([{k: v for k, v in change.items() if v} | (result.task or {})], *where, merges=True)
            elif call.tool == "AskUserQuestion":
                for question, answer in result.answers.items():
                    notes = result.annotations.get(question, Annotation()).notes
                    self.answered(question, f"{answer.replace('[No preference]', '')}\n{notes}", *where)
                self.answered("", result.response, *where)


def _is_human(origin: Origin | str | None) -> bool:
    return origin is None or (origin if isinstance(origin, str) else origin.kind) == "human"


def _blocks(content: str | list[Block] | None) -> list[Block]:
    return [Block("text", content)] if isinstance(content, str) else content or []


def _text_of(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks if block.type == "text" and block.text)


def _session_of(path: str, line: Line) -> str:
    # The host resumes by the file's name, and records that a fork copied can bear the parent's id.
    stem = os.path.basename(path).removesuffix(".jsonl")
    return stem if _UUID.fullmatch(stem) else line.session_id or stem


def stub_for(path: str, note: str) -> bytes | None:
    """Return one `user` record, the only one-line file that the host will resume."""
    first = last = None
    for line in records_in(path, ClaudeCodeParser.decoder):
        if line.type in ("user", "assistant") and not line.is_sidechain:
            first, last = first or line, line
    if first is None or last is None:
        return None
    stub = {
        "parentUuid": None,
        "isSidechain": False,
        "type": "user",
        "uuid": last.uuid,  # Turns that are added to the stub then follow on from the original, once it is restored.
        "timestamp": last.timestamp,
        "sessionId": _session_of(path, first),
        "cwd": first.cwd,
        "gitBranch": last.git_branch or "HEAD",
        "message": {"role": "user", "content": note},
        "openmem": {"stub": 1},
    }
    return msgspec.json.encode(stub) + b"\n"
