"""The verbs that serve memories to a browser or an agent."""

import click

from openmem.cli.base import Invocation, verb
from openmem.host_names import HOST_NAMES


@verb("ui")
@click.option("--port", default=0, type=click.IntRange(0, 65535), help="[default: any free one]")
@click.option("--browser/--no-browser", default=True, help="Open the page.")
def ui(run: Invocation, port: int, browser: bool) -> None:
    """Review and correct memories on a local page."""
    from openmem.web.server import serve

    serve(run.memory, port, browser)


@verb("mcp")
@click.option("--host", type=click.Choice([*HOST_NAMES, "claude-desktop"]), help="The host that starts it.")
def mcp(run: Invocation, host: str | None) -> None:
    """Serve the memory tools over MCP, on standard input and output."""
    from openmem.mcp.server import serve

    serve(run.memory, host)


@verb("hook")
@click.argument("host")
def hook(run: Invocation, host: str) -> None:
    """Answer a host's session-start or prompt hook, given its JSON on standard input."""
    from openmem.hooks.main import main

    main([host, *(["--db", run.flags["db"]] if "db" in run.flags else [])])
