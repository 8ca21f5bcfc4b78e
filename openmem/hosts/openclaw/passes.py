"""One-time passes that tell the MCP server which OpenClaw agent the owner is talking to.

The host gives a server no sender, and a model can write any argument. So our plugin fetches a pass for each call that
it permits. A call that went round the plugin has none, and one copied from a transcript is spent.
"""

import os
import time
from contextlib import suppress

from openmem.errors import OpenMemError
from openmem.files import make_private_folder, write_atomically
from openmem.settings import Settings

LIFETIME = 600  # Long enough for the owner to approve the call.
REFUSAL = (
    "OpenMem answers only its owner, in a direct chat, through its OpenClaw plugin. The owner can run `openmem doctor`."
)


def issue_pass(settings: Settings, project: str) -> str:
    folder = settings.folder / "passes"
    make_private_folder(folder)
    for unused in folder.iterdir():
        with suppress(FileNotFoundError):
            if unused.stat().st_mtime < time.time() - LIFETIME:
                unused.unlink()
    name = os.urandom(16).hex()
    write_atomically(folder / name, project.encode(), durable=False)
    return name


def redeem_pass(settings: Settings, name: object) -> str:
    """Return the project key of the agent that `name` was issued for, once."""
    if isinstance(name, str) and name.isascii() and name.isalnum():
        path = settings.folder / "passes" / name
        with suppress(OSError):
            project, issued_at = path.read_text(encoding="utf-8"), path.stat().st_mtime
            path.unlink()
            if issued_at >= time.time() - LIFETIME:
                return project
    raise OpenMemError(REFUSAL)
