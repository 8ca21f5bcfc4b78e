"""The files around a JSONL transcript: the index, the lock, the traces and the stub."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import msgspec

from openmem.hosts.base import Reduction
from openmem.hosts.detection import head_of
from openmem.hosts.entries import LINES
from openmem.hosts.lines import decode, records_in

_UNFINISHED_LOCK_SECONDS = 60
_TRACED_KEY = re.compile(rb'"sessionKey": ?"([^"]+)"')


class _Entry(msgspec.Struct, rename="camel"):
    session_id: str | None = None
    chat_type: str | None = None


_INDEX = msgspec.json.Decoder(dict[str, _Entry])
_OBJECTS = msgspec.json.Decoder(dict[str, object])


def stem_of(path: str) -> str:
    return os.path.basename(path).partition(".jsonl")[0]


def index_entry(path: str) -> tuple[str, str]:
    """Return the session's key and chat type, which the index has for current sessions; a trace has the key too."""
    index = Path(path).with_name("sessions.json")
    try:
        entries = _read_index(index, index.stat().st_mtime_ns)
    except OSError:
        entries = {}
    if entry := entries.get(stem_of(path).partition("-topic-")[0]):
        return entry
    traced = _TRACED_KEY.search(head_of(str(index.with_name(f"{stem_of(path)}.trajectory.jsonl"))))
    return traced[1].decode(errors="replace") if traced else "", ""


@lru_cache(maxsize=4)
def _read_index(index: Path, changed_at: int) -> dict[str | None, tuple[str, str]]:
    entries = decode(_INDEX, index.read_bytes()) or {}
    return {entry.session_id: (key, entry.chat_type or "") for key, entry in entries.items()}


def reduction_of(path: str, note: str) -> Reduction | None:
    """The stub is the header with one more key; the host sets any other first line aside as corrupt."""
    header = next(records_in(path, _OBJECTS), {})
    if header.get("type") != "session" or decode(LINES, msgspec.json.encode(header)) is None:
        return None
    return Reduction(msgspec.json.encode(header | {"openmem": {"stub": 1, "note": note}}) + b"\n", _companions(path))


def _companions(path: str) -> tuple[Path, ...]:
    folder, stem = os.path.dirname(path), stem_of(path)
    if not path.endswith(".jsonl") and os.path.exists(f"{folder}/{stem}.jsonl"):
        return ()  # They belong to the live session of the same id.
    traces = (f"{stem}.trajectory.jsonl", f"{stem}.trajectory-path.json")
    return tuple(
        Path(folder, name)
        for name in sorted(os.listdir(folder))
        if name in traces or (name.startswith(f"{stem}.checkpoint.") and name.endswith(".jsonl"))
    )


def is_in_use(path: str) -> bool:
    """Tell whether a living process holds the transcript's lock."""
    lock = Path(f"{path}.lock")
    try:
        pid = json.loads(lock.read_bytes())["pid"]
        if pid <= 0:
            raise ValueError
        os.kill(pid, 0)
    except (FileNotFoundError, ProcessLookupError):
        return False
    except (ValueError, LookupError, TypeError, OverflowError):
        # The host creates the file first and fills it afterwards.
        with suppress(OSError):
            return time.time() - lock.stat().st_mtime < _UNFINISHED_LOCK_SECONDS
    except OSError:
        pass
    return True


@contextmanager
def locked(path: str) -> Iterator[bool]:
    lock = Path(f"{path}.lock")
    if lock.exists() and not is_in_use(path):
        lock.unlink(missing_ok=True)
    # Linking a finished file means that a crash never leaves a lock that names no process.
    ours = lock.with_name(f".{lock.name}.openmem")
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    ours.unlink(missing_ok=True)
    try:
        ours.touch(0o600)
        ours.write_text(json.dumps({"pid": os.getpid(), "createdAt": now}), encoding="utf-8")
        with suppress(FileExistsError):
            os.link(ours, lock)
        yield ours.stat().st_nlink == 2
    finally:
        with suppress(FileNotFoundError):
            if lock.samefile(ours):  # Otherwise the host has taken it over.
                lock.unlink()
        ours.unlink(missing_ok=True)
