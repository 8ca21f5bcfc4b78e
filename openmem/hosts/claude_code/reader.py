"""Claude Code: one JSONL file a session, in a folder for each working directory."""

from collections.abc import Iterator

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.claude_code.paths import root
from openmem.hosts.listing import FileReader, files_under, rules_of
from openmem.settings import Settings


class ClaudeCodeReader(FileReader):
    name = "claude-code"

    def usual_paths(self) -> Iterator[str]:
        return files_under(root() / "projects", 1, lambda name: name.endswith(".jsonl"))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.claude_code.parser import ClaudeCodeParser

        return ClaudeCodeParser.read_file(source.path, cursor, rules_of(settings), settings)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        from openmem.hosts.claude_code.parser import stub_for

        stub = stub_for(source.path, note)
        return Reduction(stub) if stub else None
