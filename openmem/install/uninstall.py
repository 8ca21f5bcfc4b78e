"""Takes out what setup put in. The database, the archives and the settings stay."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from openmem.errors import OpenMemError
from openmem.install import schedule
from openmem.install.connection import Change, bears_our_mark
from openmem.install.connectors.registry import CONNECTORS
from openmem.install.launch import current_launch
from openmem.install.receipts import Receipt, Receipts
from openmem.install.schedulers.base import Scheduler
from openmem.install.steps import Finding, Step, planned, shown
from openmem.install.wiring import Connector, Launch
from openmem.settings import Settings


class Uninstall:
    def __init__(self, settings: Settings) -> None:
        self.launch = current_launch(settings)
        self.receipts = Receipts(settings)

    def steps(self) -> list[Step]:
        receipts = self.receipts.read()
        steps = planned("scheduler", partial(self._plan_schedule, receipts.get("scheduler") or Receipt(self.launch)))
        for host in CONNECTORS:
            if receipt := receipts.get(host.NAME) or self._lost_receipt(host):
                steps += planned(host.TITLE, partial(self._plan_host, host, receipt))
        return steps

    def what_stays(self) -> Iterator[Finding]:
        """Setup may have been given another database than this shell names."""
        launches = [*(receipt.launch for receipt in self.receipts.read().values()), self.launch]
        databases = dict.fromkeys(Path(launch.variables["OPENMEM_DB"]) for launch in launches)
        yield from (Finding("database", "ok", f"Kept: {db}") for db in databases if db.exists())
        archives = ", ".join(sorted({str(folder) for db in databases if (folder := db.parent / "archive").exists()}))
        where = f"Kept: {archives}." if archives else "There are none, as no transcript was reduced."
        how = "`openmem sessions history` lists reduced transcripts, and `openmem sessions restore ID` puts one back."
        yield Finding("archives", "ok", f"{where} {how}")
        yield Finding("program", "todo", f"To remove OpenMem itself, run `{_removal_of_program()}`.")

    def _lost_receipt(self, host: Connector) -> Receipt | None:
        with suppress(OpenMemError):
            wiring = host.wiring(self.launch)
            if any(map(bears_our_mark, wiring.entries)):
                return Receipt(self.launch, wiring.entries, tuple(dict(wiring.files)))
        return None

    def _plan_host(self, host: Connector, receipt: Receipt) -> Step:
        changed = _removal(receipt).paths
        places = shown(*dict.fromkeys(path.parent if path in receipt.files else path for path in changed))
        plan = f"Remove OpenMem's entries from {places}." if changed else "Nothing is left to remove."
        return Step(host.TITLE, plan, partial(self._disconnect, host, receipt))

    def _disconnect(self, host: Connector, receipt: Receipt) -> Iterator[Finding]:
        _removal(receipt).save()
        self.receipts.write(host.NAME, None)
        yield Finding(host.TITLE, "ok", "Disconnected.")

    def _plan_schedule(self, receipt: Receipt) -> Step | None:
        launch = receipt.launch
        holders = [
            scheduler
            for scheduler in schedule.SCHEDULERS
            if schedule.holds_files(scheduler, launch) or (scheduler.is_available() and scheduler.is_active(launch))
        ]
        if not holders and "scheduler" not in self.receipts.read():
            return None
        return Step("scheduler", "Remove the hourly job.", partial(self._unschedule, holders, launch))

    def _unschedule(self, holders: list[Scheduler], launch: Launch) -> Iterator[Finding]:
        for scheduler in holders:
            schedule.remove(scheduler, launch)
        self.receipts.write("scheduler", None)
        yield Finding("scheduler", "ok", "Removed the hourly job.")


def _removal_of_program() -> str:
    """Each installer leaves a file of its own in the environment."""
    environment = Path(sys.executable).parents[1]
    commands = {
        "built-from": shlex.join(["rm", "-r", str(environment), f"{environment}.lock"]),
        "pipx_metadata.json": "pipx uninstall openmem",
        "uv-receipt.toml": "uv tool uninstall openmem",
    }
    by_pip = shlex.join([sys.executable, "-m", "pip", "uninstall", "openmem"])
    return next((command for mark, command in commands.items() if (environment / mark).exists()), by_pip)


def _removal(receipt: Receipt) -> Change:
    change = Change(receipt)
    change.disconnect(receipt.entries, receipt.files)
    return change
