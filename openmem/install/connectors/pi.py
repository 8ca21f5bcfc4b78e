"""Connects pi: an extension and the MCP server."""

from openmem.hosts.pi.paths import root
from openmem.install.connectors import glue
from openmem.install.wiring import Entry, Launch, Wiring
from openmem.settings import Settings

NAME = "pi"
TITLE = "pi"
VARIABLES = ("PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR")


def is_present() -> bool:
    return root().is_dir()  # Other programs are called `pi` too.


def wiring(launch: Launch) -> Wiring:
    folder = root() / "extensions" / "openmem"
    server = launch.process("mcp") | {"exposure": "direct"}  # Otherwise the model is not shown the tools.
    return Wiring(
        "add the extension and the MCP server",
        (Entry(root() / "mcp.json", "json", ("mcpServers", "openmem"), server),),
        (*glue.caller(folder, launch, NAME), *glue.copies(folder, "session.js", "pi/*")),
    )


def advice(settings: Settings) -> list[str]:
    return []
