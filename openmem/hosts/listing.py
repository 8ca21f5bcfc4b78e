"""Finding transcripts at the cost of one `stat` each. An idle run imports no more than this."""

import os
import stat
import zlib
from collections.abc import Callable, Iterable, Iterator

from openmem.hosts.base import Transcript
from openmem.settings import Settings


def files_under(folder: str | os.PathLike[str], depth: int, is_wanted: Callable[[str], bool]) -> Iterator[str]:
    """Yield the files with wanted names that lie `depth` folders down or less.

    A folder that cannot be listed is yielded too, so that reading it reports the fault.
    """
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        yield os.fspath(folder)
        return
    for entry in entries:
        if is_wanted(entry.name):
            yield entry.path
        elif depth and os.path.isdir(entry):
            yield from files_under(entry.path, depth - 1, is_wanted)


def rules_of(settings: Settings, *more: object) -> str:
    """Return a short mark of everything outside a transcript that decides what is read from it."""
    return f"{zlib.crc32(ascii((sorted(map(str, settings.exclude)), more)).encode()):x}"


def file_sources(host: str, paths: Iterable[str], rules: str) -> Iterator[Transcript]:
    for path in paths:
        try:
            status = os.stat(path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            yield Transcript(host, path, "", "closed")
            continue
        if stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            yield Transcript(host, path, "", f"{status.st_size}:{status.st_mtime_ns}:{status.st_mode}:{rules}")
