"""One sync of one space: take in what changed there, then publish what changed here."""

import random
import time
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.memories.writer import Writer
from openmem.spaces.exchange import Exchange, Synced
from openmem.spaces.git import GitFailed, cloned, find_tip
from openmem.spaces.logins import without_login
from openmem.spaces.pushing import Push, enlist
from openmem.spaces.snapshot import Snapshot
from openmem.storage.spaces import Space
from openmem.text.lines import one_line
from openmem.text.redaction import redact

ATTEMPTS = 6
LINES_SHOWN = 10


def sync_space(writer: Writer, space: Space, folder: Path) -> Synced:
    """Sync, cloning into `folder` if there is work to do. A failure is part of the result."""
    exchange = Exchange(writer, space)
    result = exchange.result
    try:
        _exchange(exchange, folder)
    except GitFailed as error:
        result.failure = (
            f"Cannot sync {space.name} with {without_login(space.url)}: {error}. "
            "Nothing is lost; check the connection and your access, then run `openmem sync`."
        )
    except OpenMemError as error:
        result.failure = f"Cannot sync {space.name}: {error}."
    _find_projects(exchange)
    with writer.store.transaction():
        exchange.spaces.record(space.name, failure=result.failure)
        if not result.failure:
            exchange.spaces.record(space.name, synced_at=exchange.now)
    _report(exchange)
    return result


def _exchange(exchange: Exchange, folder: Path) -> None:
    url, head = exchange.space.url, exchange.space.head
    tip = find_tip(url)
    enlist(exchange)
    if tip.commit == head and not exchange.files.waiting():
        return
    from openmem.spaces.pulling import Pull

    for attempt in range(1, ATTEMPTS + 1):
        with cloned(folder, url, tip.branch) as clone:
            snapshot = Snapshot(clone)
            Pull(exchange, snapshot, head).run()
            head = clone.head
            try:
                Push(exchange, snapshot).run()
                return
            except GitFailed:
                # Another machine that pushed first may still be holding the branch's lock.
                time.sleep(random.uniform(0.05, 0.15 * attempt))
                tip = find_tip(url)
                if tip.commit == head or attempt == ATTEMPTS:
                    raise


def _find_projects(exchange: Exchange) -> None:
    """Give memories the folder of their project once this machine has one."""
    projects = exchange.projects
    found = {key: projects.inward(*projects.outward(key)) for key in exchange.files.named_projects()}
    if moves := {key: folder for key, folder in found.items() if folder and folder != key}:
        with exchange.writer.changing():
            for key, folder in moves.items():
                projects.known.merge(key, folder)


def _report(exchange: Exchange) -> None:
    name, result = exchange.space.name, exchange.result
    malformed = exchange.files.malformed()
    result.skipped = [
        f"Skipped {redact(one_line(link.path)[:200])} in {name}: {link.problem}." for link in malformed[:LINES_SHOWN]
    ]
    if len(malformed) > LINES_SHOWN:
        result.skipped.append(f"Skipped {len(malformed) - LINES_SHOWN:,} more malformed files in {name}.")
    if not exchange.space.is_mirror and not exchange.space.is_read_only:
        result.notes += [
            f"#{new} replaces the shared #{old} but is private; `openmem share {new} --space {name}` publishes it."
            for old, new in exchange.files.unshared_successors()[-LINES_SHOWN:]
        ]
