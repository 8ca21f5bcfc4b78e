"""GitHub Copilot CLI's events. What hooks inject is in `transformedContent` and `hook.end`, which are never read."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from openmem.errors import Unreadable
from openmem.hosts.content import text_in
from openmem.hosts.database import connect
from openmem.hosts.lines import decode
from openmem.hosts.parsing import Kind, Parser, Stamp
from openmem.hosts.tools import own_output

# The families of events that the host's schema lists. Only a new kind of `user` event could hold the owner's words.
_BOOKKEEPING = (
    "session",
    "assistant",
    "tool",
    "tool_search",
    "external_tool",
    "permission",
    "subagent",
    "skill",
    "hook",
    "system",
    "abort",
    "blob",
    "human_response",
    "mcp",
    "audio",
    "image",
)
_HEADLESS = "You are running in non-interactive mode"  # Only the system prompt tells `-p`.
_EXIT_CODE = re.compile(r"with exit code (-?\d+)>\s*\Z")
_ANSWER = re.compile(r"User (?:selected|responded): (.*)", re.S)


class Context(msgspec.Struct, rename="camel", gc=False):
    cwd: str | None = None
    branch: str | None = None
    repository: str | None = None
    repository_host: str | None = None


class Shell(msgspec.Struct, rename="camel", gc=False):
    exit_code: int | None = None


class Result(msgspec.Struct, gc=False):
    content: msgspec.Raw = msgspec.Raw(b'""')


class Data(Context, rename="camel", gc=False):
    session_id: str | None = None
    context: Context | None = None
    title: str | None = None
    content: msgspec.Raw = msgspec.Raw(b'""')
    source: str | None = None
    is_autopilot_continuation: bool | None = None
    parent_tool_call_id: str | None = None
    tool_call_id: str | None = None
    tool_name: str | None = None
    arguments: msgspec.Raw = msgspec.Raw(b"{}")
    shell_execution: Shell | None = None
    result: Result | None = None


class Line(msgspec.Struct, rename="camel", gc=False):
    type: str = ""
    id: str = ""
    timestamp: Stamp = None
    agent_id: str | None = None
    data: msgspec.Raw = msgspec.Raw(b"{}")  # Other events use the same names for other things.


_DATA = msgspec.json.Decoder(Data)


class CopilotParser(Parser[Line]):
    """Its mark: attended, once the host has run the session in a terminal."""

    decoder = msgspec.json.Decoder(Line)
    shell_tools = ("bash", "powershell")
    edit_tools = ("create", "edit", "apply_patch")
    question_tools = ("ask_user",)
    erases_rewound = True
    _planned_in: Line | None = None

    def take(self, line: Line) -> Kind:
        handle = _HANDLERS.get(line.type)
        if handle is None:
            return "header" if line.type.partition(".")[0] in _BOOKKEEPING else self.unknown(line.type)
        data = decode(_DATA, line.data)
        # Without its first event, nothing tells the session's folder.
        if data is None or not (self.state.session or line.type == "session.start"):
            return self.unknown(line.type)
        if not (line.agent_id or data.parent_tool_call_id):  # Subagents write into the same log.
            handle(self, line, data)
        return "header" if line.type.startswith(("session.", "system.")) else "known"

    def finish(self) -> None:
        if (line := self._planned_in) and (path := Path(self.path).with_name("session.db")).exists():
            with suppress(Unreadable), connect(str(path), "todos".__eq__, "") as database:
                rows = database.execute("SELECT title, status FROM todos ORDER BY rowid").fetchall()
                self.planned([{"title": title, "status": status} for title, status in rows], None, line.id)
        super().finish()

    def _start(self, line: Line, data: Data) -> None:
        context = data.context or data
        if not self.state.session:
            self.begin(data.session_id or Path(self.path).parent.name, context.cwd)
        remote = context.repository and f"https://{context.repository_host or 'github.com'}/{context.repository}"
        self.work_in(context.cwd, context.branch, remote)

    def _clear(self, line: Line, data: Data) -> None:
        self.state.is_after_reset = True

    def _name(self, line: Line, data: Data) -> None:
        self.title = data.title

    def _system(self, line: Line, data: Data) -> None:
        prompt = text_in(data.content)
        if prompt.startswith("You are the GitHub Copilot") and _HEADLESS not in prompt:
            self.state.marks.add("attended")
        self.state.is_headless = (self.state.is_headless or _HEADLESS in prompt) and "attended" not in self.state.marks

    def _prompt(self, line: Line, data: Data) -> None:
        if data.source in (None, "user") and not data.is_autopilot_continuation:
            self.skip_if_driven(text := text_in(data.content))
            self.say("owner", self.typed(text), line.timestamp, line.id)
        elif (data.source or "").startswith(("agent", "schedule")):
            self.state.is_muted = True

    def _reply(self, line: Line, data: Data) -> None:
        self.say("assistant", text_in(data.content), line.timestamp, line.id)

    def _call(self, line: Line, data: Data) -> None:
        arguments: bytes | msgspec.Raw = data.arguments
        if data.tool_name == "apply_patch" and bytes(arguments).startswith(b'"'):
            arguments = b'{"input":%b}' % bytes(arguments)
        elif data.tool_name == "sql" and b"todos" in bytes(arguments):  # The list is a table beside the log.
            self._planned_in = line
        self.call(data.tool_name, arguments, line.timestamp, line.id, data.tool_call_id or "")

    def _result(self, line: Line, data: Data) -> None:
        call, content = self.called(data.tool_call_id), (data.result or Result()).content
        if call and call.tool in self.shell_tools:
            code = data.shell_execution.exit_code if data.shell_execution else None
            if code is None and (found := _EXIT_CODE.search(own_output(text_in(content)))):
                code = int(found[1])
            if code is not None:
                self.ended(call.arguments.command_line(), code == 0, lambda: text_in(content), line.timestamp, line.id)
        elif call and call.tool in self.question_tools and (found := _ANSWER.match(text_in(content))):
            self.answered(call.arguments.asked()[0], found[1], line.timestamp, line.id)


_HANDLERS = {
    "session.start": CopilotParser._start,
    "session.resume": CopilotParser._start,
    "session.context_changed": CopilotParser._start,
    "session.context_cleared": CopilotParser._clear,
    "session.title_changed": CopilotParser._name,
    "system.message": CopilotParser._system,
    "user.message": CopilotParser._prompt,
    "assistant.message": CopilotParser._reply,
    "tool.execution_start": CopilotParser._call,
    "tool.execution_complete": CopilotParser._result,
}
