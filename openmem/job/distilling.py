"""Giving pending stretches to a model, the newest first, and coping when it fails."""

import time
from collections import Counter

from openmem.errors import ModelFailed, OpenMemError
from openmem.extraction.base import Dialogue
from openmem.extraction.choose import RECOMMENDED, Model, choose_model
from openmem.extraction.host_commands import Unavailable
from openmem.extraction.reading import Reader
from openmem.extraction.verbatim import verbatim
from openmem.job.drafts import OWN_WORDS, dialogue_of, surviving
from openmem.job.improving import bearing_on, reword, take_reading
from openmem.job.state import Job
from openmem.models import DAY, Session
from openmem.storage.stretches import Stretch
from openmem.storage.writers import calls_since, record_calls

PATIENCE = 3  # Runs that a stretch waits for a failing model, and failures in a row that end a run's attempts.
NOBODY = "none"  # The extractor of a stretch in which the owner said nothing, or that is excluded.


class Distiller:
    def __init__(self, job: Job) -> None:
        self.job, self.store, self.settings = job, job.store, job.settings
        self.own_words = verbatim(job.settings.extractor).name
        # Under `agent` each host has a model of its own. Otherwise the key is "".
        self.models: dict[str, Model | None] = {}
        self.failures: dict[str, ModelFailed] = {}
        self.failures_in_a_row: Counter[str] = Counter()
        self.closed: list[tuple[Stretch, str]] = []
        is_unhurried = job.options.force or job.options.redo
        self.deadline = float("inf") if is_unhurried else time.monotonic() + 60 * self.settings.model_minutes
        self.has_asked = False

    def run(self, pending: list[Stretch]) -> None:
        redone = self._to_redo() if self.job.options.redo else set()
        stretches = sorted([*pending, *redone], key=lambda stretch: (stretch.ended_at, stretch.id), reverse=True)
        for done, stretch in enumerate(stretches):
            self.job.progress("Extracting memories", done, len(stretches))
            session = self.store.sessions.get(stretch.session)
            with surviving(self.job, session):
                if (extractor := self._extract(stretch, session)) and stretch not in redone:
                    self.closed.append((stretch, extractor))
        with self.store.transaction():
            for stretch, extractor in self.closed:
                self._finish(stretch, extractor)
        self.job.progress("Extracting memories", len(stretches), len(stretches))
        self.job.report.failures += [f"The model failed: {failure}" for failure in self.failures.values()]

    def _to_redo(self) -> set[Stretch]:
        if self.settings.extractor != "agent" and not self._model(""):
            raise OpenMemError(
                f"--redo needs a model; choose the extractor `agent`, or run `ollama pull {RECOMMENDED}`."
            )
        return {stretch for name in OWN_WORDS for stretch in self.store.stretches.extracted_by(name)}

    def _extract(self, stretch: Stretch, session: Session) -> str | None:
        """Return the extractor under which to close the stretch, unless a model has closed it or it must wait."""
        if self.settings.excludes_project(session.project):
            return NOBODY
        dialogue = dialogue_of(self.store, session.id, stretch.first_turn, stretch.last_turn)
        if not any(turn.role == "owner" for turn in dialogue.turns):
            return NOBODY
        key = session.host if self.settings.extractor == "agent" else ""
        if self.failures_in_a_row[key] < PATIENCE:
            try:
                if not (model := self._model(key)):
                    return self.own_words
                if not self._is_out_of_budget(model):
                    self._improve(model, stretch, session, dialogue)
                    self.failures_in_a_row[key] = 0
                return None
            except ModelFailed as error:
                self.failures[key] = error
                self.failures_in_a_row[key] += (
                    PATIENCE if key not in self.models or isinstance(error, Unavailable) else 1
                )
        if key and isinstance(self.failures[key], Unavailable):
            return None  # It waits for as long as the login or the quota takes.
        self.store.stretches.count_failure(stretch)
        return self.own_words if stretch.failures >= PATIENCE else None

    def _model(self, key: str) -> Model | None:
        if key not in self.models:
            model = choose_model(self.settings, key)
            had_one = (
                self.settings.extractor == "auto" and self.store.stretches.latest_of("ollama", *OWN_WORDS) == "ollama"
            )
            if had_one and not model:
                raise ModelFailed(f"Ollama no longer offers it. Start Ollama, or it is given up after {PATIENCE} runs.")
            self.models[key] = model
        return self.models[key]

    def _is_out_of_budget(self, model: Model) -> bool:
        most = self.settings.agent_calls_a_day
        if model.name == "agent" and self.job.options.dry_run:
            self.job.report.skipped = "a dry run spends none of your agents' quota"
        elif model.name == "agent" and calls_since(self.store.db, self.job.now - DAY) >= most:
            self.job.report.skipped = f"your agents were asked {most} times in a day, as `agent_calls_a_day` allows"
        else:
            return self.has_asked and time.monotonic() > self.deadline
        return True

    def _improve(self, model: Model, stretch: Stretch, session: Session, dialogue: Dialogue) -> None:
        """Ask the model with no transaction open, then commit its memories together with the stretch's mark."""
        self.has_asked = True
        if not isinstance(model, Reader):
            with reword(self.job, model, dialogue):
                self._finish(stretch, model.name)
            return
        dialogue = dialogue._replace(known=bearing_on(self.job, session, dialogue))
        calls, problem = len(list(model.questions(dialogue))), None
        try:
            drafts = model.read(dialogue)
        except ModelFailed as error:
            calls, problem = 0 if isinstance(error, Unavailable) else calls, str(error)
            raise
        finally:
            if model.name == "agent":
                record_calls(self.store.db, session.host, self.job.now, calls, problem)
        with take_reading(self.job, model.name, session, dialogue, drafts):
            self._finish(stretch, model.name)

    def _finish(self, stretch: Stretch, extractor: str) -> None:
        count = self.store.stretches.memory_count(stretch)
        self.store.stretches.finish(stretch, extractor, count, int(time.time()))
        self.job.report.stretches[extractor] += 1
