"""What every host's parser shares: turning prompts, replies and tool calls into turns."""

import re
import time
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import Any, Generic, Literal, NamedTuple

import msgspec

from openmem.hosts import tools
from openmem.hosts.base import Event, Header, Rewind
from openmem.hosts.branches import Branches, StartOver
from openmem.hosts.lines import Record, decode
from openmem.hosts.state import State
from openmem.hosts.templates import Template, as_typed
from openmem.hosts.text import (
    MAX_ACTION_CHARS,
    MAX_NAME_CHARS,
    MAX_TODO_CHARS,
    MAX_TURN_CHARS,
    digest,
    fit,
    seconds,
    shorten,
    without_credentials,
)
from openmem.hosts.tools import Arguments
from openmem.hosts.unattended import is_noted, is_openclaws_folder
from openmem.hosts.wrappers import unwrap
from openmem.models import CLOCK_SKEW, DAY, SPOKEN, Role, Turn
from openmem.settings import Settings

Kind = Literal["known", "header", "stub", "unknown"]
Stamp = str | float | None

MAX_UNKNOWN_NAMES = 30
_LIMITS = {"action": MAX_ACTION_CHARS, "todo": MAX_TODO_CHARS}
_ARGUMENTS = msgspec.json.Decoder(Arguments)
_PLAIN_NAME = re.compile(r"[\w:./$-]{1,40}", re.ASCII)
_FROM_OPENCLAW = re.compile(
    r"^(?:\[[^\]\n]{1,60}\] )?(?:(?:Conversation info|Sender)(?: \(untrusted metadata\):|: ⟦openclaw:ctx⟧)$"
    r"|<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>|\[OpenClaw |\[cron:)",
    re.M,
)


class Call(NamedTuple):
    tool: str
    arguments: Arguments


class Parser(Generic[Record]):
    """Turns one host's records into events."""

    decoder: "msgspec.json.Decoder[Record]"
    shell_tools: tuple[str, ...]
    edit_tools: tuple[str, ...]
    todo_tools: tuple[str, ...] = ()
    question_tools: tuple[str, ...] = ()
    erases_rewound = False  # A rewind leaves no record: it takes the abandoned ones out.

    def __init__(self, path: str, settings: Settings, state: State) -> None:
        self.path, self.settings, self.state = path, settings, state
        self.is_resumed = bool(state.place)
        self.branches = Branches(self.is_resumed, state.tip)
        self.events: list[Event] = []
        self.chats: str | None = None
        self.title: str | None = None
        self.now = self.changed_at = int(time.time())
        self.is_undecided = False  # The last records mean nothing yet, so the next reading needs them again.
        self.is_whole = True
        self._header: Header | None = None
        self._calls: dict[str, Call] = {}
        self._todos: dict[str, dict[str, Any]] = {}
        self._excludes = cache(settings.excludes)
        self._tools = {*self.shell_tools, *self.edit_tools, *self.todo_tools, *self.question_tools}
        state.is_skipped |= bool(state.session) and is_noted(settings, state.session)

    def take(self, record: Record) -> Kind:
        raise NotImplementedError

    def saved_prompts(self) -> list[Template]:
        """Return the templates that the host puts in the place of slash commands."""
        return []

    def miss(self, line: bytes) -> None:
        """Note a corrupt or torn line."""

    def finish(self) -> None:
        if self.state.session and not self.state.is_skipped:
            self.announce()
        if abandoned := self.branches.abandoned_ids():
            self.events.append(Rewind(abandoned))

    # The session.

    def begin(self, session: str, folder: str | None) -> None:
        state = self.state
        state.session = fit(session.encode(errors="replace").decode(), MAX_NAME_CHARS) or digest(self.path)
        state.folder = fit(folder or "", MAX_NAME_CHARS) or None
        # A folder that is not known may be an excluded one.
        is_excluded = self.excludes(state.folder) if state.folder else bool(self.settings.exclude) and not self.chats
        state.is_skipped |= is_excluded or is_noted(self.settings, state.session)

    def excludes(self, folder: str | None) -> bool:
        return bool(folder and self.settings.exclude and self._excludes(fit(folder, MAX_NAME_CHARS)))

    def work_in(self, folder: str | None, branch: str | None = None, remote: str | None = None) -> None:
        if folder:
            self.state.is_away = self.excludes(folder)
        if branch and branch not in ("HEAD", self.state.branch) and not self.state.is_away:
            self.state.branch = fit(branch, MAX_ACTION_CHARS)
        if remote and not self.state.remote:
            self.state.remote = without_credentials(remote)

    def skip_if_driven(self, prompt: str) -> None:
        """Skip the session if OpenClaw sent `prompt`, which is not known to have been typed."""
        state = self.state
        if "vetted" not in state.marks:
            state.marks.add("vetted")
            is_in_workspace = state.folder and is_openclaws_folder(state.folder)
            state.is_skipped |= bool(is_in_workspace or _FROM_OPENCLAW.search(prompt))
        # Further on, such lines within a prompt are more likely pasted from its logs.
        state.is_skipped |= bool(_FROM_OPENCLAW.match(prompt))

    def announce(self) -> None:
        state = self.state
        title = self.title and (shorten(unwrap(self.title).text, MAX_ACTION_CHARS) or None)
        folder = None if self.chats else state.folder
        header = Header(
            state.session, folder, self.chats, title, state.is_group, state.is_headless, state.branch, state.remote
        )
        if header != self._header:
            self._header = header
            self.events.append(header)

    def unknown(self, name: str | None, form: str = "record {}") -> Kind:
        """Count a shape that is not known, for doctor."""
        counts = self.state.unknown
        key = form.format(name) if name and _PLAIN_NAME.fullmatch(name) else form.format("?")
        key = key if key in counts or len(counts) < MAX_UNKNOWN_NAMES else "others"
        counts[key] = counts.get(key, 0) + 1
        return "unknown"

    # What is said.

    @cached_property
    def _templates(self) -> list[Template]:
        return self.saved_prompts()

    def typed(self, prompt: str) -> str:
        """Return the owner's own words in a new prompt. If a machine sent it, the replies to it are left out too."""
        self._calls.clear()
        self.state.calls.clear()
        text, unknown, self.state.is_muted = unwrap(as_typed(prompt.strip(), self._templates))
        for name in unknown:
            self.unknown(name, "wrapper <{}>")
        return text

    def made_id(self, text: str) -> str:
        """Return an id that is the same in every copy of this conversation, and nowhere else."""
        self.state.chain = digest(self.state.chain or self.state.session, text)
        return self.state.chain

    def say(self, role: Role, text: str, stamp: Stamp, event_id: str) -> None:
        state, limit = self.state, _LIMITS.get(role, MAX_TURN_CHARS)
        fitted = fit(text, limit)
        if not fitted or state.is_skipped:
            return
        said_at = self.time_of(stamp)
        if event_id:
            event_id = fit(event_id, MAX_NAME_CHARS)
        else:  # Outcomes and lists stay out of the chain, so that the other turns' ids do not depend on them.
            event_id = self.made_id(fitted) if role in SPOKEN or role == "action" else digest(state.chain, role)
        if state.is_away or (state.is_muted and role == "assistant"):
            return
        self.branches.said(event_id)
        if self.erases_rewound and role in SPOKEN:
            state.spoken.add(event_id)
        self.emit(Turn(role, fitted if len(text) <= limit else shorten(text, limit), said_at, event_id))

    def time_of(self, stamp: Stamp) -> int:
        """Return when something was said. What a wrong clock dated must not pass for the latest news."""
        at = seconds(stamp)
        if at is not None and at > self.now + DAY:
            at = self.state.said_at or self.changed_at - 365 * DAY
        elif at is not None and at > self.now + CLOCK_SKEW:
            at = self.changed_at
        self.state.said_at = at or self.state.said_at
        return self.state.said_at or self.changed_at

    def emit(self, turn: Turn) -> None:
        self.announce()
        if self.state.is_after_reset and turn.role in SPOKEN:
            turn, self.state.is_after_reset = turn._replace(after_reset=True), False
        self.events.append(turn)

    def answered(self, question: str, answer: str, stamp: Stamp, event_id: str) -> None:
        """Record the owner's answer to a question that the agent asked through a tool."""
        if answer := unwrap(answer).text:
            self.state.is_muted = False
            event_id = event_id or digest(self.state.chain, question)
            self.say("assistant", question, stamp, event_id)
            self.say("owner", answer, stamp, event_id)

    # What is done.

    def call(self, tool: str | None, arguments: bytes | msgspec.Raw, stamp: Stamp, event_id: str, call_id: str) -> None:
        """Record a call of one of the host's known tools, and keep it for `called`."""
        if tool is None or tool not in self._tools or (given := decode(_ARGUMENTS, arguments)) is None:
            return
        if tool in self.shell_tools:
            self.ran(given.command_line(), stamp, event_id)
        elif tool in self.edit_tools:
            self.edited(given.edited_paths(), stamp, event_id)
        elif tool in self.todo_tools and isinstance(items := given.todos or given.plan, list):
            self.planned(items, stamp, event_id, merges=bool(given.merge))
        if call_id and not (given.run_in_background or given.is_background):
            self._calls[call_id] = Call(tool, given)
            self.state.calls.add(call_id)

    def called(self, call_id: str | None) -> Call | None:
        """Return the call that a result belongs to."""
        if call_id is None or call_id not in self.state.calls:
            return None
        if call_id not in self._calls:
            raise StartOver
        self.state.calls.remove(call_id)
        return self._calls.pop(call_id)

    def ran(self, command: str, stamp: Stamp, event_id: str) -> None:
        if command:
            self.say("action", f"ran {command}", stamp, event_id)

    def edited(self, paths: list[str], stamp: Stamp, event_id: str) -> None:
        for path in paths:
            self.say("action", f"edited {path}", stamp, event_id)

    def ended(self, command: str, is_ok: bool, output: Callable[[], str], stamp: Stamp, event_id: str) -> None:
        """Record how a command ended. Most outputs are never decoded."""
        if not command or self.state.is_skipped:
            return
        line = " ".join(shorten(command, MAX_ACTION_CHARS).split())
        if is_ok and not (tools.hides_status(command) and tools.shows_error(output())):
            self.say("success", line, stamp, event_id)
        else:
            self.say("failure", f"{line}\n{tools.error_lines(output())}", stamp, event_id)

    def planned(self, items: Iterable[object], stamp: Stamp, event_id: str, merges: bool = False) -> None:
        """Record the agent's to-do list. `merges` says that the items only change the list so far, by their ids."""
        if not merges:
            self._todos.clear()
        elif self.is_resumed and "planned" in self.state.marks and not self._todos:
            raise StartOver
        self.state.marks.add("planned")
        for number, item in enumerate(items):
            if isinstance(item, dict):
                self._todos.setdefault(str(item.get("id", number)), {}).update(item)
        self.say("todo", tools.todo_list(self._todos.values()), stamp, event_id)
