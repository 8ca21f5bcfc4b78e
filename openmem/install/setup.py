"""What setup does, as steps. Running it twice equals running it once."""

import os
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from openmem.api import OpenMem
from openmem.errors import OpenMemError
from openmem.host_names import HOST_NAMES, REDUCIBLE_HOSTS
from openmem.inference.embedder import download_embedder, load_embedder
from openmem.install import models, onnx, predecessor, schedule
from openmem.install.connection import Change
from openmem.install.connectors.registry import CONNECTORS
from openmem.install.contents import review
from openmem.install.launch import current_launch, for_scheduler
from openmem.install.receipts import Receipt, Receipts
from openmem.install.schedulers.base import Scheduler
from openmem.install.steps import Finding, Step, planned, shown
from openmem.install.wiring import Connector, Wiring
from openmem.models import Progress
from openmem.storage.paths import predecessor_path
from openmem.transfer.native import find_importable

EMBEDDING_SECONDS = 60  # Within a full setup. The hourly job does the rest.
FIRST_SESSIONS = 20  # Setup takes memories from this many, so as to have some to show.


class Setup:
    def __init__(self, memory: OpenMem, only: tuple[str, ...], reduce: tuple[str, ...]) -> None:
        self.memory, self.only, self.settings = memory, only, memory.settings
        self.launch = current_launch(self.settings)
        self.choices: dict[str, Any] = {}  # Settings to be saved.
        if reduce:
            self._shrink(*reduce)
        self._extractors: dict[str, Finding] = {}
        self.imports: list[Path] = []
        self.receipts = Receipts(self.settings)
        self.hosts = [host for host in CONNECTORS if (host.NAME in only if only else host.is_present())]
        self.progress: Progress = lambda label, done, total: None

    def steps(self) -> list[Step]:
        self.receipts.read()  # Refuses a damaged file before anything changes.
        steps = predecessor.removal() if self._has("scheduler", "openclaw") else []
        for name in self.choices:
            steps.append(Step("settings", f"Set `{name}` in {shown(self.settings.config)}.", partial(self._save, name)))
        for host in self.hosts:
            steps += planned(host.TITLE, partial(self._plan_host, host))
        if self._has("scheduler"):
            steps += planned("scheduler", self._plan_schedule)
        if not self.only:
            steps.append(Step("history", "Index your conversations, and take memories from the latest.", self._index))
        # After the history, which tells each project's notes where they belong.
        steps += [Step("import", f"Import {shown(notes)}.", partial(self._import, notes)) for notes in self.imports]
        if self._has("embedder") and onnx.is_missing() and self.settings.embedder == "auto":
            steps.append(Step("embedder", "Skip: ONNX Runtime is missing.", lambda: [self._shortfall(*onnx.cost())]))
        elif self._has("embedder"):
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
        offers = " ".join(f"--reduce {host.NAME}" for host in self._shrinkable())
        yield "shrinks", shrinks + (f" To shrink more, add {offers}." if offers else "")
        yield "model", self._extractor().text

    def agent_offer(self) -> str | None:
        """Return what to say before asking about the extractor `agent`, unless the person has chosen one."""
        is_open = self.settings.extractor == "auto" and not os.environ.get("OPENMEM_EXTRACTOR")
        return models.agent_offer(self.settings) if is_open and self._has("scheduler") else None

    def choose(self, **settings: Any) -> None:
        self.choices |= settings
        self.settings = self.settings._replace(**settings)
        self.launch = current_launch(self.settings)

    def extras(self) -> Iterator[tuple[str, Callable[[], None]]]:
        """Yield what setup does only when asked, each with the call that adds it to the steps."""
        if self._has("scheduler") and self.settings.keep_conversations:
            for host in self._shrinkable():
                yield f"Archive and shrink the idle transcripts of {host.TITLE}", partial(self._shrink, host.NAME)
        for notes in () if self.only else find_importable():
            yield f"Import the notes in {shown(notes)}", partial(self.imports.append, notes)

    def _shrink(self, *hosts: str) -> None:
        self.choose(reduce=tuple(dict.fromkeys([*self.settings.reduce, *hosts])))

    def _shrinkable(self) -> list[Connector]:
        names = set(REDUCIBLE_HOSTS) - set(self.settings.reduce)
        return [host for host in _hosts_with_transcripts() if host.NAME in names]

    def _extractor(self) -> Finding:
        """Checked once for each choice, since a model takes seconds to answer."""
        if self.settings.extractor not in self._extractors:
            self._extractors[self.settings.extractor] = models.check_extractor(self.settings)
        return self._extractors[self.settings.extractor]

    def _has(self, *parts: str) -> bool:
        return not self.only or any(part in self.only for part in parts)

    def _save(self, name: str) -> Iterator[Finding]:
        value = self.choices[name]
        self.memory.config.set(name, value)
        yield Finding("settings", "ok", f"`{name}` is now {value if isinstance(value, str) else ', '.join(value)}.")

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
        if (extractor := self._extractor()).state != "ok":
            yield extractor._replace(state="todo")

    def _index(self) -> Iterator[Finding]:
        report = self.memory.index(self.progress, newest=FIRST_SESSIONS)
        read = f"Transcripts read: {report.transcripts_read:,}. New turns indexed: {report.turns_stored:,}."
        yield Finding("history", "ok", read)
        if report.transcripts_read > FIRST_SESSIONS:
            later = "The hourly job takes memories from the older ones; `openmem compress --force` does so now."
            yield Finding("history", "ok", later)
        yield from review(self.memory.review.waiting())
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
                self.memory.embed(None if self.only else EMBEDDING_SECONDS, self.progress)
        except OpenMemError as error:
            yield self._shortfall("embedder", f"{error} Until then, search uses words alone.")
        else:
            yield models.check_embedder(self.settings)

    def _shortfall(self, part: str, text: str) -> Finding:
        """What the machine lacks fails only a setup that asked for just that."""
        return Finding(part, "fault" if self.only else "todo", text)


def _hosts_with_transcripts() -> list[Connector]:
    return [host for host in CONNECTORS if host.NAME in HOST_NAMES and host.is_present()]
