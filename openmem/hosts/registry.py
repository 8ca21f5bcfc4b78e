"""Each host's reader, which is `READER` in the `reader.py` of its folder."""

from collections.abc import Iterator, Mapping
from importlib import import_module

from openmem.host_names import HOST_NAMES
from openmem.hosts.base import Transcript
from openmem.hosts.reader import Reader
from openmem.settings import Settings


class _Readers(Mapping[str, Reader]):
    def __getitem__(self, host: str) -> Reader:
        if host not in HOST_NAMES:
            raise KeyError(host)
        reader: Reader = import_module(f"openmem.hosts.{host.replace('-', '_')}.reader").READER
        return reader

    def __iter__(self) -> Iterator[str]:
        return iter(HOST_NAMES)

    def __len__(self) -> int:
        return len(HOST_NAMES)


READERS = _Readers()


def find_sources(settings: Settings) -> Iterator[Transcript]:
    """List every host's transcripts, or only those in `settings.sessions_dir`, without reading them."""
    named = _in_named_folder(settings)
    for host, reader in READERS.items():
        yield from reader.describe(reader.usual_paths() if named is None else named[host], settings)


def find_session(
    host: str, settings: Settings, path: str | None = None, session: str | None = None
) -> list[Transcript]:
    """Return the transcripts of the session that a hook names. Some hosts give no path, or a wrong one."""
    reader, named = READERS[host], _in_named_folder(settings)
    listed = reader.usual_paths() if named is None else named[host]
    paths = [each for each in listed if each == path or (session and reader.may_hold(each, session))]
    if path and not paths and named is None:
        paths = [path]
    return [each for each in reader.describe(paths, settings) if each.part in ("", session) and not each.is_deleted]


def _in_named_folder(settings: Settings) -> dict[str, list[str]] | None:
    if settings.sessions_dir is None:
        return None
    from openmem.hosts.detection import sort_by_host

    return sort_by_host(settings.sessions_dir, list(READERS.values()))
