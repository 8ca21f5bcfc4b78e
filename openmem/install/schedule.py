"""Puts the hourly job in the machine's scheduler, and takes it out."""

from openmem.files import write_atomically
from openmem.install.schedulers import cron, launchd, systemd
from openmem.install.schedulers.base import Scheduler
from openmem.install.wiring import Launch

SCHEDULERS: tuple[Scheduler, ...] = (launchd, cron, systemd)  # In order of preference.
NONE_FOUND = (
    "Nothing runs the hourly job, as there is no cron, systemd user session or launchd. "
    "Install cron and run `openmem setup --only scheduler`, or run `openmem compress` yourself."
)


def available() -> list[Scheduler]:
    return [scheduler for scheduler in SCHEDULERS if scheduler.is_available()]


def choose(launch: Launch) -> Scheduler | None:
    """Keep the scheduler that has the job, so that installing cron later does not make it two jobs."""
    found = available()
    return next((scheduler for scheduler in found if holds_files(scheduler, launch)), found[0] if found else None)


def holds_files(scheduler: Scheduler, launch: Launch) -> bool:
    return any(path.exists() for path in scheduler.files(launch))


def is_current(scheduler: Scheduler, launch: Launch) -> bool:
    files = scheduler.files(launch).items()
    return scheduler.is_active(launch) and all(path.exists() and path.read_bytes() == data for path, data in files)


def install(scheduler: Scheduler, launch: Launch) -> None:
    for path, data in scheduler.files(launch).items():
        write_atomically(path, data)
    scheduler.activate(launch)


def remove(scheduler: Scheduler, launch: Launch) -> None:
    scheduler.deactivate()
    for path in scheduler.files(launch):
        path.unlink(missing_ok=True)
