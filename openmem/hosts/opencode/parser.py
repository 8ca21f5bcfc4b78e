"""opencode's messages and their parts."""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from openmem.hosts.content import text_in
from openmem.hosts.jsonc import load_json
from openmem.hosts.lines import decode
from openmem.hosts.opencode.paths import root
from openmem.hosts.parsing import Kind, Parser
from openmem.hosts.templates import Template, templates_in

_BOOKKEEPING = (
    "reasoning",
    "file",
    "step-start",
    "step-finish",
    "snapshot",
    "patch",
    "agent",
    "subtask",
    "retry",
    "compaction",
)
_HEADLESS = re.compile(r'"permission": ?"question", ?"pattern": ?"\*", ?"action": ?"deny"')  # Set by `opencode run`.
_UNNAMED = "New session - "


class Session(msgspec.Struct, gc=False):
    id: str
    directory: str | None = None
    title: str | None = None
    permission: str | None = None
    time_created: float | None = None


class Times(msgspec.Struct, gc=False):
    created: float | None = None
    start: float | None = None
    end: float | None = None


class Place(msgspec.Struct, gc=False):
    cwd: str | None = None


class Message(msgspec.Struct, gc=False):
    role: str = ""
    time: Times = msgspec.field(default_factory=Times)
    path: Place | None = None
    summary: msgspec.Raw = msgspec.Raw()


class Metadata(msgspec.Struct, gc=False):
    exit: int | None = None
    answers: list[list[str]] = []


class Progress(msgspec.Struct, gc=False):
    status: str = ""
    input: msgspec.Raw = msgspec.Raw(b"{}")
    output: msgspec.Raw = msgspec.Raw(b'""')
    metadata: msgspec.Raw = msgspec.Raw(b"{}")


class Part(msgspec.Struct, gc=False):
    type: str = ""
    text: str = ""
    synthetic: bool | None = None
    ignored: bool | None = None
    time: Times | None = None
    tool: str | None = None
    state: Progress | None = None


class Line(msgspec.Struct, gc=False):
    type: str = ""
    session: Session | None = None
    id: str = ""
    message: Message | None = None
    part: Part | None = None


_METADATA = msgspec.json.Decoder(Metadata)


class OpencodeParser(Parser[Line]):
    decoder = msgspec.json.Decoder(Line)
    shell_tools = ("bash", "shell")
    edit_tools = ("edit", "multiedit", "write", "patch", "apply_patch")
    todo_tools = ("todowrite",)
    question_tools = ("question",)
    erases_rewound = True
    _started_at = 0.0
    _id = ""
    _message: Message | None = None  # The one whose parts follow, unless they are to be left out.

    def saved_prompts(self) -> list[Template]:
        project = Path(self.state.folder or root())
        folders = [root(), project / ".opencode"]
        templates = templates_in(folder / name for folder in folders for name in ("command", "commands"))
        for config in (folder / name for folder in (*folders, project) for name in ("opencode.json", "opencode.jsonc")):
            with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
                templates += [Template(name, each["template"]) for name, each in load_json(config)["command"].items()]
        return templates

    def take(self, line: Line) -> Kind:
        if line.session:
            self._session(line.session)
            return "header"
        if line.message and line.message.role in ("user", "assistant"):
            # A fork copies its parent's messages under new ids, with their times.
            is_copy = (line.message.time.created or self._started_at) < self._started_at - 1000
            self._id = line.id
            self._message = None if is_copy or bytes(line.message.summary) == b"true" else line.message
            self.work_in((line.message.path or Place()).cwd)
        elif line.part is None:
            self._message = None
            return self.unknown(line.message.role if line.message else line.type)
        elif self._message:
            self._part(line.part, self._message)
        return "known"

    def miss(self, line: bytes) -> None:
        if line.startswith(b'{"id"'):
            self._message = None  # Nothing tells who wrote the parts that follow.

    def _session(self, session: Session) -> None:
        if not self.state.session:
            self.begin(session.id, session.directory)
        self._started_at = session.time_created or 0
        self.title = None if (session.title or "").startswith(_UNNAMED) else session.title
        self.state.is_headless = bool(_HEADLESS.search(session.permission or ""))

    def _part(self, part: Part, message: Message) -> None:
        stamp = message.time.created
        if part.type == "tool" and part.state:
            self._tool(part.tool, part.state, stamp)
        elif part.type != "text":
            if part.type not in _BOOKKEEPING:
                self.unknown(f"part/{part.type}")
        elif part.synthetic or part.ignored:
            return
        elif message.role == "user":
            text = part.text.strip()
            if self.state.is_headless and len(text) > 1 and text[0] == text[-1] == '"':
                text = text[1:-1].replace('\\"', '"')
            self.skip_if_driven(text)
            self.say("owner", self.typed(text), stamp, self._id)
        elif part.time is None or part.time.end:  # Otherwise it is still being written.
            self.say("assistant", part.text, stamp, self._id)

    def _tool(self, tool: str | None, progress: Progress, stamp: float | None) -> None:
        if progress.status != "completed":
            return
        self.call(tool, progress.input, stamp, self._id, self._id)
        if (call := self.called(self._id)) and (metadata := decode(_METADATA, progress.metadata)):
            if call.tool in self.shell_tools and metadata.exit is not None:
                command = call.arguments.command_line()
                self.ended(command, metadata.exit == 0, lambda: text_in(progress.output), stamp, self._id)
            elif call.tool in self.question_tools:
                for question, answers in zip(call.arguments.asked(), metadata.answers, strict=False):
                    self.answered(question, ", ".join(answers), stamp, self._id)
