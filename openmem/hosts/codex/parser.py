"""Codex's records, paginated and old.

Only `event_msg` records say what was typed: the `response_item` copies hold injected text as well.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

import msgspec

from openmem.errors import Unreadable
from openmem.hosts.base import Rewind
from openmem.hosts.codex.files import earlier_rollouts
from openmem.hosts.codex.paths import root
from openmem.hosts.codex.prompts import PLAN, request_in, without_imported_tools
from openmem.hosts.content import text_in
from openmem.hosts.lines import decode, records_in
from openmem.hosts.parsing import Kind, Parser, Stamp
from openmem.hosts.state import State
from openmem.hosts.templates import Template, templates_in
from openmem.hosts.text import MAX_TURN_CHARS, fit
from openmem.hosts.tools import command_line, patched_paths
from openmem.models import Turn

_BOOKKEEPING = ("turn_context", "compacted", "world_state", "token_usage_record", "inter_agent_communication_metadata")
_OTHER_ITEMS = (
    "Reasoning",
    "Plan",
    "McpToolCall",
    "DynamicToolCall",
    "CollabAgentToolCall",
    "SubAgentActivity",
    "ContextCompaction",
    "WebSearch",
    "ImageView",
    "ImageGeneration",
    "HookPrompt",
    "Extension",
    "EnteredReviewMode",
    "ExitedReviewMode",
)
_PROGRAMS_THREAD = re.compile("agent|automation|guardian|memory")  # In `thread_source`.
_PROGRAMS_TURN = re.compile("automation|heartbeat")  # In `turn_trigger`.
_OPENCLAW = re.compile("openclaw|acpx", re.I)  # In `originator`.
_IMPORTED_TURN = "external-import-turn-"
_UNKNOWN_TIME = 2**39  # In seconds. It counts as a wrong clock's.
_EXIT_CODE = re.compile(r"^(?:Exit code:|Process exited with code) (-?\d+)$", re.M)


class Part(msgspec.Struct, gc=False):
    text: str | None = None


class Item(msgspec.Struct, gc=False):
    type: str = ""
    id: str | None = None
    client_id: str | None = None
    content: list[Part | str] | str | None = None
    command: list[str] | str | None = None
    source: object = None
    status: object = None
    changes: dict[str, msgspec.Raw] | None = None
    exit_code: int | None = None
    aggregated_output: msgspec.Raw = msgspec.Raw(b'""')


class Git(msgspec.Struct, gc=False):
    branch: str | None = None
    repository_url: str | None = None


class Attribution(msgspec.Struct, gc=False):
    turn_trigger: object = None


class Answer(msgspec.Struct, gc=False):
    answers: list[str] = []


class Output(msgspec.Struct, gc=False):
    """The JSON that some tools answer with."""

    output: str = ""
    metadata: dict[str, object] = {}
    answers: dict[str, Answer] = {}


class Payload(msgspec.Struct, gc=False):
    type: str = ""
    id: str | None = None
    cwd: str | None = None
    source: object = None
    thread_source: object = None
    originator: object = None
    git: Git | None = None
    turn_attribution: Attribution | None = None
    started_at: object = None
    history_mode: str | None = None
    turn_id: str | None = None
    num_turns: int = 0
    message: object = None
    item: Item | None = None
    name: str | None = None
    call_id: str | None = None
    arguments: object = None
    input: object = None
    output: msgspec.Raw = msgspec.Raw(b'""')
    action: msgspec.Raw = msgspec.Raw(b"{}")


class Line(msgspec.Struct, gc=False):
    type: str = ""
    timestamp: Stamp = None
    ordinal: int | None = None
    payload: Payload | None = None


_OUTPUTS = msgspec.json.Decoder(Output)


class CodexParser(Parser[Line]):
    """Its marks: paginated, the format; imported and automated, the turn that is under way."""

    decoder = msgspec.json.Decoder(Line)
    shell_tools = ("shell", "shell_command", "exec_command", "container.exec")
    edit_tools = ("apply_patch",)
    todo_tools = ("update_plan",)
    question_tools = ("request_user_input",)
    _first_ordinal: int | None = None

    def saved_prompts(self) -> list[Template]:
        return templates_in([root() / "prompts", Path(self.state.folder or root(), ".codex/prompts")])

    def take(self, line: Line) -> Kind:
        payload = line.payload
        if payload is None:
            return self.unknown(line.type)
        if line.type == "session_meta":
            if not self.state.session:
                self._first_ordinal = line.ordinal
            self._meta(payload)
            return "header"
        if line.type not in ("event_msg", "response_item"):
            self.work_in(payload.cwd)
            return "header" if line.type in _BOOKKEEPING else self.unknown(line.type)
        if not self.state.session:
            return "unknown"  # Without its first line, nothing tells a subagent's rollout from the owner's.
        # The records of an imported turn bear the time of the import.
        stamp = None if "imported" in self.state.marks else line.timestamp
        if line.type == "event_msg":
            self._event(payload, stamp)
        else:
            self._tool(payload, stamp)
        return "known"

    def finish(self) -> None:
        abandoned = [] if self._first_ordinal is None or self.state.is_skipped else self._replaced(self._first_ordinal)
        super().finish()
        if abandoned:
            self.events.append(Rewind(tuple(abandoned)))

    def _replaced(self, ordinal: int) -> list[str]:
        """Return the turns in this thread's earlier rollouts from `ordinal` on, whose place this one takes."""
        event_ids = []
        for path in earlier_rollouts(self.path):
            earlier = CodexParser(path, self.settings, State())
            with suppress(Unreadable):  # That rollout's own reading reports it.
                for line in records_in(path, self.decoder):
                    earlier.take(line)
                    if (line.ordinal or 0) >= ordinal:
                        event_ids += [event.event_id for event in earlier.events if isinstance(event, Turn)]
                    earlier.events.clear()
                self.state.is_headless &= earlier.state.is_headless
        return event_ids

    def _meta(self, meta: Payload) -> None:
        is_headless = meta.source in ("exec", "mcp")
        if not self.state.session:
            self.begin(meta.id or os.path.basename(self.path).partition(".")[0], meta.cwd)
            self.state.is_headless = is_headless
            self.state.marks |= {"paginated"} if meta.history_mode == "paginated" else set()
            is_spawned = isinstance(meta.source, dict) and bool(meta.source.keys() & {"subagent", "internal"})
            is_driven = _PROGRAMS_THREAD.search(str(meta.thread_source)) or _OPENCLAW.search(str(meta.originator))
            self.state.is_skipped |= is_spawned or bool(is_driven)
            git = meta.git or Git()
            self.work_in(meta.cwd, git.branch, git.repository_url)
        elif not self.state.is_known:
            # An old fork copies its parent's rollout, header first, and the copied turns must get the parent's ids.
            self.state.chain = meta.id or ""
            self.state.is_headless &= is_headless

    def _event(self, event: Payload, stamp: Stamp) -> None:
        if event.type == "item_completed" and event.item:
            self._item(event.item, stamp)
        elif event.type == "user_message" and isinstance(event.message, str):
            self._prompt(event.message, stamp)
        elif event.type == "agent_message" and isinstance(event.message, str):
            self._reply(event.message, stamp)
        elif event.type == "task_started":
            self._start_turn(event)
        elif event.type == "thread_rolled_back":
            self.branches.drop_last(event.num_turns)

    def _start_turn(self, event: Payload) -> None:
        self.made_id(event.turn_id or "")
        marks = self.state.marks
        marks -= {"imported", "automated"}
        if (event.turn_id or "").startswith(_IMPORTED_TURN):
            marks.add("imported")
            self.time_of(1000 * (event.started_at if isinstance(event.started_at, int | float) else _UNKNOWN_TIME))
        if event.turn_attribution and _PROGRAMS_TURN.search(str(event.turn_attribution.turn_trigger)):
            marks.add("automated")
            self.state.is_muted = True

    def _item(self, item: Item, stamp: Stamp) -> None:
        if item.type == "UserMessage":
            self.state.is_headless &= item.client_id is None  # Only an interactive front end sets it.
            self._prompt(_text_of(item), stamp)
        elif item.type == "AgentMessage":
            self._reply(_text_of(item), stamp)
        elif item.type == "CommandExecution":
            if item.source != "user_shell" and item.status != "declined":
                self.ran(command := command_line(item.command), stamp, "")
                if item.exit_code is not None and item.exit_code >= 0:
                    self.ended(command, item.exit_code == 0, lambda: text_in(item.aggregated_output), stamp, "")
        elif item.type == "FileChange":
            if item.status not in ("declined", "failed"):
                self.edited(list(item.changes or ()), stamp, "")
        elif item.type not in _OTHER_ITEMS:
            self.unknown(f"item/{item.type}")

    def _prompt(self, text: str, stamp: Stamp) -> None:
        event_id = self.made_id(text)
        self.branches.ask(event_id, None, event_id)
        if "automated" in self.state.marks:
            self.state.marks.remove("automated")  # The owner may join in during the same turn.
            return
        if self.state.is_headless:
            self.skip_if_driven(text)
        text = self.typed(request_in(without_imported_tools(text)))
        if text.startswith(PLAN):
            self.say("assistant", text.removeprefix(PLAN), stamp, event_id)
        else:
            self.say("owner", text, stamp, event_id)

    def _reply(self, text: str, stamp: Stamp) -> None:
        if text := fit(text, MAX_TURN_CHARS):
            self.say("assistant", without_imported_tools(text), stamp, self.made_id(text))

    def _tool(self, call: Payload, stamp: Stamp) -> None:
        """In the paginated format, commands and edits are items as well, and are read from those."""
        is_old = "paginated" not in self.state.marks
        if call.type == "function_call_output":
            self._output(call, stamp)
        elif call.type == "function_call" and isinstance(call.arguments, str):
            if is_old or call.name in self.todo_tools + self.question_tools:
                self.call(call.name, call.arguments.encode(), stamp, "", call.call_id or "")
        elif is_old and call.type == "custom_tool_call" and call.name == "apply_patch" and isinstance(call.input, str):
            self.edited(patched_paths(call.input), stamp, "")
        elif is_old and call.type == "local_shell_call":
            self.call("shell", call.action, stamp, "", call.call_id or "")

    def _output(self, result: Payload, stamp: Stamp) -> None:
        call = self.called(result.call_id)
        if call is None:
            return
        text = text_in(result.output)
        output = (decode(_OUTPUTS, text.encode()) if text.startswith("{") else None) or Output(text)
        if call.tool in self.shell_tools:
            found = _EXIT_CODE.search(text[:300].partition("\nOutput:")[0])
            if (code := int(found[1]) if found else output.metadata.get("exit_code")) is not None:
                self.ended(call.arguments.command_line(), code == 0, lambda: output.output, stamp, "")
        for question in call.arguments.questions or ():
            answers = output.answers.get(str(question.get("id")), Answer()).answers
            answer = "\n".join(answer.removeprefix("user_note: ") for answer in answers)
            self.answered(str(question.get("question") or ""), answer, stamp, "")


def _text_of(item: Item) -> str:
    if isinstance(item.content, list):
        return "\n".join(part.text for part in item.content if isinstance(part, Part) and part.text)
    return item.content or ""
