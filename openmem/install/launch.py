"""Pins the interpreter and the settings that are in force now, for the programs that will start OpenMem later."""

import os
import shutil
import sys
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.install.connectors.registry import CONNECTORS
from openmem.install.programs import run
from openmem.install.wiring import Launch
from openmem.settings import VARIABLES, Settings

PLACES = (*(name for host in CONNECTORS for name in host.VARIABLES), "XDG_STATE_HOME")  # The latter holds the log.
JOB_PROGRAMS = ("openclaw", "node", "git", "claude", "codex", "gemini")


def current_launch(settings: Settings) -> Launch:
    variables = {"OPENMEM_DB": str(settings.db), "OPENMEM_CONFIG": str(settings.config)}
    variables |= {var: _written(getattr(settings, name)) for name, var in VARIABLES.items() if os.environ.get(var)}
    variables |= {var: os.path.abspath(os.path.expanduser(os.environ[var])) for var in PLACES if os.environ.get(var)}
    if os.environ.get("OLLAMA_HOST"):
        variables["OLLAMA_HOST"] = os.environ["OLLAMA_HOST"]
    for text in (sys.executable, str(Path.home()), *variables.values()):
        if not text.isprintable():
            raise OpenMemError(f"Schedulers and hosts cannot be given {text!r}; use a path of printable characters.")
    return Launch(sys.executable, variables)


def for_scheduler(launch: Launch) -> Launch:
    """Add what a host's process would inherit but a scheduled one may not."""
    folders = [os.path.abspath(os.path.dirname(found)) for name in JOB_PROGRAMS if (found := shutil.which(name))]
    path = os.pathsep.join(dict.fromkeys([*folders, "/usr/local/bin", "/usr/bin", "/bin"]))
    return Launch(launch.python, launch.variables | {"HOME": str(Path.home()), "PATH": path})


def check_starts(launch: Launch) -> None:
    try:
        run(*launch.argv("--version"))
    except OpenMemError as error:
        raise OpenMemError(f"{error} Install OpenMem with `python3 scripts/setup.py`.") from None


def _written(value: object) -> str:
    return ",".join(map(str, value)) or "," if isinstance(value, tuple) else str(value)
