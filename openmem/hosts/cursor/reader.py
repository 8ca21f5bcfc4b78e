"""Cursor: one JSONL file an agent chat, which its editor puts in a folder of its own."""

import os
from collections.abc import Iterator

from openmem.hosts.base import Event, Transcript
from openmem.hosts.cursor.paths import TRANSCRIPTS, root
from openmem.hosts.listing import files_under
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class CursorReader(Reader):
    name = "cursor"
    mark = rb'\A\{"role": ?"(?:user|assistant)", ?"message"'
    other_names = ("subagents",)

    def owns(self, path: str) -> bool:
        return path.endswith(".jsonl") and f"/{TRANSCRIPTS}/" in path

    def usual_paths(self) -> Iterator[str]:
        for project in files_under(root() / "projects", 0, bool):
            found = files_under(os.path.join(project, TRANSCRIPTS), 1, lambda name: name.endswith(".jsonl"))
            yield from (path for path in found if f"/{TRANSCRIPTS}/subagents/" not in path)

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.cursor.parser import CursorParser
        from openmem.hosts.reading import read_file

        return read_file(CursorParser, source.path, cursor, settings)


READER = CursorReader()
