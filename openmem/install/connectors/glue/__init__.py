"""The few lines of JavaScript by which a host that loads plugins runs `openmem hook`."""

import json
from pathlib import Path

from openmem.install.wiring import Launch

HERE = Path(__file__).parent


def copies(folder: Path, *patterns: str) -> tuple[tuple[Path, str], ...]:
    """Return the files that match, as they are to be written into `folder`."""
    files = sorted(file for pattern in patterns for file in HERE.glob(pattern) if not file.name.startswith("."))
    return tuple((folder / file.name, file.read_text(encoding="utf-8")) for file in files)


def caller(folder: Path, launch: Launch, host: str) -> tuple[tuple[Path, str], ...]:
    """Return ask.js, and the file from which it learns how to start OpenMem."""
    command = json.dumps(launch.process("hook", host), indent=2) + "\n"
    return (*copies(folder, "ask.js"), (folder / "launch.json", command))
