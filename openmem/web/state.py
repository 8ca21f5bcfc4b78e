"""What the views share."""

import threading
from collections.abc import Callable, Sequence
from functools import wraps
from typing import NamedTuple, ParamSpec, TypeVar

from flask import current_app, request
from werkzeug.local import LocalProxy

from openmem.api import OpenMem
from openmem.models import Evidence, Memory, Revision
from openmem.storage.connection import explaining
from openmem.storage.overview import Overview

PAGE_SIZE = 50
MOST_AT_ONCE = 1_000  # Memories that one change may cover.
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Notice(NamedTuple):
    """What a change did, for the next page to say."""

    text: str
    still_in: Sequence[str] = ()
    left_in_history: Sequence[Memory] = ()


class Row(NamedTuple):
    memory: Memory
    evidence: list[Evidence]
    revisions: list[Revision]


class Desk:
    def __init__(self, memory: OpenMem) -> None:
        self.memory = memory
        self.lock = threading.Lock()
        self.notices: list[Notice] = []

    @property
    def overview(self) -> Overview:
        return Overview(self.memory._store.db)

    def rows(self, ids: Sequence[int]) -> list[Row]:
        stored = self.memory._store.memories
        return [Row(one, stored.evidence(one.id), stored.revisions(one.id)) for one in self.overview.load(ids)]

    def take_notices(self) -> list[Notice]:
        notices, self.notices = self.notices, []
        return notices


desk: Desk = LocalProxy(lambda: current_app.extensions["desk"])  # type: ignore[assignment]


def in_turn(view: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give a view the one database connection to itself."""

    @wraps(view)
    def locked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        request.get_data()  # A sender that stalls must not hold the lock.
        with desk.lock, explaining(desk.memory.settings.db):
            desk.memory.reopen_if_replaced()
            return view(*args, **kwargs)

    return locked


def asked(*names: str) -> dict[str, str]:
    """Return those of these query arguments that are filled in."""
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def page_offset(total: int) -> int:
    """Return where the page that was asked for starts; past the end, where the last one does."""
    last = max(total - 1, 0) // PAGE_SIZE
    return PAGE_SIZE * min(max(request.args.get("page", 1, type=int) - 1, 0), last)
