"""Connects Claude Code: the hooks, the MCP server, and leave to call its tools."""

import os
import shutil
from pathlib import Path

from openmem.hosts.claude_code.paths import root
from openmem.install.config_file import lookup_in
from openmem.install.wiring import APPROVED_TOOLS, HOOK_SECONDS, Entry, Launch, Wiring, hook_entries
from openmem.settings import Settings

NAME = "claude-code"
TITLE = "Claude Code"
VARIABLES = ("CLAUDE_CONFIG_DIR",)
EVENTS = {"SessionStart": None, "UserPromptSubmit": None, "Stop": None, "PostToolUseFailure": "Bash"}


def is_present() -> bool:
    return root().is_dir() or shutil.which("claude") is not None


def wiring(launch: Launch) -> Wiring:
    settings = root() / "settings.json"
    state = (root() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    return Wiring(
        "add the hooks and the MCP server, and allow the memory tools that delete nothing",
        (
            *hook_entries(settings, "json", EVENTS, command=launch.shell("hook", NAME), timeout=HOOK_SECONDS),
            *(
                Entry(settings, "json", ("permissions", "allow"), f"mcp__openmem__{tool}", in_list=True)
                for tool in APPROVED_TOOLS
            ),
            Entry(state, "json", ("mcpServers", "openmem"), {"type": "stdio"} | launch.process("mcp")),
        ),
    )


def advice(settings: Settings) -> list[str]:
    file = root() / "settings.json"
    if lookup_in(file, "json", "disableAllHooks") is True:
        return [f"Claude Code runs no hooks, so it gets no memories unasked. Remove disableAllHooks from {file}."]
    return []
