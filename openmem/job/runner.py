"""The hourly job, as a list of steps. A step imports what is costly only when it has work to do."""

import json
import sqlite3
import time
from contextlib import closing, suppress

from openmem.errors import Busy, OpenMemError
from openmem.files import modified_at
from openmem.job.extracting import extract
from openmem.job.judging import judge_turns
from openmem.job.log import write_log
from openmem.job.picking import pick
from openmem.job.reading import forget_deleted, read, read_session
from openmem.job.reducing import finish_reducing, reduce
from openmem.job.report import Options, Report
from openmem.job.screening import screen_stored
from openmem.job.state import Job, job_lock
from openmem.job.tidying import sync, tidy
from openmem.job.upgrading import clean_up
from openmem.models import Run
from openmem.settings import Settings
from openmem.storage.connection import explaining
from openmem.storage.store import Store

STEPS = (screen_stored, finish_reducing, read, forget_deleted, clean_up, pick, extract, judge_turns, reduce)
CLOSING_STEPS = (sync, tidy)  # A dry run leaves these out.


def run_job(job: Job) -> Report:
    if job.options.dry_run:
        for step in STEPS:
            step(job)
        return job.report
    try:
        with job_lock(job.settings):
            _run_and_record(job)
    except Busy:
        job.report.skipped = "another run is under way"
    return job.report


def run_for_sessions(settings: Settings, ended: list[tuple[str, str | None, str | None]]) -> None:
    """Run the cheap steps for sessions, each given by host, path and name. It needs no lock, so waits for no model."""
    try:
        with closing(Store.open(settings.db)) as store:
            job = Job(store, settings, Options())
            sessions = {session for each in ended for session in read_session(job, *each)}
            for session in sessions:
                pick(job, session)
            judge_turns(job, sessions)
    except Exception as error:  # The hourly run does the same work, and reports what stops it.
        write_log(settings.log_file, json.dumps({"end_of_turn": type(error).__name__}))


def _run_and_record(job: Job) -> None:
    try:
        with explaining(job.store.path):
            for step in (*STEPS, *CLOSING_STEPS):
                step(job)
    except Exception as error:
        is_known = isinstance(error, OpenMemError | OSError)
        job.report.failures.append(str(error) if is_known else f"The job crashed with {type(error).__name__}.")
        raise
    finally:
        _record(job)


def _record(job: Job) -> None:
    report = job.report
    problem = next(iter(report.failures), None) or _unreadable_host(job)
    finished_at = max(job.now, int(time.time()))
    run = Run(job.now, finished_at, job.extracted_all, report.added, report.replaced, report.bytes_saved, problem)
    # Whatever stopped the run, such as a full disk, must not be hidden by a failure to record it.
    with suppress(sqlite3.Error):
        job.store.runs.add(run)
    with suppress(OSError):
        write_log(job.settings.log_file, json.dumps(report.figures() | {"reduced": len(report.reduced)}))


def _unreadable_host(job: Job) -> str | None:
    """Say so if a host's newest conversation cannot be read. One old, bad file is no failure of the job."""
    hosts = job.store.sessions.by_host() if job.report.waiting else {}
    for source in job.report.waiting:
        if modified_at(source.path) > (hosts.get(source.host, (0, None))[1] or 0):
            return f"{source.path}: {source.state}. {source.problem}"
    return None
