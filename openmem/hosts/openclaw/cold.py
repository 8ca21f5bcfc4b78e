"""The events that OpenClaw moved from its database to cold storage."""

from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from openmem.hosts.lines import TOO_LONG, decode, unpacked_lines


class _ColdRow(msgspec.Struct):
    seq: int = 0
    event_json: str | None = None


class _ColdLine(msgspec.Struct):
    kind: str = ""
    row: _ColdRow | None = None


_COLD_LINES = msgspec.json.Decoder(_ColdLine)


def cold_events(file: BinaryIO, name: str) -> Iterator[tuple[int | None, bytes]]:
    """Yield each event's number and line; a corrupt line has no number."""
    for data in unpacked_lines(file, name):
        line = decode(_COLD_LINES, data)
        if line is None:
            yield None, TOO_LONG
        elif line.kind == "event" and line.row and line.row.event_json:
            yield line.row.seq, line.row.event_json.encode() + b"\n"
