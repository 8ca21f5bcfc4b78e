"""Claude Code: one JSONL file a session, in a folder for each working directory."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.claude_code.paths import root
from openmem.hosts.listing import files_under
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class ClaudeCodeReader(Reader):
    name = "claude-code"
    mark = rb'"(?:parentUuid|leafUuid|uuid)"|"type": ?"(?:user|assistant|file-history-snapshot|queue-operation)"'
    roots: ClassVar[Mapping[str, tuple[str, ...]]] = {"history.jsonl": ("projects",)}
    other_names = ("history.jsonl", "subagents", "tool-results")

    def usual_paths(self) -> Iterator[str]:
        return files_under(root() / "projects", 1, lambda name: name.endswith(".jsonl"))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.claude_code.parser import ClaudeCodeParser
        from openmem.hosts.reading import read_file

        return read_file(ClaudeCodeParser, source.path, cursor, settings)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        from openmem.hosts.claude_code.parser import stub_for

        stub = stub_for(source.path, note)
        return Reduction(stub) if stub else None


READER = ClaudeCodeReader()
