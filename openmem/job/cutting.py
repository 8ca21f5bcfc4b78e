"""Cutting a session's new turns into stretches."""

from collections.abc import Iterator

from openmem.models import HOUR
from openmem.storage.store import Store
from openmem.storage.stretches import Row
from openmem.storage.turns import LAST

GAP = 3 * HOUR
MAX_TURNS = 1000


def cut_session(store: Store, session: int, ended_by: int | None = None, last_turn: int = LAST) -> None:
    """Make stretches of the turns in none yet. With `ended_by`, stop at the first one that ended later."""
    with store.transaction():
        for rows in runs_of([row for row in store.stretches.uncut_turns(session) if row[0] <= last_turn]):
            ended_at = max(said_at for _, said_at, _ in rows)
            if ended_by is not None and ended_at > ended_by:
                return
            store.stretches.add(session, rows[0][0], rows[-1][0], ended_at)


def runs_of(rows: list[Row]) -> Iterator[list[Row]]:
    run: list[Row] = []
    for row in rows:
        _, said_at, after_reset = row
        if run and (after_reset or abs(said_at - run[-1][1]) >= GAP or len(run) == MAX_TURNS):
            yield run
            run = []
        run.append(row)
    if run:
        yield run
