"""Connects GitHub Copilot CLI: a file of hooks and the MCP server."""

import json

from openmem.hosts.copilot_cli.paths import root
from openmem.install.config_file import lookup_in
from openmem.install.wiring import HOOK_SECONDS, Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "copilot-cli"
TITLE = "Copilot CLI"
VARIABLES = ("COPILOT_HOME",)


def is_present() -> bool:
    return root().is_dir()  # Other programs are called `copilot` too.


def wiring(launch: Launch) -> Wiring:
    hook = {"type": "command", "bash": launch.shell("hook", NAME), "timeoutSec": HOOK_SECONDS}
    # Spelled as in Claude Code, events come with Claude Code's fields. A command that fails is a tool that succeeded.
    hooks = {event: [hook] for event in ("SessionStart", "UserPromptSubmit", "Stop")}
    hooks["PostToolUse"] = [hook | {"matcher": "bash|Bash"}]
    server = {"type": "local"} | launch.process("mcp") | {"tools": ["*"]}
    return Wiring(
        "add the hooks and the MCP server",
        (Entry(root() / "mcp-config.json", "jsonc", ("mcpServers", "openmem"), server),),
        ((root() / "hooks" / "openmem.json", json.dumps({"version": 1, "hooks": hooks}, indent=2) + "\n"),),
    )


def advice(settings: Settings) -> list[str]:
    file = root() / "settings.json"
    if lookup_in(file, "json5", "disableAllHooks") is True:
        return [f"Copilot CLI runs no hooks, so it gets no memories unasked. Remove disableAllHooks from {file}."]
    return []
