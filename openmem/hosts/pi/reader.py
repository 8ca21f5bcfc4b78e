"""pi: one JSONL file a session, in a folder for each working directory."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from openmem.hosts.base import Event, Transcript
from openmem.hosts.listing import files_under
from openmem.hosts.pi.paths import root
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class PiReader(Reader):
    name = "pi"

    def owns(self, path: str) -> bool:
        # Its records do not tell it from OpenClaw, whose reader is the safer guess as it checks each sender.
        folder = os.path.basename(os.path.dirname(path))
        return path.endswith(".jsonl") and folder.startswith("--") and folder.endswith("--")

    def usual_paths(self) -> Iterator[str]:
        for folder in dict.fromkeys(filter(None, [str(root() / "sessions"), _moved_folder()])):
            yield from files_under(folder, 1, lambda name: name.endswith(".jsonl"))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.pi.parser import PiParser
        from openmem.hosts.reading import read_file

        return read_file(PiParser, source.path, cursor, settings)


def _moved_folder() -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        folder = os.environ.get("PI_CODING_AGENT_SESSION_DIR")
        folder = os.path.expanduser(folder or json.loads((root() / "settings.json").read_bytes())["sessionDir"])
        if os.path.isabs(folder):  # A relative one lies in each project.
            return os.path.normpath(folder)
    return None


READER = PiReader()
