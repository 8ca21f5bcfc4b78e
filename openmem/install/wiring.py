"""What a host needs in its files to use OpenMem. Connectors describe it; `openmem.install` writes and removes it."""

import shlex
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from openmem.settings import Settings

HOOK_SECONDS = 10
HOOK_MARK = " -m openmem hook "
# These two cannot be undone by an agent, so hosts ask the person first. The others are approved in advance.
ASKED_TOOLS = ("memory_delete", "memory_exclude")
APPROVED_TOOLS = tuple(
    f"memory_{verb}" for verb in ("add", "search", "list", "update", "stats", "recall", "get", "recent")
)


class Launch(NamedTuple):
    """How another program starts OpenMem so that it finds the same settings, whatever its own environment."""

    python: str
    variables: dict[str, str]

    def argv(self, *arguments: str) -> list[str]:
        # -E and -P keep a project's PYTHONPATH and folder from shadowing our modules.
        return [self.python, "-E", "-P", "-m", "openmem", *arguments]

    def shell(self, *arguments: str) -> str:
        assignments = [f"{name}={shlex.quote(value)}" for name, value in self.variables.items()]
        return " ".join([*assignments, shlex.join(self.argv(*arguments))])

    def process(self, *arguments: str) -> dict[str, Any]:
        """Return the form in which hosts describe an MCP server."""
        return {"command": self.python, "args": self.argv(*arguments)[1:], "env": self.variables}


class Entry(NamedTuple):
    """A value in a host's config file. With `in_list`, it is one item of the list at `keys`."""

    file: Path
    syntax: str  # "json", "jsonc", "json5" or "toml"
    keys: tuple[str, ...]
    value: Any
    in_list: bool = False
    is_header: bool = False  # The host needs it in a file that holds anything else, whoever put that there.


class Wiring(NamedTuple):
    summary: str
    entries: tuple[Entry, ...]
    files: tuple[tuple[Path, str], ...] = ()  # Wholly ours.
    replaces: tuple[Path, ...] = ()  # What OpenMem 1.3 left in their way.
    next_step: str | None = None  # What the person must do once this has been written.


class Connector(Protocol):
    NAME: str
    TITLE: str
    VARIABLES: tuple[str, ...]  # Those that move the host's folders.

    def is_present(self) -> bool: ...

    def wiring(self, launch: Launch) -> Wiring: ...

    def advice(self, settings: Settings) -> list[str]:
        """Return what, in the host's own settings, keeps it from making full or safe use of OpenMem."""


def hook_entries(file: Path, syntax: str, events: dict[str, str | None], **hook: Any) -> tuple[Entry, ...]:
    """Return hooks in the shape that Claude Code, Codex and Gemini CLI share. `events` maps each to its tool."""
    group: dict[str, Any] = {"hooks": [{"type": "command", **hook}]}
    return tuple(
        Entry(file, syntax, ("hooks", event), {"matcher": tool} | group if tool else group, in_list=True)
        for event, tool in events.items()
    )
