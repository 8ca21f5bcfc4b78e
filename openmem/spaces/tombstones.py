"""What a mirror records of a deletion, so that no machine reads the memory again out of an older transcript."""

from contextlib import suppress

import msgspec


class Tombstone(msgspec.Struct):
    fingerprint: str
    deleted_at: int
    project: str | None = None
    project_id: str | None = None

    def render(self) -> bytes:
        return msgspec.json.encode(self) + b"\n"


def read_tombstone(data: bytes) -> Tombstone | None:
    """A team's tombstones are empty, as are those of earlier versions."""
    with suppress(msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode(data, type=Tombstone)
    return None
