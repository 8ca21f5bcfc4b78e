"""OpenClaw: for each agent a SQLite database or, up to 2026.7, a folder of JSONL files."""

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from itertools import groupby

from openmem.errors import OpenMemError
from openmem.hosts.base import Event, Reduction, Transcript
from openmem.hosts.listing import FileReader, file_sources, files_under, rules_of
from openmem.hosts.openclaw.agents import agent_at, moved_folders
from openmem.hosts.openclaw.paths import DATABASE, is_transcript, root
from openmem.settings import Settings


class OpenClawReader(FileReader):
    name = "openclaw"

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
            for source in file_sources(self.name, beside, rules):
                if source.path.endswith(DATABASE):
                    from openmem.hosts.openclaw.database import sessions_in

                    yield from sessions_in(source, rules)
                else:
                    yield source._replace(is_deleted=True) if ".jsonl.deleted." in source.path else source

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
