"""Connects Claude Desktop, which has MCP servers but no hooks and no transcripts."""

import os
import sys
from pathlib import Path

from openmem.install.wiring import Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "claude-desktop"
TITLE = "Claude Desktop"
VARIABLES: tuple[str, ...] = ()


def root() -> Path:
    if sys.platform == "darwin":  # There it pays no heed to XDG_CONFIG_HOME.
        return Path.home() / "Library" / "Application Support" / "Claude"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "Claude"


def is_present() -> bool:
    return root().is_dir()


def wiring(launch: Launch) -> Wiring:
    server = launch.process("mcp", "--host", NAME)
    return Wiring(
        "add the MCP server",
        (Entry(root() / "claude_desktop_config.json", "json", ("mcpServers", "openmem"), server),),
        next_step="Restart Claude Desktop.",
    )


def advice(settings: Settings) -> list[str]:
    return []
