"""Reading a damaged SQLite file page by page, as https://sqlite.org/fileformat2.html describes it.

SQL stops at the first bad page, and cannot reach the sound pages below one.
"""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

MAGIC = b"SQLite format 3\0"
INDEX_BRANCH, TABLE_BRANCH, INDEX_LEAF, TABLE_LEAF = 2, 5, 10, 13
_INTEGER_BYTES = (0, 1, 2, 3, 4, 6, 8)


class Row(NamedTuple):
    rowid: int | None  # None in an index, and in a table without rowids.
    values: list[Any]


class Page(NamedTuple):
    kind: int
    data: bytes
    cells: tuple[int, ...]
    children: list[int]


class Pages:
    def __init__(self, file: BinaryIO, wal: Path) -> None:
        self.file = file
        self.logged = _committed(wal.read_bytes() if wal.exists() else b"")
        first = self.logged.get(1) or file.read(100)
        self.header = first[:100] if first.startswith(MAGIC) else b""
        self.size = int.from_bytes(self.header[16:18]) or 4096
        self.count = max(-(-file.seek(0, 2) // self.size), *self.logged, 0)

    def free(self) -> set[int]:
        """Return the pages that are out of use, and so may hold deleted rows."""
        free, trunk = set[int](), int.from_bytes(self.header[32:36])
        while trunk and trunk not in free:
            numbers = struct.unpack(f">{self.size // 4}I", self._read(trunk))
            free |= {trunk, *numbers[2 : 2 + numbers[1]]}
            trunk = numbers[0]
        return free

    def get(self, number: int) -> Page | None:
        """Return a page of a tree, or None if it is anything else."""
        data, start = self._read(number), 100 if number == 1 else 0
        kind, count, last = struct.unpack_from(">B2xH3xI", data, start)
        is_branch = kind in (INDEX_BRANCH, TABLE_BRANCH)
        start += 12 if is_branch else 8
        if not (is_branch or kind in (INDEX_LEAF, TABLE_LEAF)) or start + 2 * count > self.size:
            return None
        cells = struct.unpack_from(f">{count}H", data, start)
        children = [*(int.from_bytes(data[cell : cell + 4]) for cell in cells), last] if is_branch else []
        return Page(kind, data, cells, children)

    def rows(self, number: int) -> Iterator[Row | None]:
        """Yield a page's rows, and None for each that cannot be read."""
        page = self.get(number)
        for cell in page.cells if page and page.kind != TABLE_BRANCH else ():
            try:
                yield self._row(page, cell) if page else None
            except (ValueError, IndexError, struct.error):
                yield None

    def _row(self, page: Page, at: int) -> Row:
        size, at = _varint(page.data, at + 4 * (page.kind == INDEX_BRANCH))
        rowid, at = _varint(page.data, at) if page.kind == TABLE_LEAF else (None, at)
        most = self.size - 35 if page.kind == TABLE_LEAF else (self.size - 12) * 64 // 255 - 23
        least = (self.size - 12) * 32 // 255 - 23
        spilled = least + (size - least) % (self.size - 4)
        local = size if size <= most else spilled if spilled <= most else least
        if not 0 < size <= self.count * self.size:
            raise ValueError
        payload, link = bytearray(page.data[at : at + local]), page.data[at + local : at + local + 4]
        while len(payload) < size:
            overflow = self._read(int.from_bytes(link))
            link, part = overflow[:4], overflow[4 : 4 + size - len(payload)]
            if len(part) > 8 and not any(part):  # Only a number can rightly end in zeros.
                raise ValueError
            payload += part
        return Row(rowid, _values(bytes(payload)))

    def _read(self, number: int) -> bytes:
        self.file.seek(max(number - 1, 0) * self.size)
        data = self.logged.get(number) or (self.file.read(self.size) if number else b"")
        return data.ljust(self.size, b"\0")


def _committed(wal: bytes) -> dict[int, bytes]:
    """Return the newest committed copy of each page in a write-ahead log."""
    size, pages, pending = int.from_bytes(wal[8:12]), dict[int, bytes](), dict[int, bytes]()
    for at in range(32, len(wal) - size - 23, size + 24) if size else ():
        if wal[at + 8 : at + 16] != wal[16:24]:  # Left from before the log was last reset.
            break
        pending[int.from_bytes(wal[at : at + 4])] = wal[at + 24 : at + 24 + size]
        if any(wal[at + 4 : at + 8]):
            pages |= pending
            pending = {}
    return pages


def _varint(data: bytes, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    value = value << 8 | data[at + 8]
    return value - (value >> 63 << 64), at + 9


def _values(record: bytes) -> list[Any]:
    start, at = _varint(record, 0)
    values: list[Any] = []
    end = start
    while at < start:
        kind, at = _varint(record, at)
        size = (kind - 12) // 2 if kind >= 12 else 8 if kind == 7 else _INTEGER_BYTES[kind] if kind < 7 else 0
        data, end = record[end : end + size], end + size
        if kind >= 12:
            values.append(data.decode() if kind % 2 else data)
        elif kind == 7:
            values.append(struct.unpack(">d", data)[0])
        else:
            values.append(None if kind == 0 else kind - 8 if kind > 7 else int.from_bytes(data, signed=True))
    if end != len(record):
        raise ValueError
    return values
