"""The job as a systemd user timer."""

import os
from pathlib import Path

import platformdirs

from openmem.install.programs import run, succeeds
from openmem.install.schedulers.base import JOB, MINUTE, NICENESS
from openmem.install.schedulers.old_job import runs_old_version
from openmem.install.wiring import Launch

NAME = "systemd"
UNIT = "openmem-hourly"
TIMER = f"{UNIT}.timer"
SYSTEMCTL = ("systemctl", "--user")


def is_available() -> bool:
    return succeeds(*SYSTEMCTL, "show-environment")


def files(launch: Launch) -> dict[Path, bytes]:
    service = [
        "[Service]",
        "Type=oneshot",
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in launch.variables.items()),
        # systemd refuses some characters in a program's path that it takes in an argument.
        "ExecStart=/usr/bin/env " + " ".join(_quoted(word).replace("$", "$$") for word in launch.argv(JOB)),
        f"Nice={NICENESS}",
        "IOSchedulingClass=idle",
    ]
    timer = ["[Timer]", f"OnCalendar=*:{MINUTE}", "Persistent=true", "", "[Install]", "WantedBy=timers.target"]
    return {
        _folder() / name: "\n".join(["[Unit]", "Description=OpenMem's hourly job", "", *lines, ""]).encode()
        for name, lines in ((f"{UNIT}.service", service), (TIMER, timer))
    }


def is_active(launch: Launch) -> bool:
    return succeeds(*SYSTEMCTL, "is-active", TIMER)


def activate(launch: Launch) -> None:
    run(*SYSTEMCTL, "daemon-reload")
    run(*SYSTEMCTL, "enable", "--now", TIMER)


def deactivate() -> None:
    if (_folder() / TIMER).exists():
        run(*SYSTEMCTL, "disable", "--now", TIMER)


def advice() -> list[str]:
    return []


def old_jobs() -> list[str]:
    units = [path for path in _folder().glob("*.service") if path.stem != UNIT and os.access(path, os.R_OK)]
    return [str(path) for path in units if runs_old_version(f"{path.name} {path.read_text(errors='replace')}")]


def remove_old_job(name: str) -> None:
    for unit in (Path(name).with_suffix(".timer"), Path(name)):
        if unit.exists():
            run(*SYSTEMCTL, "disable", "--now", unit.name)
            unit.unlink(missing_ok=True)
    run(*SYSTEMCTL, "daemon-reload")


def _folder() -> Path:
    return platformdirs.user_config_path("systemd") / "user"


def _quoted(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'
