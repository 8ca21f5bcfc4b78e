"""OpenClaw: for each agent a SQLite database or, up to 2026.7, a folder of JSONL files."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import groupby
from typing import ClassVar

from openmem.errors import OpenMemError
from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.listing import file_sources, files_under, rules_of
from openmem.hosts.openclaw.agents import agent_at, moved_folders
from openmem.hosts.openclaw.paths import DATABASE, DELETED, is_transcript, root
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class OpenClawReader(Reader):
    name = "openclaw"
    mark = rb'"type": ?"session"|"(?:customType|parentId)"'
    roots: ClassVar[Mapping[str, tuple[str, ...]]] = {"openclaw.json": ("agents",)}
    # The hosts that it drives keep their transcripts in the first two.
    other_names = ("codex-home", "copilot", "session-sqlite-import-archive")

    def owns(self, path: str) -> bool:
        return is_transcript(os.path.basename(path)) and not path.endswith(".jsonl")

    def may_hold(self, path: str, session: str) -> bool:
        return session in os.path.basename(path) or path.endswith(DATABASE)

    def usual_paths(self) -> Iterator[str]:
        agents = list(files_under(root() / "agents", 0, bool))
        folders = [f"{agent}/sessions" for agent in agents]
        with suppress(OpenMemError):  # Reading any other transcript reports the broken config.
            folders += moved_folders()
        for folder in dict.fromkeys(folders):
            yield from files_under(folder, 0, is_transcript)
        yield from (f"{agent}/agent/{DATABASE}" for agent in agents)

    def describe(self, paths: Iterable[str], settings: Settings) -> Iterator[Transcript]:
        for folder, beside in groupby(paths, lambda path: path.rpartition("/")[0]):
            try:
                rules = _rules(folder, settings)
            except OpenMemError:
                rules = "broken config"
            files = list(beside)
            if archives := [path for path in files if DELETED in path]:
                from openmem.hosts.openclaw.deletions import deleted_files

                yield from deleted_files(self.name, folder, archives)
            for source in file_sources(self.name, (path for path in files if DELETED not in path), rules):
                if source.path.endswith(DATABASE):
                    from openmem.hosts.openclaw.database import sessions_in

                    yield from sessions_in(source, rules)
                else:
                    yield source

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.openclaw.parser import read_session

        yield from read_session(source, cursor, _rules(os.path.dirname(source.path), settings), settings)

    def reduction(self, source: Transcript, note: str) -> Reduction | None:
        from openmem.hosts.openclaw.files import reduction_of

        is_plain_file = not (source.part or source.is_deleted or source.path.endswith((DATABASE, ".zst")))
        return reduction_of(source.path, note) if is_plain_file else None

    def locked(self, source: Transcript) -> AbstractContextManager[bool]:
        from openmem.hosts.openclaw.files import locked

        return locked(source.path) if source.path.endswith(".jsonl") else nullcontext(True)


def _rules(folder: str, settings: Settings) -> str:
    return rules_of(settings, settings.owners, agent_at(folder))


READER = OpenClawReader()
