"""Builds the private environment beside the one in use, and switches only when the new one works.

Like the launcher, this has to work on a Python too old for OpenMem itself.
"""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from _launcher import CLONE, is_current, stamp

OLDEST = 11
NEWEST_WITH_EVERY_WHEEL = 13 if sys.platform == "darwin" else 14  # ONNX Runtime is the last to have them.
USUAL_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", os.path.expanduser("~/.local/bin")]


class Failed(Exception):
    def __init__(self, remedy: str, output: str = "") -> None:
        super().__init__(f"{output}\nError: OpenMem could not be installed. {remedy}".strip())


def install(environment: str) -> None:
    """Leave a working environment at this path, or exit."""
    mask = os.umask(0o077)
    try:
        _install(environment)
    except (Failed, OSError) as error:
        failure = error if isinstance(error, Failed) else Failed(f"{error}. Check permissions and free space.")
        if not _works(environment):
            sys.exit(str(failure))
        print(f"{failure}\nGoing on with the version that was installed before.", file=sys.stderr, flush=True)
    os.umask(mask)


def find_python() -> str:
    """Prefer this interpreter, then the newest, among those that have a wheel of every dependency."""
    preferred = range(NEWEST_WITH_EVERY_WHEEL, OLDEST - 1, -1)
    if sys.version_info[1] in preferred:
        return sys.executable
    for minor in [*preferred, *range(NEWEST_WITH_EVERY_WHEEL + 1, 20)]:
        if sys.version_info[1] == minor:
            return sys.executable
        folders = [*os.get_exec_path(), *USUAL_FOLDERS]
        for python in (shutil.which(name, path=f) for name in (f"python3.{minor}", "python3") for f in folders):
            if python and _succeeds(python, "-c", f"import sys; sys.exit(sys.version_info[:2] != (3, {minor}))"):
                return python
    raise Failed(
        f"It needs Python 3.{OLDEST} or newer, and this is {sys.version.split()[0]}. Install one with "
        f"`brew install python@3.{NEWEST_WITH_EVERY_WHEEL}`, your package manager or python.org, then run this again."
    )


def _install(environment: str) -> None:
    new, old = environment + ".new", environment + ".old"
    os.makedirs(os.path.dirname(environment), exist_ok=True)
    with open(environment + ".lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if os.path.exists(old) and not os.path.exists(environment):  # A switch was cut short.
            os.rename(old, environment)
        if is_current(environment):
            return
        base = find_python()
        print(f"Installing OpenMem into {environment}; this can take a minute.", file=sys.stderr, flush=True)
        try:
            _build(base, new)
            for script in Path(new, "bin").iterdir():  # Each names the environment's folder.
                if script.is_file() and not script.is_symlink():
                    script.write_bytes(script.read_bytes().replace(os.fsencode(new), os.fsencode(environment)))
            shutil.rmtree(old, ignore_errors=True)
            if os.path.exists(environment):
                os.rename(environment, old)
            os.rename(new, environment)
            shutil.rmtree(old, ignore_errors=True)
        finally:
            shutil.rmtree(new, ignore_errors=True)


def _build(base: str, folder: str) -> None:
    made = _run(base, "-m", "venv", "--clear", folder)
    if made.returncode:
        raise Failed("On Debian or Ubuntu, install python3-venv.", made.stdout)
    built_from = stamp(folder)
    pip = (os.path.join(folder, "bin", "python"), "-I", "-m", "pip", "install", "--quiet", "--prefer-binary", CLONE)
    installed = _run(*pip)
    if installed.returncode and "distribution found for onnxruntime" in installed.stdout:
        installed = _run(*pip, OPENMEM_WITHOUT_ONNX="1")
    if installed.returncode:
        raise Failed(_remedy(installed.stdout), installed.stdout)
    if not _works(folder):
        raise Failed("The new copy does not start. Run `git status` in the clone: its files may be damaged.")
    Path(folder, "built-from").write_text(built_from)


def _remedy(output: str) -> str:
    if "No space left" in output:
        return "Free some disk space, then run this again."
    # The first thing that pip fetches is the build tool.
    if any(sign in output for sign in ("found for hatchling", "Retrying", "ConnectionError", "SSLError", "timed out")):
        return "Pip cannot reach its index. Check the network and any proxy, then run this again."
    return f"Pip says why above. If a package has no wheel here, install Python 3.{NEWEST_WITH_EVERY_WHEEL} and use it."


def _works(environment: str) -> bool:
    return _succeeds(os.path.join(environment, "bin", "python"), "-I", "-c", "import openmem.api, openmem.cli.main")


def _succeeds(*command: str) -> bool:
    return os.path.exists(command[0]) and _run(*command).returncode == 0


def _run(*command: str, **variables: str) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        command,
        env={**os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )


if __name__ == "__main__":
    try:
        print(find_python())
    except Failed as failure:
        sys.exit(str(failure))
