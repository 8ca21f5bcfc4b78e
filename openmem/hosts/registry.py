"""The list of hosts."""

from collections.abc import Iterator

from openmem.hosts.base import Reader, Transcript
from openmem.hosts.claude_code.reader import ClaudeCodeReader
from openmem.hosts.codex.reader import CodexReader
from openmem.hosts.gemini_cli.reader import GeminiReader
from openmem.hosts.openclaw.reader import OpenClawReader
from openmem.settings import Settings

_ALL: tuple[Reader, ...] = (OpenClawReader(), ClaudeCodeReader(), CodexReader(), GeminiReader())
READERS: dict[str, Reader] = {reader.name: reader for reader in _ALL}


def find_sources(settings: Settings) -> Iterator[Transcript]:
    """List every host's transcripts, or only those in `settings.sessions_dir`."""
    found = None
    if settings.sessions_dir:
        from openmem.hosts.detection import sort_by_host

        found = sort_by_host(settings.sessions_dir)
    for name, reader in READERS.items():
        yield from reader.sources(settings, None if found is None else found[name])
