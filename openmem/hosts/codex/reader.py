"""Codex: one rollout a session, which the host may have packed with zstd."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import ClassVar

from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.codex.paths import FOLDERS, root
from openmem.hosts.listing import files_under
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class CodexReader(Reader):
    name = "codex"
    mark = rb'"type": ?"(?:session_meta|response_item|event_msg)"'
    roots: ClassVar[Mapping[str, tuple[str, ...]]] = {"session_index.jsonl": FOLDERS, "history.jsonl": FOLDERS}
    other_names = ("session_index.jsonl", "history.jsonl")

    def owns(self, path: str) -> bool:
        return os.path.basename(path).startswith("rollout-") and path.endswith((".jsonl", ".jsonl.zst"))

    def usual_paths(self) -> Iterator[str]:
        for folder in FOLDERS:
            yield from files_under(root() / folder, 3, lambda name: name.endswith((".jsonl", ".jsonl.zst")))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.codex.parser import CodexParser
        from openmem.hosts.reading import read_file

        return read_file(CodexParser, source.path, cursor, settings)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        # Forks and the host's database point at byte offsets in a rollout, so a stub would break them.
        return None if source.path.endswith(".zst") else Reduction(None)

    def locked(self, source: Transcript) -> AbstractContextManager[bool]:
        from openmem.hosts.codex.files import locked

        return locked(source.path)


READER = CodexReader()
