"""Removes OpenMem 1.3's hourly job, which overwrites transcripts and keeps no copy."""

import json
from collections.abc import Iterator

from openmem.errors import OpenMemError
from openmem.hosts.openclaw.paths import root
from openmem.install import schedule
from openmem.install.connectors import openclaw as openclaw
from openmem.install.openclaw_jobs import stored_job_names
from openmem.install.programs import run
from openmem.install.schedulers import launchd
from openmem.install.schedulers.base import Scheduler
from openmem.install.schedulers.old_job import OLD_NAME, runs_old_version
from openmem.install.steps import Finding, Step, planned
from openmem.storage.paths import predecessor_path

PART = "OpenMem 1.3"
DANGER = f"OpenMem 1.3's hourly job, {OLD_NAME}, DESTROYS TRANSCRIPTS"
BY_HAND = "Start the gateway and run setup again, or use `openclaw cron list --all` and `openclaw cron rm ID`."


def removal() -> list[Step]:
    return planned(PART, _removal_from_openclaw) + planned(PART, _removal_from_system)


def survivors() -> Iterator[Finding]:
    places = [scheduler.NAME for scheduler in _schedulers() if scheduler.old_jobs()]
    places += ["OpenClaw"] if OLD_NAME in (stored_job_names() or []) else []
    for place in places:
        yield Finding(PART, "fault", f"{DANGER} and is still in {place}. Run `openmem setup --only scheduler`.")


def _has_left_traces() -> bool:
    hook, skills = root() / "hooks" / "openmem", root().glob("workspace*/skills/openmem/scripts/auto_compress.py")
    return predecessor_path().exists() or (hook / "handler.ts").exists() or any(map(runs_old_version, map(str, skills)))


def _removal_from_openclaw() -> Step | None:
    if not openclaw.is_present():
        return None
    stored = stored_job_names()
    if OLD_NAME in (stored or []) or _has_left_traces():
        return Step(PART, "Remove its hourly job from OpenClaw, if it is there.", _remove_from_openclaw)
    if stored is not None:
        return None
    # With no sign of it, the gateway is still asked, and only a job that it lists is worth a word.
    return Step(PART, "", lambda: (finding for finding in _remove_from_openclaw() if finding.state != "todo"))


def _schedulers() -> list[Scheduler]:
    """A launch agent's file is there whether or not launchd can be reached."""
    return list(dict.fromkeys([launchd, *schedule.available()]))


def _removal_from_system() -> Step | None:
    places = [f"{scheduler.NAME} ({name})" for scheduler in _schedulers() for name in scheduler.old_jobs()]
    return Step(PART, f"Remove its hourly job from {' and '.join(places)}.", _remove_from_system) if places else None


def _remove_from_system() -> Iterator[Finding]:
    for scheduler in _schedulers():
        for name in scheduler.old_jobs():
            scheduler.remove_old_job(name)
            yield Finding(PART, "ok", f"Removed from {scheduler.NAME}: {name}")


def _remove_from_openclaw() -> Iterator[Finding]:
    jobs: list[str] = []
    try:
        jobs = _old_jobs_in_openclaw()
        for job in jobs:
            run("openclaw", "cron", "rm", job)
        if jobs and _old_jobs_in_openclaw():
            raise OpenMemError("OpenClaw lists it again after `openclaw cron rm`.")
    except OpenMemError as error:
        stored = stored_job_names()
        if jobs or OLD_NAME in (stored or []):
            yield Finding(PART, "fault", f"{DANGER} and is STILL SCHEDULED in OpenClaw. {error} {BY_HAND}")
        elif stored is None:
            yield Finding(PART, "todo", f"{DANGER}, and setup CANNOT CONFIRM that OpenClaw has none. {error} {BY_HAND}")
    else:
        if jobs:
            yield Finding(PART, "ok", f"Removed {OLD_NAME} from OpenClaw's scheduler.")


def _old_jobs_in_openclaw() -> list[str]:
    answer = run("openclaw", "cron", "list", "--all", "--json")
    try:
        listing = json.loads(answer[answer.index("{") :])  # Notices can come first.
        jobs = [str(job["id"]) for job in listing["jobs"] if job.get("name") == OLD_NAME]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise OpenMemError("`openclaw cron list` gave no list of jobs.") from None
    if listing.get("hasMore") and not jobs:
        raise OpenMemError("`openclaw cron list` gave only some of its jobs.")
    return jobs
