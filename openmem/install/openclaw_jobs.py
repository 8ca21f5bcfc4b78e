"""Looks into OpenClaw's own scheduler while its gateway is down."""

import sqlite3
from contextlib import closing

from openmem.hosts.openclaw.paths import root
from openmem.install.config_file import lookup, lookup_as, lookup_in


def stored_job_names() -> list[str] | None:
    """Return the names of the host's cron jobs, or None if they are not where we know to look."""
    database, file = root() / "state" / "openclaw.sqlite", root() / "cron" / "jobs.json"
    if file.exists():
        return [lookup(job, "name") for job in lookup_as(list, lookup_in(file, "json5", "jobs"))]
    try:
        with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as db:
            return [name for (name,) in db.execute("SELECT name FROM cron_jobs")]
    except sqlite3.Error:
        return None
