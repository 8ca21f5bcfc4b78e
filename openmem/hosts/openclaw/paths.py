"""Where OpenClaw keeps its files."""

import os
from pathlib import Path

DATABASE = "openclaw-agent.sqlite"
DELETED = ".jsonl.deleted."


def root() -> Path:
    """Return the state folder."""
    home = os.environ.get("OPENCLAW_HOME") or "~"
    return Path(os.environ.get("OPENCLAW_STATE_DIR") or f"{home}/.openclaw").expanduser().absolute()


def config_file(state: Path | None = None) -> Path:
    moved = os.environ.get("OPENCLAW_CONFIG_PATH")
    if moved and state in (None, root()):
        return Path(moved).expanduser().absolute()
    return (state or root()) / "openclaw.json"


def is_transcript(name: str) -> bool:
    """Tell a transcript, its archives and the database from the copies and traces that lie among them."""
    stem, found, ending = name.partition(".jsonl")
    if not found:
        return name == DATABASE
    if stem.endswith(".trajectory") or ".checkpoint." in stem or name.startswith("."):
        return False
    return not ending or (ending.startswith((".reset.", ".deleted.")) and not ending.endswith((".lock", ".tmp")))
