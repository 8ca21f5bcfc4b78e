"""Where GitHub Copilot CLI keeps its files."""

import os
from pathlib import Path


def root() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or "~/.copilot").expanduser().absolute()
