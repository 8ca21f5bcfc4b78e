"""Where pi keeps its files."""

import os
from pathlib import Path


def root() -> Path:
    return Path(os.environ.get("PI_CODING_AGENT_DIR") or "~/.pi/agent").expanduser().absolute()
