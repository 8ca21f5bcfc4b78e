"""The job's rotating log. It holds counts, paths and errors, never conversation text."""

import os
import time
from pathlib import Path

from openmem.files import make_private_folder

MAX_BYTES = 1_000_000


def write_log(path: Path, line: str) -> None:
    # One line a run does not need `logging`, whose import would be a fifth of an idle run.
    make_private_folder(path.parent)
    if path.exists() and path.stat().st_size > MAX_BYTES:
        path.replace(f"{path}.1")
    with open(
        path, "a", encoding="utf-8", errors="replace", opener=lambda name, flags: os.open(name, flags, 0o600)
    ) as log:
        log.write(f"{time.strftime('%Y-%m-%dT%H:%M:%S%z')} {line}\n")
