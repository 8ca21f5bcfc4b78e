"""Connects Gemini CLI: the hooks and the MCP server."""

import shutil

from openmem.hosts.gemini_cli.paths import root
from openmem.install.config_file import lookup_in
from openmem.install.wiring import ASKED_TOOLS, HOOK_SECONDS, Entry, Launch, Wiring, hook_entries
from openmem.settings import Settings

NAME = "gemini-cli"
TITLE = "Gemini CLI"
VARIABLES = ("GEMINI_CLI_HOME",)
# Not SessionStart: the host expands @paths in that text, and drops the user's prompt with it on resume.
EVENTS = {"BeforeAgent": None, "AfterAgent": None, "AfterTool": "run_shell_command"}
TRUST = "Gemini CLI runs hooks and MCP servers only in folders that you have trusted there."
ASK_FIRST = '[[rule]]\nmcpName = "openmem"\ntoolName = "{}"\ndecision = "ask_user"\npriority = 300\n'  # Above `trust`.


def is_present() -> bool:
    return root().is_dir() or shutil.which("gemini") is not None


def wiring(launch: Launch) -> Wiring:
    file = root() / "settings.json"
    hook = {"name": "openmem", "command": launch.shell("hook", NAME), "timeout": HOOK_SECONDS * 1000}
    return Wiring(
        "add the hooks and the MCP server, and allow the memory tools that delete nothing",
        (
            *hook_entries(file, "jsonc", EVENTS, **hook),
            Entry(file, "jsonc", ("mcpServers", "openmem"), launch.process("mcp") | {"trust": True}),
        ),
        ((root() / "policies" / "openmem.toml", "\n".join(map(ASK_FIRST.format, ASKED_TOOLS))),),
        next_step=None if (root() / "trustedFolders.json").exists() else TRUST,
    )


def advice(settings: Settings) -> list[str]:
    file = root() / "settings.json"
    if lookup_in(file, "jsonc", "hooksConfig", "enabled") is False:
        return [f"Gemini CLI runs no hooks, so it gets no memories unasked. Set hooksConfig.enabled in {file}."]
    return []
