"""Codex: one rollout a session, which the host may have packed with zstd."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.codex.paths import FOLDERS, root
from openmem.hosts.listing import FileReader, files_under, rules_of
from openmem.settings import Settings


class CodexReader(FileReader):
    name = "codex"

    def usual_paths(self) -> Iterator[str]:
        for folder in FOLDERS:
            yield from files_under(root() / folder, 3, lambda name: name.endswith((".jsonl", ".jsonl.zst")))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.codex.parser import CodexParser

        return CodexParser.read_file(source.path, cursor, rules_of(settings), settings)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        # Forks and the host's database point at byte offsets in a rollout, so a stub would break them.
        return None if source.path.endswith(".zst") else Reduction(None)

    def locked(self, source: Transcript) -> AbstractContextManager[bool]:
        from openmem.hosts.codex.files import locked

        return locked(source.path)
