"""Gemini CLI: one log of changes a session or, before 0.39, one JSON object."""

import os
from collections.abc import Iterator, Mapping
from typing import ClassVar

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.gemini_cli.paths import root, sandbox_root
from openmem.hosts.listing import files_under
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class GeminiReader(Reader):
    name = "gemini-cli"
    mark = rb'"(?:projectHash|lastUpdated)"'
    roots: ClassVar[Mapping[str, tuple[str, ...]]] = {"projects.json": ("tmp",)}

    def owns(self, path: str) -> bool:
        from openmem.hosts.detection import head_of

        return path.endswith(".json") and _is_session(os.path.basename(path)) and b'"projectHash"' in head_of(path)

    def may_hold(self, path: str, session: str) -> bool:
        return session[:8] in os.path.basename(path)

    def usual_paths(self) -> Iterator[str]:
        for folder in (root(), sandbox_root()):
            for project in files_under(folder / "tmp", 0, bool):
                yield from files_under(os.path.join(project, "chats"), 0, _is_session)

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.gemini_cli.parser import GeminiParser, ObjectLog
        from openmem.hosts.lines import FileLog
        from openmem.hosts.reading import read_file

        kind = ObjectLog if source.path.endswith(".json") else FileLog
        return read_file(GeminiParser, source.path, cursor, settings, kind)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        from openmem.hosts.gemini_cli.parser import stub_for

        stub = stub_for(source.path, note) if source.path.endswith(".jsonl") else None
        return Reduction(stub) if stub else None


def _is_session(name: str) -> bool:
    return name.startswith("session-") and name.endswith((".jsonl", ".json"))


READER = GeminiReader()
