"""Connects Codex: the hooks and the MCP server."""

import re
import shutil

from openmem.hosts.codex.paths import root
from openmem.install.config_file import lookup_as, lookup_in
from openmem.install.wiring import HOOK_MARK, HOOK_SECONDS, Entry, Launch, Wiring, hook_entries
from openmem.settings import Settings

NAME = "codex"
TITLE = "Codex"
VARIABLES = ("CODEX_HOME",)
EVENTS = {"SessionStart": None, "UserPromptSubmit": None, "Stop": None, "PostToolUse": "Bash"}
TRUST = 'Start Codex and trust OpenMem\'s hooks when it shows "Hooks need review"; until then it skips them.'


def is_present() -> bool:
    return root().is_dir() or shutil.which("codex") is not None


def wiring(launch: Launch) -> Wiring:
    command = launch.shell("hook", NAME)
    return Wiring(
        "add the hooks and the MCP server",
        (
            *hook_entries(root() / "hooks.json", "json", EVENTS, command=command, timeout=HOOK_SECONDS),
            Entry(root() / "config.toml", "toml", ("mcp_servers", "openmem"), launch.process("mcp")),
        ),
        next_step=TRUST,
    )


def advice(settings: Settings) -> list[str]:
    """Codex records trust under each hook's file, event and position."""
    trusted = lookup_as(dict, lookup_in(root() / "config.toml", "toml", "hooks", "state"))
    ours = [
        f"hooks.json:{re.sub('(?<=.)(?=[A-Z])', '_', event).lower()}:{position}:"
        for event in EVENTS
        for position, group in enumerate(lookup_as(list, lookup_in(root() / "hooks.json", "json", "hooks", event)))
        if HOOK_MARK in str(group)
    ]
    return [] if all(any(place in name for name in trusted) for place in ours) else [TRUST]
