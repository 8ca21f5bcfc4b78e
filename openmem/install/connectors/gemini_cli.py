"""Connects Gemini CLI: one hook and the MCP server."""

import shutil

from openmem.hosts.gemini_cli.paths import root
from openmem.install.config_file import lookup_in
from openmem.install.wiring import HOOK_SECONDS, Entry, Launch, Wiring, hook_entries
from openmem.settings import Settings

NAME = "gemini-cli"
TITLE = "Gemini CLI"


def is_present() -> bool:
    return root().is_dir() or shutil.which("gemini") is not None


def wiring(launch: Launch) -> Wiring:
    file = root() / "settings.json"
    hook = {"name": "openmem", "command": launch.shell("hook", NAME), "timeout": HOOK_SECONDS * 1000}
    return Wiring(
        "add the hook and the MCP server, trusted so that its tools run without asking",
        (
            # Not SessionStart: the host expands @paths in that text, and drops the user's prompt with it on resume.
            *hook_entries(file, "jsonc", ("BeforeAgent",), **hook),
            Entry(file, "jsonc", ("mcpServers", "openmem"), launch.process("mcp") | {"trust": True}),
        ),
        next_step="Gemini CLI runs hooks and MCP servers only in folders that you have trusted there.",
    )


def advice(settings: Settings) -> list[str]:
    file = root() / "settings.json"
    if lookup_in(file, "jsonc", "hooksConfig", "enabled") is False:
        return [f"Gemini CLI runs no hooks, so it gets no memories unasked. Set hooksConfig.enabled in {file}."]
    return []
