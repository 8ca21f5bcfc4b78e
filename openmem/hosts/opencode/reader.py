"""opencode: one SQLite database for all sessions."""

import os
from collections.abc import Iterable, Iterator

from openmem.hosts.base import Event, Transcript
from openmem.hosts.listing import files_under, rules_of
from openmem.hosts.opencode.paths import data_folder
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class OpencodeReader(Reader):
    name = "opencode"

    def owns(self, path: str) -> bool:
        name = os.path.basename(path)
        return name.startswith("opencode") and name.endswith(".db")  # Each release channel has its own.

    def usual_paths(self) -> Iterable[str]:
        moved = os.environ.get("OPENCODE_DB")
        return [str(data_folder() / moved)] if moved else files_under(data_folder(), 0, self.owns)

    def may_hold(self, path: str, session: str) -> bool:
        return True

    def describe(self, paths: Iterable[str], settings: Settings) -> Iterator[Transcript]:
        for file in super().describe(paths, settings):
            from openmem.hosts.opencode.database import sessions_in

            yield from sessions_in(file, rules_of(settings))

    def read(self, source: Transcript, cursor: str | None, settings: Settings) -> Iterator[Event]:
        from openmem.hosts.opencode.database import SessionLog, open_database
        from openmem.hosts.opencode.parser import OpencodeParser
        from openmem.hosts.reading import read_log

        with open_database(source.path) as database:
            log = SessionLog(database, source)
            yield from read_log(
                log, cursor, rules_of(settings), lambda state: OpencodeParser(log.path, settings, state)
            )


READER = OpencodeReader()
