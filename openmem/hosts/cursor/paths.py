"""Where Cursor keeps its files."""

from pathlib import Path

TRANSCRIPTS = "agent-transcripts"


def root() -> Path:
    return Path.home() / ".cursor"
