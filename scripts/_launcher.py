"""Runs OpenMem from a private environment, which it builds from this clone when needed.

This file has to work on a Python too old for OpenMem itself, and its usual path imports next to nothing.
"""

import os
import sys
import zlib

CLONE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def hand_over(*verb: str) -> None:
    if os.name == "nt":
        sys.exit("Error: OpenMem runs on Linux and macOS. On Windows, run it and your agents inside WSL.")
    environment = _environment()
    python = os.path.join(environment, "bin", "python")
    if not is_current(environment):
        from _environment import install

        install(environment)
    sys.argv[1:1] = verb
    if os.path.realpath(python) != os.path.realpath(sys.executable):
        os.execv(python, [python, "-E", "-P", "-m", "openmem", *sys.argv[1:]])
    # The environment was made from this very interpreter, so entering it saves starting Python twice.
    library = os.path.dirname(os.__file__)
    packages = os.path.join(environment, "lib", os.path.basename(library), "site-packages")
    sys.path[:] = [library, *(path for path in sys.path if path.endswith("lib-dynload")), packages]
    sys.executable = python
    __import__("openmem.__main__").__main__.main()


def stamp(environment: str) -> str:
    """Return a text that changes with the source, and when the environment's interpreter moves or goes."""
    files = [os.path.join(CLONE, "pyproject.toml")]
    for folder, subfolders, names in os.walk(os.path.join(CLONE, "openmem")):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        files += [os.path.join(folder, name) for name in names]
    states = [(path, status.st_size, status.st_mtime_ns) for path in sorted(files) for status in [os.stat(path)]]
    python = os.path.realpath(os.path.join(environment, "bin", "python"))
    return ascii((python, os.path.exists(python), zlib.crc32(ascii(states).encode())))


def is_current(environment: str) -> bool:
    try:
        with open(os.path.join(environment, "built-from")) as file:
            return file.read() == stamp(environment)
    except OSError:
        return False


def _environment() -> str:
    """One path for this clone, which stays the same across rebuilds because hooks and the schedule name it."""
    if sys.platform == "darwin":
        usual = "~/Library/Application Support"
    else:
        usual = "~/.local/share"
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser(usual)
    return os.path.join(data, "openmem", "environments", format(zlib.crc32(os.fsencode(CLONE)), "08x"))
