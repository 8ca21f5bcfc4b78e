"""From pending stretches to confirmed memories."""

import sqlite3
import time
from typing import NamedTuple

from openmem.errors import ModelFailed, OpenMemError
from openmem.extraction.base import Dialogue, Draft, Extractor
from openmem.extraction.choose import choose_extractor
from openmem.extraction.heuristic import Heuristic
from openmem.job.report import Options, Report
from openmem.memories.reconciling import Statement
from openmem.memories.validation import valid_content
from openmem.memories.writer import EXTRACTED, Writer
from openmem.models import (
    CLOCK_SKEW,
    FORGOTTEN,
    MAX_MEMORY_CHARS,
    SPOKEN,
    Evidence,
    Memory,
    Outcome,
    Progress,
)
from openmem.scope import Filter, memory_project
from openmem.storage.stretches import Stretch

PATIENCE = 3  # Runs that a stretch waits for a failing model, and failures in a row that end a run's attempts.
EARLIER_TURNS = 6
BATCH = 20  # Stretches a commit, when no model makes them costly to repeat.
NOBODY = "none"  # The extractor of a stretch in which the owner said nothing.


class _Result(NamedTuple):
    stretch: Stretch
    extractor: str
    drafts: list[tuple[Draft, Statement]]
    upgrades: set[int]  # The turns whose heuristic memories this result replaces.


class Distiller:
    def __init__(self, writer: Writer, options: Options, report: Report) -> None:
        self.writer = writer
        self.store = writer.store
        self.options = options
        self.report = report
        self.heuristic = Heuristic()
        self.failure: str | None = None
        self.failures_in_a_row = 0
        self.extractor = self._choose()

    def run(self, pending: list[Stretch], progress: Progress) -> None:
        uses_model = self.extractor is None or self.extractor.uses_model
        if self.options.redo and not uses_model:
            raise OpenMemError("--redo needs a model; start Ollama and run `ollama pull qwen3:4b-instruct`.")
        redone = set(self.store.stretches.extracted_by(self.heuristic.name) if self.options.redo else ())
        stretches = sorted([*pending, *redone], key=lambda stretch: (stretch.ended_at, stretch.id), reverse=uses_model)
        has_budget = uses_model and not (self.options.force or self.options.redo)
        deadline = time.monotonic() + 60 * self.writer.settings.model_minutes
        results: list[_Result] = []
        for done, stretch in enumerate(stretches):
            if has_budget and done and time.monotonic() > deadline:
                break
            progress("Extracting memories", done, len(stretches))
            try:
                if result := self._extract(stretch, is_redo=stretch in redone):
                    results.append(result)
            except (sqlite3.Error, OSError):
                raise
            except Exception as error:  # One odd stretch never stops the rest. The message could quote it.
                name = self.store.sessions.get(stretch.session).name
                self.report.failures.append(
                    f"Extracting session {name} raised {type(error).__name__}; please report this."
                )
            if results and (uses_model or len(results) == BATCH or done == len(stretches) - 1):
                self._commit(results)
                results = []
        progress("Extracting memories", len(stretches), len(stretches))
        if self.failure:
            self.report.failures.append(f"The model failed: {self.failure}")

    def _choose(self) -> Extractor | None:
        """Return the extractor, or None while the model that is in use is out of reach."""
        settings = self.writer.settings
        try:
            extractor = choose_extractor(settings)
        except ModelFailed as error:
            self.failure = str(error)
            return None
        had_model = settings.extractor == "auto" and self.store.stretches.latest_of("ollama", "heuristic") == "ollama"
        if had_model and not extractor.uses_model:
            self.failure = f"Ollama no longer offers it. Start Ollama, or the heuristic takes over in {PATIENCE} runs."
            return None
        return extractor

    def _extract(self, stretch: Stretch, is_redo: bool) -> _Result | None:
        turns = self.store.turns.to_extract(stretch.session, stretch.first_turn, stretch.last_turn)
        turns = [turn for turn in turns if not (is_redo and turn.role == "owner" and FORGOTTEN in turn.text)]
        if not any(turn.role == "owner" for turn in turns):
            return None if is_redo else _Result(stretch, NOBODY, [], set())
        earlier = self.store.turns.before(stretch.session, stretch.first_turn, EARLIER_TURNS)
        dialogue = Dialogue(turns, [turn for turn in earlier if turn.role in SPOKEN])
        if self.extractor and self.failures_in_a_row < PATIENCE:
            try:
                result = self._propose(self.extractor, stretch, dialogue)
                self.failures_in_a_row = 0
                return result._replace(upgrades={turn.id for turn in turns}) if is_redo else result
            except ModelFailed as error:
                self.failure = str(error)
                self.failures_in_a_row += 1
        if is_redo:
            return None
        if stretch.failures >= PATIENCE:
            return self._propose(self.heuristic, stretch, dialogue)
        self.store.stretches.count_failure(stretch)
        return None

    def _propose(self, extractor: Extractor, stretch: Stretch, dialogue: Dialogue) -> _Result:
        session = self.store.sessions.get(stretch.session)
        drafts = []
        for draft in extractor.extract(dialogue):
            source = EXTRACTED + extractor.name
            # Nothing could replace a memory that a wrong clock dated in the future.
            said_at = draft.turn.said_at if draft.turn.said_at < time.time() + CLOCK_SKEW else int(time.time())
            evidence = Evidence(draft.quote, said_at, source, session.host, session.name, draft.turn.id)
            content = valid_content(draft.content[:MAX_MEMORY_CHARS])
            project = memory_project(session.project, draft.is_personal)
            drafts.append((draft, Statement(content, draft.category, draft.importance, project, evidence)))
        return _Result(stretch, extractor.name, drafts, set())

    def _commit(self, results: list[_Result]) -> None:
        """Commit memories together with their stretches' done marks, then read each one back."""
        written: list[tuple[Stretch, Outcome]] = []
        with self.writer.changing(statement.content for result in results for _, statement in result.drafts):
            for result in results:
                outcomes = self._write(result)
                written += [(result.stretch, outcome) for outcome in outcomes]
                count = len(result.drafts if result.upgrades else outcomes)
                self.store.stretches.finish(result.stretch, result.extractor, count, int(time.time()))
        for stretch, outcome in written:
            stored = self.store.memories.get(outcome.memory.id)
            if stored and stored.uid == outcome.memory.uid:
                self.report.count(outcome)
            else:
                self.store.stretches.reopen(stretch)
                self.report.failures.append(
                    f"Memory #{outcome.memory.id} was not there when read back; it will be retried."
                )
        self.report.stretches.update(result.extractor for result in results)

    def _write(self, result: _Result) -> list[Outcome]:
        drafts = [(draft, statement) for draft, statement in result.drafts if not self._is_forgotten(draft, statement)]
        if result.upgrades:
            drafts = self._upgrade(drafts, result.upgrades)
        return [self.writer.remember(statement, replaces=self._corrected(draft)) for draft, statement in drafts]

    def _is_forgotten(self, draft: Draft, statement: Statement) -> bool:
        # The turn is read again, since the person may have deleted something while the model worked.
        turn = self.store.turns.get(draft.turn.id, Filter())
        is_whole = turn and draft.quote in turn.text and FORGOTTEN not in draft.quote + draft.content
        return not is_whole or self.writer.is_barred(statement)

    def _corrected(self, draft: Draft) -> list[Memory]:
        if not draft.corrects:
            return []
        project = self.store.sessions.get(draft.turn.session).project
        here = (project, memory_project(project, draft.is_personal))
        return [
            memory
            for memory in self.store.memories.quoting(draft.corrects, draft.turn.session)
            if memory.project in here
        ]

    def _upgrade(self, drafts: list[tuple[Draft, Statement]], turns: set[int]) -> list[tuple[Draft, Statement]]:
        """Give the heuristic's memories the model's wording, retire those it rejects, and return the drafts left."""
        left = list(drafts)
        for memory in self.store.memories.resting_on(turns):
            evidence = self.store.memories.evidence(memory.id)
            quoted = {(item.turn, item.quote) for item in evidence}
            match = next((pair for pair in left if (pair[0].turn.id, pair[0].quote) in quoted), None)
            if match:
                left.remove(match)
            if memory.edited_at or not memory.is_live or memory.source != EXTRACTED + self.heuristic.name:
                continue
            if match:
                statement = match[1]
                self.writer.revise(memory, content=statement.content, source=statement.evidence.source)
                self.report.reworded += statement.content != memory.content
                self.report.duplicates += statement.content == memory.content
            elif all(item.turn in turns for item in evidence):
                self.writer.supersede(memory, memory)
                self.report.replaced += 1
        return left
