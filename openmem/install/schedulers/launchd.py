"""The job as a launch agent on macOS."""

import os
import plistlib
import sys
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.install.programs import run, succeeds
from openmem.install.schedulers.base import JOB, MINUTE, NICENESS
from openmem.install.schedulers.old_job import runs_old_version
from openmem.install.wiring import Launch

NAME = "launchd"
LABEL = "local.openmem.hourly"


def is_available() -> bool:
    """Launch agents run only during a desktop login, so a Mac that is used over SSH alone gets cron."""
    return sys.platform == "darwin" and (_plist().exists() or _has_desktop())


def files(launch: Launch) -> dict[Path, bytes]:
    agent = {
        "Label": LABEL,
        "ProgramArguments": launch.argv(JOB),
        "EnvironmentVariables": launch.variables,
        "StartCalendarInterval": {"Minute": MINUTE},  # Unlike StartInterval, this catches up after sleep.
        "ProcessType": "Background",
        "LowPriorityIO": True,
        "Nice": NICENESS,
    }
    return {_plist(): plistlib.dumps(agent)}


def is_active(launch: Launch) -> bool:
    return _is_loaded()


def activate(launch: Launch) -> None:
    if not _has_desktop():
        raise OpenMemError(
            "Nobody is logged in at this Mac's desktop, and launchd runs the job only from the next such login. "
            f"To use cron instead, delete {_plist()} and run `openmem setup --only scheduler`."
        )
    deactivate()
    run("launchctl", "enable", f"{_domain()}/{LABEL}")  # `launchctl disable` outlasts the file.
    run("launchctl", "bootstrap", _domain(), str(_plist()))


def deactivate() -> None:
    if _is_loaded():
        run("launchctl", "bootout", f"{_domain()}/{LABEL}")


def advice() -> list[str]:
    return []


def old_jobs() -> list[str]:
    agents = [path for path in _plist().parent.glob("*.plist") if path != _plist() and os.access(path, os.R_OK)]
    return [str(path) for path in agents if runs_old_version(f"{path.name} {path.read_text(errors='replace')}")]


def remove_old_job(name: str) -> None:
    succeeds("launchctl", "bootout", _domain(), name)  # It fails for an agent that is not loaded.
    Path(name).unlink()


def _plist() -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _has_desktop() -> bool:
    return succeeds("launchctl", "print", _domain())


def _is_loaded() -> bool:
    return succeeds("launchctl", "print", f"{_domain()}/{LABEL}")
