"""Checks every part, changes nothing, and gives each fault its remedy."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from openmem.errors import OpenMemError
from openmem.host_names import HOST_NAMES
from openmem.install import contents, models, onnx, predecessor, schedule
from openmem.install.connection import is_intact, is_outdated
from openmem.install.connectors.registry import CONNECTORS
from openmem.install.programs import succeeds
from openmem.install.receipts import Receipt, Receipts
from openmem.install.steps import Finding, guarded, shown
from openmem.install.wiring import Connector
from openmem.models import DAY, HOUR
from openmem.search.context import SILENT_DAYS
from openmem.settings import Settings
from openmem.storage.paths import list_backups
from openmem.storage.store import Store

FIRST_RUN_WITHIN = 3 * HOUR
SHOWN_TRANSCRIPTS = 3


class Doctor:
    def __init__(self, settings: Settings, quick: bool = False) -> None:
        """If `quick`, the database is not checked for damage, and the hosts' commands are not tried."""
        self.settings, self._is_quick = settings, quick
        self.receipts = Receipts(settings)
        self.store: Store | None = None  # Set once it has passed its check.
        self._absent: list[str] = []
        self._starts = cache(succeeds)

    def examine(self) -> list[Finding]:
        """Return the faults first, then what is left to do, then what is well."""
        try:
            findings = [finding for part, check in self._checks() for finding in guarded(part, check)]
        finally:
            if self.store:
                self.store.close()
        return sorted(findings, key=lambda finding: ("fault", "todo", "ok").index(finding.state))

    def _checks(self) -> Iterator[tuple[str, Callable[[], Iterable[Finding]]]]:
        yield "database", self._database
        yield from ((host.TITLE, partial(self._host, host)) for host in CONNECTORS)
        yield "agents", self._absent_hosts
        yield "scheduler", self._scheduler
        yield predecessor.PART, predecessor.survivors
        if store := self.store:
            yield "hourly job", lambda: [self._last_run(store)]
            yield from ((part, partial(check, store, self.settings)) for part, check in contents.CHECKS.items())
        yield "model", lambda: [models.check_extractor(self.settings, self.store)]
        if onnx.is_missing():
            part, cost = onnx.cost()
            yield part, lambda: [Finding(part, "todo", cost)]
        if not (onnx.is_missing() and self.settings.embedder == "auto"):
            yield "embedder", lambda: [models.check_embedder(self.settings, self.store)]

    def _database(self) -> Iterator[Finding]:
        path = self.settings.db
        if not path.exists():
            remedy = "It has backups: run `openmem recover`." if list_backups(path) else "Run `openmem setup`."
            raise OpenMemError(f"There is none at {shown(path)}. {remedy}")
        if self._is_quick and (store := Store.open_read_only(path)):
            self.store = store
            yield Finding("database", "ok", f"{shown(path)} opens. `openmem doctor` also checks it for damage.")
            return
        # A copy, since checking the full-text indexes takes the write lock.
        store = Store.open_copy(path)
        if faults := store.check():
            store.close()
            raise OpenMemError(f"{shown(path)} is damaged ({' '.join(faults[0].split())}). Run `openmem recover`.")
        self.store = store
        yield Finding("database", "ok", f"{shown(path)} is sound.")

    def _host(self, host: Connector) -> Iterator[Finding]:
        receipt = self.receipts.read().get(host.NAME)
        sessions, typed_at = (self.store.sessions.by_host() if self.store else {}).get(host.NAME, (0, None))
        read = f" Sessions read: {sessions:,}. Last turn seen: {_when(typed_at)}." * (host.NAME in HOST_NAMES)
        # This shell may lack the variable that moved the host's folder.
        if not (host.is_present() or (receipt and receipt.entries[0].file.parent.is_dir())):
            self._absent.append(host.TITLE)
            yield from [Finding(host.TITLE, "ok", f"Not found.{read}")] * bool(sessions)
            return
        if receipt is None:
            fault: str | None = "Found, but not connected."
        else:
            fault = self._launch_fault(receipt) if is_intact(receipt) else "Found, but OpenMem's entries have changed."
        remedy = f"Run `openmem setup --only {host.NAME}`."
        if fault:
            yield Finding(host.TITLE, "fault", f"{fault}{read} {remedy}")
        elif receipt and is_outdated(receipt, host.wiring(receipt.launch)):
            yield Finding(
                host.TITLE, "todo", f"Connected as an earlier release did it, so it misses what is new. {remedy}"
            )
        else:
            yield Finding(host.TITLE, "ok", f"Found and connected.{read}")
            yield from (Finding(host.TITLE, "todo", note) for note in host.advice(self.settings))
        waiting = [item for item in (self.store.sources.waiting() if self.store else ()) if item.host == host.NAME]
        for item in waiting[:SHOWN_TRANSCRIPTS]:
            yield Finding(host.TITLE, "fault", f"{item.path}, {item.state}: {item.problem}")
        if len(waiting) > SHOWN_TRANSCRIPTS:
            yield Finding(host.TITLE, "fault", f"{len(waiting):,} wait in all; `openmem sessions pending` lists them.")

    def _absent_hosts(self) -> Iterator[Finding]:
        names = ", ".join(self._absent)
        if len(self._absent) == len(CONNECTORS):
            yield Finding("agents", "todo", f"None was found. Install one, then run `openmem setup`: {names}.")
        elif names:
            yield Finding("other agents", "ok", f"Not found: {names}.")

    def _scheduler(self) -> Iterator[Finding]:
        receipt = self.receipts.read().get("scheduler")
        if not schedule.available():
            raise OpenMemError(schedule.NONE_FOUND)
        scheduler = schedule.choose(receipt.launch) if receipt else None
        remedy = "Run `openmem setup --only scheduler`."
        if not (receipt and scheduler and schedule.is_current(scheduler, receipt.launch)):
            raise OpenMemError(f"The hourly job is not scheduled as setup would have it. {remedy}")
        if fault := self._launch_fault(receipt):
            raise OpenMemError(f"{fault} {remedy}")
        yield Finding("scheduler", "ok", f"{scheduler.NAME} has the hourly job.")
        yield from (Finding("scheduler", "todo", note) for note in scheduler.advice())
        installed_at = min(path.stat().st_mtime for path in scheduler.files(receipt.launch))
        if self.store and not self.store.runs.latest(1) and installed_at < time.time() - FIRST_RUN_WITHIN:
            raise OpenMemError(
                f"It has never run the job. Check that {scheduler.NAME} runs, and try `openmem compress`."
            )

    def _launch_fault(self, receipt: Receipt) -> str | None:
        db = receipt.launch.variables["OPENMEM_DB"]
        if os.path.realpath(db) != os.path.realpath(self.settings.db):
            return f"It uses another database, {db}."
        launch = receipt.launch
        if not (os.path.exists(launch.python) and (self._is_quick or self._starts(*launch.argv("--version")))):
            return f"It is set to start OpenMem with {launch.python}, which no longer works."
        return None

    def _last_run(self, store: Store) -> Finding:
        latest, success = next(iter(store.runs.latest(1)), None), store.runs.last_success()
        text = f"Last success: {_when(success.finished_at if success else None)}."
        if latest and latest.problem:
            remedy = f"Try `openmem compress`; the log is {shown(self.settings.log_file)}."
            return Finding("hourly job", "fault", f"{text} The last run failed: {latest.problem} {remedy}")
        if latest and latest.finished_at < time.time() - SILENT_DAYS * DAY:
            remedy = "Check the scheduler, and try `openmem compress`."
            return Finding("hourly job", "fault", f"{text} It has not run since. {remedy}")
        if not latest:
            return Finding("hourly job", "todo", "It has not run yet. To see that it works, run `openmem compress`.")
        return Finding("hourly job", "ok", text)


def _when(moment: int | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment)) if moment else "none yet"
