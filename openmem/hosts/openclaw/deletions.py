"""Telling the sessions that the person deleted from those that OpenClaw cleared away. It archives both as "deleted".

A deletion is the person's only if none of the host's own reasons can explain it: in doubt, nothing is forgotten.
"""

import os
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from openmem.errors import OpenMemError
from openmem.hosts.base import Transcript
from openmem.hosts.openclaw.agents import state_at
from openmem.hosts.openclaw.config import load_config, section_of
from openmem.models import DAY, HOUR

_ARCHIVE = re.compile(r"(?P<live>.*\.jsonl)\.deleted\.(?P<day>[\d-]{10})T(?P<time>[\d-]{8})(?:\.\d+)?Z")
_STAMP = re.compile(rb'"timestamp": ?"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)')
_AMOUNT = re.compile(r"(\d+(?:\.\d+)?) ?([a-z]*)")
_SECONDS = {"": DAY, "d": DAY, "h": HOUR, "m": 60, "s": 1}
_BYTES = {"": 1, "b": 1, "kb": 2**10, "mb": 2**20, "gb": 2**30, "tb": 2**40}
_END_BYTES = 2**16
_NEARLY = 0.5  # Once the host has made room, it is still at least this full.


class Retention:
    """The host's `session.maintenance` settings for the agent in `folder`."""

    def __init__(self, folder: str) -> None:
        limits = section_of(section_of(load_config(state_at(folder)), "session"), "maintenance")
        self.age = _amount(limits.get("pruneAfter") or limits.get("pruneDays") or "30d", _SECONDS)
        self.entries = _amount(limits.get("maxEntries") or 500, {"": 1})
        self.bytes = _amount(limits.get("maxDiskBytes") or "10gb", _BYTES)

    def explains_by_size(self, paths: list[str]) -> bool:
        return sum(os.path.getsize(path) for path in paths if os.path.isfile(path)) >= self.bytes * _NEARLY

    def explains_by_age(self, transcript: bytes, deleted_at: float) -> bool:
        # By its records, since reducing a transcript changes its file.
        last = max(_STAMP.findall(transcript), default=b"1970-01-01T00:00:00").decode()
        return deleted_at - datetime.fromisoformat(f"{last}Z").timestamp() >= self.age * 0.9


def _amount(value: Any, units: dict[str, int]) -> float:
    found = _AMOUNT.fullmatch(str(value).strip().lower())
    return float(found[1]) * units.get(found[2], 0) if found else 0


def deleted_files(host: str, folder: str, archives: list[str]) -> Iterator[Transcript]:
    """Yield the sessions that the person deleted, out of the JSONL archives in `folder`."""
    found = [name for name in map(_ARCHIVE.fullmatch, archives) if name]
    if not found:
        return
    try:
        retention, paths = Retention(folder), [os.path.join(folder, name) for name in os.listdir(folder)]
        live = sum(path.endswith(".jsonl") and not path.endswith(".trajectory.jsonl") for path in paths)
        if live >= retention.entries * _NEARLY or retention.explains_by_size(paths):
            return
        times = [datetime.fromisoformat(f"{name['day']}T{name['time'].replace('-', ':')}Z") for name in found]
        for name, deleted_at in zip(found, times, strict=True):
            # `openclaw doctor` clears files away together, and a person deletes one at a time.
            is_alone = times.count(deleted_at) == 1 and not os.path.exists(name["live"])
            if is_alone and not retention.explains_by_age(_ends_of(name[0]), deleted_at.timestamp()):
                session = os.path.basename(name["live"]).removesuffix(".jsonl").partition("-topic-")[0]
                yield Transcript(host, name["live"], "", "deleted", True, session)
    except (OpenMemError, OSError, ValueError):
        return


def _ends_of(path: str) -> bytes:
    with open(path, "rb") as file:
        head = file.read(_END_BYTES)
        file.seek(max(os.path.getsize(path) - _END_BYTES, 0))
        return head + file.read()
