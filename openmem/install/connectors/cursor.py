"""Connects Cursor, the editor and the command: three hooks and the MCP server."""

from openmem.hosts.cursor.paths import root
from openmem.install.wiring import HOOK_SECONDS, Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "cursor"
TITLE = "Cursor"
VARIABLES: tuple[str, ...] = ()
EVENTS = ("sessionStart", "beforeSubmitPrompt", "stop")


def is_present() -> bool:
    return root().is_dir()


def wiring(launch: Launch) -> Wiring:
    hooks = root() / "hooks.json"
    hook = {"command": f"/usr/bin/env {launch.shell('hook', NAME)}", "timeout": HOOK_SECONDS}  # Needs no shell.
    # The host starts the server in the home folder, and fills in the project's here.
    server = Launch(launch.python, launch.variables | {"WORKSPACE_FOLDER_PATHS": "${workspaceFolder}"}).process("mcp")
    return Wiring(
        "add the hooks and the MCP server",
        (
            Entry(hooks, "jsonc", ("version",), 1, is_header=True),
            *(Entry(hooks, "jsonc", ("hooks", event), hook, in_list=True) for event in EVENTS),
            Entry(root() / "mcp.json", "jsonc", ("mcpServers", "openmem"), server),
        ),
    )


def advice(settings: Settings) -> list[str]:
    return []
