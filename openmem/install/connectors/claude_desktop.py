"""Connects Claude Desktop, which has MCP servers but no hooks and no transcripts."""

from pathlib import Path

import platformdirs

from openmem.install.wiring import Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "claude-desktop"
TITLE = "Claude Desktop"


def root() -> Path:
    return platformdirs.user_config_path("Claude")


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
