"""What changed lately, and whether all is well."""

from collections.abc import Iterator

from flask import Blueprint, render_template, stream_template

from openmem.settings import load_settings
from openmem.web import chart
from openmem.web.state import in_turn, site

DAYS_SHOWN = 7
CHANGES_SHOWN = 6

views = Blueprint("reports", __name__)


@views.get("/activity")
@in_turn
def activity() -> str:
    browse = site.memory.browse
    today, added, retired, bytes_saved, last_run = browse.activity()
    live = {day: len(added.get(day, ())) - len(retired.get(day, ())) for day in {*added, *retired}}
    days = {
        day: [
            (change, len(ids), browse.rows(sorted(ids, reverse=True)[:CHANGES_SHOWN]))
            for change, ids in (("added", added.get(day)), ("retired", retired.get(day)))
            if ids
        ]
        for day in sorted(live, reverse=True)[:DAYS_SHOWN]
    }
    return render_template("activity.html", charts=chart.draw([live, bytes_saved], today), latest=last_run, days=days)


@views.get("/health")
def health() -> Iterator[str]:
    """Send the frame at once. The doctor has its own connection, so the other views need not wait for it."""
    from openmem.install.doctor import Doctor

    doctor = Doctor(load_settings(db=site.memory.settings.db), quick=True)
    return stream_template("health.html", findings=doctor.examine())
