"""What the hourly job did, what agents are told, and whether all is well."""

import re
import time
from collections.abc import Iterator
from typing import NamedTuple

from flask import Blueprint, render_template, request, stream_template

from openmem.models import DAY, Run
from openmem.scope import GLOBAL
from openmem.storage.overview import Change, Selection
from openmem.web import chart
from openmem.web.state import Row, desk, in_turn

RUNS_SHOWN = 10
CHANGES_SHOWN = 6

views = Blueprint("reports", __name__)


class Changed(NamedTuple):
    change: Change
    total: int
    rows: list[Row]


@views.get("/activity")
@in_turn
def activity() -> str:
    runs, overview, offset = desk.memory._store.runs, desk.overview, time.localtime().tm_gmtoff
    series = [overview.memories_by_day(offset), overview.bytes_saved_by_day(offset)]
    return render_template(
        "activity.html",
        charts=chart.draw(series, today=(int(time.time()) + offset) // DAY),
        latest=next(iter(runs.latest(1)), None),
        runs=[(run, _changes_of(run)) for run in runs.latest_with_changes(RUNS_SHOWN)],
    )


@views.get("/context")
@in_turn
def context() -> str:
    project = request.args.get("project") or GLOBAL
    text = desk.memory.context(project)
    # Each odd piece is the id that starts a memory's line.
    pieces = re.split(r"(?m)(?<=^- )#([0-9]+)", text)
    return render_template("context.html", project=project, pieces=pieces, size=len(text.encode()))


@views.get("/health")
def health() -> Iterator[str]:
    """Send each finding as it is made. The doctor has its own connection, so the other views need not wait."""
    from openmem.install.doctor import Doctor

    return stream_template("health.html", findings=Doctor(desk.memory.settings).examine())


def _changes_of(run: Run) -> list[Changed]:
    changes = [Change("added", run.started_at, run.finished_at), Change("replaced", run.started_at, run.finished_at)]
    found = [(change, desk.overview.ids(Selection(change=change))) for change in changes]
    return [Changed(change, len(ids), desk.rows(ids[:CHANGES_SHOWN])) for change, ids in found if ids]
