"""Gemini CLI: one log of changes a session or, before 0.39, one JSON object."""

import os
from collections.abc import Iterator

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.gemini_cli.paths import root
from openmem.hosts.listing import FileReader, files_under, rules_of
from openmem.settings import Settings


class GeminiReader(FileReader):
    name = "gemini-cli"

    def usual_paths(self) -> Iterator[str]:
        for chats in files_under(root() / "tmp", 0, bool):
            yield from files_under(os.path.join(chats, "chats"), 0, _is_session)

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.gemini_cli.parser import GeminiParser, ObjectLog
        from openmem.hosts.lines import FileLog

        kind = ObjectLog if source.path.endswith(".json") else FileLog
        return GeminiParser.read_file(source.path, cursor, rules_of(settings), settings, kind)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        from openmem.hosts.gemini_cli.parser import stub_for

        stub = stub_for(source.path, note) if source.path.endswith(".jsonl") else None
        return Reduction(stub) if stub else None


def _is_session(name: str) -> bool:
    return name.startswith("session-") and name.endswith((".jsonl", ".json"))
