"""Connects Claude Code: two hooks, the MCP server, and leave to call its tools."""

import os
import shutil
from pathlib import Path

from openmem.hosts.claude_code.paths import root
from openmem.install.config_file import lookup_in
from openmem.install.wiring import HOOK_SECONDS, Entry, Launch, Wiring, hook_entries
from openmem.settings import Settings

NAME = "claude-code"
TITLE = "Claude Code"
# Deleting cannot be undone, so the host still asks before memory_delete.
ALLOWED_TOOLS = ("add", "search", "list", "update", "stats", "recall", "get")


def is_present() -> bool:
    return root().is_dir() or shutil.which("claude") is not None


def wiring(launch: Launch) -> Wiring:
    settings = root() / "settings.json"
    state = (root() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
    events = ("SessionStart", "UserPromptSubmit")
    return Wiring(
        "add the hooks and the MCP server, and allow every memory tool but memory_delete",
        (
            *hook_entries(settings, "json", events, command=launch.shell("hook", NAME), timeout=HOOK_SECONDS),
            *(
                Entry(settings, "json", ("permissions", "allow"), f"mcp__openmem__memory_{tool}", in_list=True)
                for tool in ALLOWED_TOOLS
            ),
            Entry(state, "json", ("mcpServers", "openmem"), {"type": "stdio"} | launch.process("mcp")),
        ),
    )


def advice(settings: Settings) -> list[str]:
    file = root() / "settings.json"
    if lookup_in(file, "json", "disableAllHooks") is True:
        return [f"Claude Code runs no hooks, so it gets no memories unasked. Remove disableAllHooks from {file}."]
    return []
