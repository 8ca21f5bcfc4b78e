"""Has a session read as soon as its turn ends, by a detached process that no hook waits for.

The hook leaves a note in a folder, and starts a process only if it gets that folder's lock. The process inherits the
lock and ends when no note is left, so a burst of turns starts just one.
"""

import fcntl
import json
import os
import sys
import time
from pathlib import Path

from openmem.hooks.events import session_file_name
from openmem.settings import Settings, load_settings

SETTLING = 0.4  # Seconds. Hosts report the end of a turn a moment before they have written all of it.


def report_end(settings: Settings, host: str, session: str | None, transcript: str | None) -> None:
    if not (settings.end_of_turn and (session or transcript) and settings.db.exists()):
        return
    folder = _notes(settings)
    folder.mkdir(mode=0o700, exist_ok=True)
    draft = folder / f".{os.getpid()}"
    draft.write_text(json.dumps([host, transcript, session]))
    draft.replace(folder / session_file_name(host, session))
    lock = os.open(folder, os.O_RDONLY)
    try:
        if _takes(lock):
            _start(settings, lock)
    finally:
        os.close(lock)


def _start(settings: Settings, lock: int) -> None:
    # Hosts wait until a hook's streams are closed, so the process must not keep them.
    streams = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0) for stream in (0, 1, 2)]
    os.set_inheritable(lock, True)
    command = [sys.executable, "-E", "-P", "-m", "openmem.hooks.end_of_turn", str(settings.db), str(lock)]
    os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setsid=True)


def work_through_notes(settings: Settings, lock: int) -> None:
    from openmem.job.runner import run_for_sessions

    while True:
        while notes := _waiting(settings):
            time.sleep(max(0, min(SETTLING, max(note.stat().st_mtime for note in notes) + SETTLING - time.time())))
            run_for_sessions(settings, list(map(_take, notes)))
        fcntl.flock(lock, fcntl.LOCK_UN)
        # A hook may have left a note in the last moment, and found the lock still held.
        if not (_waiting(settings) and _takes(lock)):
            return


def _take(note: Path) -> tuple[str, str | None, str | None]:
    taken = note.replace(note.with_name(".taken"))  # A later note of that session is then not lost.
    host, transcript, session = json.loads(taken.read_text())
    taken.unlink()
    return host, transcript, session


def _notes(settings: Settings) -> Path:
    return settings.folder / "ended"


def _waiting(settings: Settings) -> list[Path]:
    return list(_notes(settings).glob("[!.]*"))


def _takes(lock: int) -> bool:
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


if __name__ == "__main__":
    work_through_notes(load_settings(db=sys.argv[1]), lock=int(sys.argv[2]))
