"""Where Gemini CLI keeps its files."""

import os
from pathlib import Path


def root() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or "~").expanduser().absolute() / ".gemini"


def sandbox_root() -> Path:
    """Return where it keeps its sessions when it runs in the sandbox of macOS."""
    return root().parent / ".cache" / ".gemini"
