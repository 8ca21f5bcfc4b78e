"""Where opencode keeps its files. It follows the XDG variables on a Mac too."""

import os
from pathlib import Path


def root() -> Path:
    """Return the folder of its config and plugins."""
    return _folder("XDG_CONFIG_HOME", "~/.config")


def data_folder() -> Path:
    return _folder("XDG_DATA_HOME", "~/.local/share")


def _folder(variable: str, usual: str) -> Path:
    return Path(os.environ.get(variable) or usual).expanduser().absolute() / "opencode"
