"""Reading a file to import, and naming the line that is wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.memories.validation import printable

MAX_FILE_BYTES = 500_000_000
MAX_MARKDOWN_CHARS = 10_000_000


def read_text(path: Path) -> str:
    if not path.is_file() and not path.is_fifo():
        raise OpenMemError(f"There is no file or folder {path}; check the path.")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise OpenMemError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB; split it.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise OpenMemError(f"{path} is not UTF-8 text; save it as UTF-8. Nothing was imported.")
    return printable(text)


@contextmanager
def at_line(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except (OpenMemError, ValueError, RecursionError) as error:
        raise OpenMemError(f"{path}, line {line}: {str(error).rstrip('.')}. Nothing was imported.") from None
