"""Connects opencode: a plugin and the MCP server."""

import shutil

from openmem.hosts.opencode.paths import data_folder, root
from openmem.install.config_file import lookup_in
from openmem.install.connectors import glue
from openmem.install.wiring import ASKED_TOOLS, Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "opencode"
TITLE = "opencode"
VARIABLES = ("XDG_CONFIG_HOME", "XDG_DATA_HOME")


def is_present() -> bool:
    return root().is_dir() or data_folder().is_dir() or shutil.which("opencode") is not None


def wiring(launch: Launch) -> Wiring:
    # Either file may have comments and trailing commas.
    file = root() / ("opencode.jsonc" if (root() / "opencode.jsonc").exists() else "opencode.json")
    server = {"type": "local", "command": launch.argv("mcp"), "environment": launch.variables}
    entries = [Entry(file, "json5", ("mcp", "openmem"), server)]
    if not isinstance(lookup_in(file, "json5", "permission"), str):  # One word is the person's rule for every tool.
        entries += [Entry(file, "json5", ("permission", f"openmem_{tool}"), "ask") for tool in ASKED_TOOLS]
    plugins = root() / "plugins"  # The host takes each file here for a plugin, so the other files have a folder.
    return Wiring(
        "add the plugin and the MCP server",
        tuple(entries),
        (
            *glue.caller(plugins / "openmem", launch, NAME),
            *glue.copies(plugins / "openmem", "session.js"),
            *glue.copies(plugins, "opencode/*"),
        ),
    )


def advice(settings: Settings) -> list[str]:
    return []
