"""Doctor's checks of what the database holds, and of what it has yet to take in."""

import shlex
import time
from collections.abc import Iterator
from contextlib import nullcontext

from openmem.exclusions import matches_nothing
from openmem.files import modified_at
from openmem.hosts.drift import unknown_shapes
from openmem.hosts.registry import find_sources
from openmem.install.steps import Finding, shown
from openmem.memories.projects import Projects
from openmem.models import HOUR
from openmem.settings import Settings
from openmem.storage.overview import Overview
from openmem.storage.pauses import UNTIL_RESUMED
from openmem.storage.store import Store

READ_WITHIN = 3 * HOUR
SHOWN = 5


def review(waiting: dict[str, int]) -> Iterator[Finding]:
    if total := sum(waiting.values()):
        text = f"Memories that wait for your review: {total:,}. `openmem ui` shows them one at a time."
        yield Finding("review", "todo", text)


def _backlog(store: Store, settings: Settings) -> Iterator[Finding]:
    versions, overdue = store.sources.versions(), time.time() - READ_WITHIN
    unread = 0
    for transcript in find_sources(settings):
        version = versions.get((transcript.path, transcript.part))
        # One that cannot be read has an empty version, and is named under its host.
        is_behind = version and version != transcript.version and modified_at(transcript.path) < overdue
        unread += not transcript.is_deleted and bool(version is None or is_behind)
    if unread:
        yield Finding("backlog", "todo", f"Transcripts not read yet: {unread:,}. `openmem compress` reads them now.")
    elif not store.sessions.by_host():
        yield Finding("backlog", "todo", "No conversation has been read. Have one with a connected agent.")
    else:
        pending = len(store.stretches.pending_sessions(settings.extract_headless))
        hint = " `openmem compress --force` does them now." if pending else ""
        yield Finding("backlog", "ok", f"Sessions waiting for extraction: {pending:,}.{hint}")


def _formats(store: Store, settings: Settings) -> Iterator[Finding]:
    for host, counts in unknown_shapes(store.sources.cursors()).items():
        kinds = _some([f"{kind} ({count:,})" for kind, count in counts.most_common()])
        remedy = "Update OpenMem; if they stay and hold your words, report them."
        yield Finding("formats", "todo", f"Unknown to OpenMem in {host}'s transcripts, so left out: {kinds}. {remedy}")


def _exclusions(store: Store, settings: Settings) -> Iterator[Finding]:
    folders = [key for key in store.projects.stored_keys() if key.startswith("/")]
    for pattern in settings.exclude:
        if matches_nothing(pattern, folders):
            remedy = f"If it is mistyped, run `openmem exclude --remove {shlex.quote(str(pattern))}` and add it again."
            yield Finding("exclusions", "todo", f"{shown(pattern)} matches no folder. {remedy}")


def _pause(store: Store, settings: Settings) -> Iterator[Finding]:
    if end := store.pauses.current_end(int(time.time())):
        until = "" if end == UNTIL_RESUMED else time.strftime(" until %Y-%m-%d %H:%M", time.localtime(end))
        yield Finding("pause", "todo", f"Nothing that you say is remembered{until}. `openmem resume` ends the pause.")


def _projects(store: Store, settings: Settings) -> Iterator[Finding]:
    gone = [project.name for project in Projects(store, nullcontext).all() if project.is_missing and project.memories]
    if gone:
        remedy = "If one has moved, run `openmem projects merge NAME FOLDER`; else `openmem projects forget NAME`."
        yield Finding("projects", "todo", f"No agent gets the memories of {_some(gone)}: the folder is gone. {remedy}")


def _some(names: list[str]) -> str:
    return ", ".join(names[:SHOWN]) + f" and {len(names) - SHOWN:,} more" * (len(names) > SHOWN)


CHECKS = {
    "backlog": _backlog,
    "formats": _formats,
    "exclusions": _exclusions,
    "pause": _pause,
    "projects": _projects,
    "review": lambda store, settings: review(Overview(store.db).waiting()),
}
