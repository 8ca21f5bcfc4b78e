"""What setup does, as steps. Running it twice equals running it once."""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Protocol

import tomlkit

from openmem.errors import OpenMemError
from openmem.files import write_atomically
from openmem.host_names import HOST_NAMES
from openmem.inference.embedder import download_embedder, load_embedder
from openmem.install import models, predecessor, schedule
from openmem.install.connection import Change
from openmem.install.connectors.registry import CONNECTORS
from openmem.install.launch import current_launch, for_scheduler
from openmem.install.receipts import Receipt, Receipts
from openmem.install.schedulers.base import Scheduler
from openmem.install.steps import Finding, Step, planned, shown
from openmem.install.wiring import Connector, Wiring
from openmem.job.report import Report
from openmem.models import Progress
from openmem.search.finder import Finder
from openmem.settings import Settings
from openmem.storage.paths import predecessor_path
from openmem.storage.store import Store
from openmem.transfer.importing import Imported
from openmem.transfer.native import find_importable

EMBEDDING_SECONDS = 60  # Within a full setup. The hourly job does the rest.


class Memory(Protocol):
    settings: Settings

    @property
    def _store(self) -> Store: ...

    def index(self, progress: Progress) -> Report: ...

    def import_memories(self, path: Path) -> Imported: ...


class Setup:
    def __init__(self, memory: Memory, only: tuple[str, ...], reduce: tuple[str, ...]) -> None:
        self.memory, self.only, self.settings = memory, only, memory.settings
        self.reduce: tuple[str, ...] = ()
        self._shrink(*reduce)
        self.imports: list[Path] = []
        self.receipts = Receipts(self.settings)
        self.hosts = [host for host in CONNECTORS if (host.NAME in only if only else host.is_present())]
        self.progress: Progress = lambda label, done, total: None

    def steps(self) -> list[Step]:
        self.receipts.read()  # Refuses a damaged file before anything changes.
        steps = predecessor.removal() if self._has("scheduler", "openclaw") else []
        if self.reduce:
            steps.append(Step("settings", f"Set `reduce` in {shown(self.settings.config)}.", self._save_choices))
        for host in self.hosts:
            steps += planned(host.TITLE, partial(self._plan_host, host))
        if self._has("scheduler"):
            steps += planned("scheduler", self._plan_schedule)
        if not self.only:
            steps.append(Step("history", "Index the conversations that are already there.", self._index))
        # After the history, which tells each project's notes where they belong.
        steps += [Step("import", f"Import {shown(notes)}.", partial(self._import, notes)) for notes in self.imports]
        if self._has("embedder"):
            steps.append(Step("embedder", models.embedder_plan(self.settings), self._embed))
        return steps

    def terms(self) -> Iterator[tuple[str, str]]:
        """Yield what the person agrees to, beyond the steps."""
        settings = self.settings
        adopts = not settings.db.exists() and predecessor_path().exists()
        yield "database", f"{shown(settings.db)}{', starting with the memories of OpenMem 1.3' if adopts else ''}."
        if not self._has("scheduler"):
            return
        found = _hosts_with_transcripts()
        titles = ", ".join(host.TITLE for host in found) or "any agent that you install later (none was found)"
        where = f"in {shown(settings.sessions_dir)}" if settings.sessions_dir else f"of {titles}"
        yield (
            "reads",
            f"The transcripts {where}{f', but not from {shown(*settings.exclude)}' * bool(settings.exclude)}.",
        )
        text = "and the conversations' text" if settings.keep_conversations else "and no text once it is extracted"
        yield "keeps", f"Memories {text}, with secrets redacted, on this machine."
        shrunk = [host.NAME for host in found if host.NAME in settings.reduce and settings.keep_conversations]
        names = ", ".join("OpenClaw (JSONL files only)" if name == "openclaw" else name for name in shrunk)
        shrinks = (
            f"Transcripts of {names}, once extracted, archived and idle for a day." if shrunk else "No transcript."
        )
        offers = " ".join(f"--reduce {host.NAME}" for host in found if host.NAME not in settings.reduce)
        yield "shrinks", shrinks + (f" To shrink more, add {offers}." if offers else "")
        yield "model", models.check_extractor(settings).text

    def extras(self) -> Iterator[tuple[str, Callable[[], None]]]:
        """Yield what setup does only when asked, each with the call that adds it to the steps."""
        if self._has("scheduler") and self.settings.keep_conversations:
            for host in _hosts_with_transcripts():
                if host.NAME not in self.settings.reduce:
                    yield f"Archive and shrink the idle transcripts of {host.TITLE}", partial(self._shrink, host.NAME)
        for notes in () if self.only else find_importable():
            yield f"Import the notes in {shown(notes)}", partial(self.imports.append, notes)

    def _shrink(self, *hosts: str) -> None:
        self.reduce += hosts
        self.settings = self.settings._replace(reduce=tuple(dict.fromkeys([*self.settings.reduce, *hosts])))
        self.launch = current_launch(self.settings)

    def _has(self, *parts: str) -> bool:
        return not self.only or any(part in self.only for part in parts)

    def _save_choices(self) -> Iterator[Finding]:
        file = self.settings.config.resolve()
        config = tomlkit.parse(file.read_text(encoding="utf-8-sig") if file.exists() else "")
        config["reduce"] = list(self.settings.reduce)
        write_atomically(file, config.as_string().encode())
        yield Finding("settings", "ok", f"The job will reduce the transcripts of {', '.join(self.settings.reduce)}.")

    def _change(self, host: Connector, wiring: Wiring) -> tuple[Change, Receipt]:
        earlier = self.receipts.read().get(host.NAME)
        change = Change(earlier)
        return change, change.connect(wiring, self.launch)

    def _plan_host(self, host: Connector) -> Step:
        wiring = host.wiring(self.launch)
        changed = self._change(host, wiring)[0].paths
        ours = dict(wiring.files)
        places = shown(*dict.fromkeys(path.parent if path in ours else path for path in changed))
        plan = f"In {places}: {wiring.summary}." if changed else "Already connected."
        return Step(host.TITLE, plan, partial(self._connect, host))

    def _connect(self, host: Connector) -> Iterator[Finding]:
        # Worked out afresh, since the host may have rewritten its files while the person read the plan.
        wiring = host.wiring(self.launch)
        change, receipt = self._change(host, wiring)
        is_news = bool(change.paths)
        self.receipts.write(host.NAME, receipt)
        change.save()
        yield Finding(host.TITLE, "ok", "Connected." if is_news else "Already connected.")
        notes = [wiring.next_step] if wiring.next_step and is_news else []
        for note in dict.fromkeys([*notes, *host.advice(self.settings)]):
            yield Finding(host.TITLE, "todo", note)

    def _plan_schedule(self) -> Step:
        scheduler = schedule.choose(for_scheduler(self.launch))
        if scheduler:
            plan = f"Run `openmem compress` every hour, at low priority, with {scheduler.NAME}."
            return Step("scheduler", plan, partial(self._schedule, scheduler))
        return Step("scheduler", "Skip: there is none.", lambda: [self._shortfall("scheduler", schedule.NONE_FOUND)])

    def _schedule(self, scheduler: Scheduler) -> Iterator[Finding]:
        launch = for_scheduler(self.launch)
        if not schedule.is_current(scheduler, launch):
            schedule.install(scheduler, launch)
        self.receipts.write("scheduler", Receipt(launch))
        yield Finding("scheduler", "ok", f"{scheduler.NAME} runs the job every hour.")
        yield from (Finding("scheduler", "todo", note) for note in scheduler.advice())
        if (extractor := models.check_extractor(self.settings)).state != "ok":
            yield extractor._replace(state="todo")

    def _index(self) -> Iterator[Finding]:
        report = self.memory.index(self.progress)
        read = f"Transcripts read: {report.transcripts_read:,}. New turns indexed: {report.turns_stored:,}."
        yield Finding("history", "ok", read)
        if report.turns_stored:
            yield Finding(
                "history", "todo", "To get memories now and not within hours, run `openmem compress --force`."
            )
        if report.waiting:
            waiting = f"Transcripts that could not be read: {len(report.waiting):,}. `openmem doctor` says why."
            yield Finding("history", "todo", waiting)
        for notes in find_importable():
            if notes not in self.imports:
                offer = f"To share the notes that an agent keeps itself: `openmem import {shlex.quote(str(notes))}`."
                yield Finding("import", "todo", offer)

    def _import(self, notes: Path) -> Iterator[Finding]:
        added = self.memory.import_memories(notes).added
        yield Finding("import", "ok", f"New memories from {shown(notes)}: {len(added):,}.")

    def _embed(self) -> Iterator[Finding]:
        try:
            if self.settings.embedder == "auto":
                download_embedder(self.settings)
            if embedder := load_embedder(self.settings):
                embedder.embed(["A trial."])
                Finder(self.memory._store, self.settings).fill(None if self.only else EMBEDDING_SECONDS, self.progress)
        except OpenMemError as error:
            yield self._shortfall("embedder", f"{error} Until then, search uses words alone.")
        else:
            yield models.check_embedder(self.settings, self.memory._store)

    def _shortfall(self, part: str, text: str) -> Finding:
        """What the machine lacks fails only a setup that asked for just that."""
        return Finding(part, "fault" if self.only else "todo", text)


def _hosts_with_transcripts() -> list[Connector]:
    return [host for host in CONNECTORS if host.NAME in HOST_NAMES and host.is_present()]
