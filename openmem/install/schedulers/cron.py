"""The job as one line of the user's crontab. Every other line stays byte for byte."""

import shlex
import shutil
import sys
from pathlib import Path

import psutil

from openmem.errors import OpenMemError
from openmem.install.programs import run
from openmem.install.schedulers.base import JOB, MINUTE, NICENESS
from openmem.install.schedulers.old_job import runs_old_version
from openmem.install.wiring import Launch

NAME = "cron"
MARK = "# openmem-hourly"
DAEMONS = ("cron", "crond", "fcron")


def is_available() -> bool:
    return shutil.which("crontab") is not None


def files(launch: Launch) -> dict[Path, bytes]:
    """Cron takes at most 1,000 bytes a command, which a few long paths exceed, so the line runs a script."""
    lines = [
        "# OpenMem's hourly job. `openmem setup` rewrites this file.",
        *(f"export {name}={shlex.quote(value)}" for name, value in launch.variables.items()),
        f"exec nice -n {NICENESS} {shlex.join(launch.argv(JOB))}",
    ]
    return {_script(launch): "".join(f"{line}\n" for line in lines).encode()}


def is_active(launch: Launch) -> bool:
    """The person may change when it runs."""
    return any(_command(launch) in line and not line.lstrip().startswith("#") for line in _read())


def activate(launch: Launch) -> None:
    if not is_active(launch):
        _write([*(line for line in _read() if MARK not in line), f"{MINUTE} * * * * {_command(launch)}"])


def deactivate() -> None:
    if any(MARK in line for line in _read()):
        _write([line for line in _read() if MARK not in line])


def advice() -> list[str]:
    # A Mac starts the daemon when there is a table.
    if sys.platform == "darwin" or any(process.info["name"] in DAEMONS for process in psutil.process_iter(["name"])):
        return []
    return ["No cron daemon seems to be running, and the hourly job needs one: `sudo service cron start`."]


def old_jobs() -> list[str]:
    return [
        line for line in _read() if MARK not in line and not line.lstrip().startswith("#") and runs_old_version(line)
    ]


def remove_old_job(name: str) -> None:
    _write([line for line in _read() if line != name])


def _script(launch: Launch) -> Path:
    return Path(launch.variables["OPENMEM_CONFIG"]).with_name("hourly.sh")


def _command(launch: Launch) -> str:
    # Cron ends a command at a bare %. Some crons remove the backslash and some do not, so it stands outside the quotes.
    quoted = str(_script(launch)).replace("'", "'\"'\"'").replace("\\", "\\''").replace("%", "'\\%'")
    return f"/bin/sh '{quoted}' >/dev/null 2>&1 {MARK}"


def _read() -> list[str]:
    try:
        text = run("crontab", "-l")
    except OpenMemError as error:
        # Taking any other failure for an empty table would erase the person's jobs.
        if "no crontab" in str(error).lower() or ("can't open" in str(error) and "No such file" in str(error)):
            return []
        raise
    return text.removesuffix("\n").split("\n") if text else []


def _write(lines: list[str]) -> None:
    run("crontab", "-", text="".join(f"{line}\n" for line in lines))
