"""GitHub Copilot CLI: a folder a session, with a log of its events."""

import os
from collections.abc import Iterator, Mapping
from typing import ClassVar

from openmem.hosts.base import Event, Transcript
from openmem.hosts.copilot_cli.paths import root
from openmem.hosts.listing import files_under
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class CopilotReader(Reader):
    name = "copilot-cli"
    mark = rb'"type": ?"session\.start"'
    roots: ClassVar[Mapping[str, tuple[str, ...]]] = {"session-store.db": ("session-state",)}

    def usual_paths(self) -> Iterator[str]:
        for path in files_under(root() / "session-state", 0, bool):
            yield path if path.endswith(".jsonl") else os.path.join(path, "events.jsonl")

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.copilot_cli.parser import CopilotParser
        from openmem.hosts.reading import read_file

        return read_file(CopilotParser, source.path, cursor, settings)


READER = CopilotReader()
