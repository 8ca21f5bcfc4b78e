"""Where Cursor keeps its files."""

from pathlib import Path


def root() -> Path:
    return Path.home() / ".cursor"
