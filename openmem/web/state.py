"""What the views share."""

import threading
from collections.abc import Callable, Sequence
from functools import wraps
from typing import NamedTuple, ParamSpec

from flask import current_app, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.local import LocalProxy

from openmem.api import OpenMem, printable
from openmem.models import Memory

PAGE_SIZE = 50
MOST_AT_ONCE = 1_000  # Memories that one change may cover.
Arguments = ParamSpec("Arguments")


class Notice(NamedTuple):
    """What a change did, for the next page to say."""

    text: str
    used_ticks: bool = False
    still_in: Sequence[str] = ()
    left_in_history: Sequence[Memory] = ()
    left_out_of: str | None = None  # A project whose OPENMEM.md has no room for all that is pinned.


class Done(NamedTuple):
    notice: Notice
    next_page: str


class Site:
    """The state of one run of `openmem ui`."""

    def __init__(self, memory: OpenMem) -> None:
        self.memory = memory
        self.lock = threading.Lock()
        self.waiting = 0  # For review. Kept here, since Health and error pages do not use the database.
        self.notice: Notice | None = None
        self.last_change: tuple[str, bytes, Done] | None = None  # A form's path and fields, and what came of it.
        self.decisions: list[tuple[list[tuple[Memory | None, Memory]], str]] = []  # Each with the page it was made on.

    def take_notice(self) -> Notice | None:
        notice, self.notice = self.notice, None
        return notice


site: Site = LocalProxy(lambda: current_app.extensions["site"])  # type: ignore[assignment]


def in_turn(view: Callable[Arguments, Done | ResponseReturnValue]) -> Callable[Arguments, ResponseReturnValue]:
    """Give a view the one database connection to itself. A form that is sent twice, as by a double click, acts once."""

    @wraps(view)
    def locked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> ResponseReturnValue:
        sent = (request.path, request.get_data())  # Read first: a sender that stalls must not hold the lock.
        with site.lock, site.memory.explaining():
            site.memory.refresh()
            site.waiting = sum(site.memory.review.waiting().values())
            if "once" in request.form and site.last_change and site.last_change[:2] == sent:
                done = site.last_change[2]
            elif isinstance(answer := view(*args, **kwargs), Done):
                done, site.last_change = answer, (*sent, answer)
            else:
                return answer
            site.notice = done.notice
            return redirect(done.next_page, 303)

    return locked


def asked(*names: str) -> dict[str, str]:
    """Return those of these query arguments that are filled in."""
    return {name: value for name in names if (value := printable(request.args.get(name, "")).strip())}


def page_offset(total: int) -> int:
    """Return where the page that was asked for starts; past the end, where the last one does."""
    last = max(total - 1, 0) // PAGE_SIZE
    return PAGE_SIZE * min(max(request.args.get("page", 1, type=int) - 1, 0), last)


def way_back() -> str:
    """Return the page that the person came from. Starting with the token, it cannot lead anywhere else."""
    return f"{request.script_root}/{''.join(printable(request.values.get('back', '')).split()).lstrip('/')}"
