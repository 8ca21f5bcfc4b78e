"""Which extractor and embedder are in use, in words for setup and doctor."""

import shutil

from openmem.errors import OpenMemError
from openmem.extraction.choose import RECOMMENDED, choose_model
from openmem.extraction.host_commands import PROGRAMS
from openmem.extraction.verbatim import reaches_of, verbatim
from openmem.inference.embedder import REPOSITORY, load_embedder
from openmem.install.steps import Finding
from openmem.settings import Settings
from openmem.storage.store import Store
from openmem.storage.vectors import Vectors
from openmem.storage.writers import host_problems

WORDS_ALONE = "Search uses words alone, so it misses a question that is put in other words than its answer."


def agent_offer(settings: Settings) -> str | None:
    """Return what setup says before it asks whether to use the extractor `agent`, or None if no host could serve."""
    if not (programs := _agent_programs()):
        return None
    return (
        f"Recommended: let {programs} write the memories, which are then far better. After a conversation, its text "
        "goes once more to the agent that held it, with secrets removed, and to nobody else. That is one question to a "
        f"cheap model, of about 3,000 tokens, and at most {settings.agent_calls_a_day} a day: a little of your plan's "
        "quota, or under a cent each with an API key."
    )


def check_extractor(settings: Settings, store: Store | None = None) -> Finding:
    if settings.extractor == "agent":
        return _check_agents(store)
    if settings.extractor == "openclaw" and not shutil.which("openclaw"):
        return Finding("model", "fault", "`openclaw` is not on PATH; add it, or set OPENMEM_EXTRACTOR to auto.")
    try:
        model = choose_model(settings, is_quick=True)
        reaches_of(["A trial."])
    except OpenMemError as error:
        return Finding("model", "fault", str(error))
    if model and model.name == "openclaw":
        return Finding("model", "ok", "OpenClaw's own model, which may be remote, writes memories.")
    if model:
        return Finding("model", "ok", f"{model.model}, through Ollama, writes memories.")
    kept = "The picker keeps" if verbatim(settings.extractor).name == "builtin" else "Only requests and a few cues keep"
    kept += " memories, in your own words."
    if settings.extractor != "auto":
        return Finding("model", "ok", kept)
    advice = "run `openmem config set extractor agent`, or " if _agent_programs() else ""
    return Finding(
        "model", "todo", f"{kept} For better ones, {advice}install Ollama and run `ollama pull {RECOMMENDED}`."
    )


def _check_agents(store: Store | None) -> Finding:
    if not (programs := _agent_programs()):
        return Finding("model", "fault", "None of claude, codex and gemini is on PATH; set OPENMEM_EXTRACTOR to auto.")
    if store and (problems := host_problems(store.db)):
        return Finding("model", "fault", " ".join(problems))
    return Finding(
        "model", "ok", f"Each conversation goes to the agent that held it ({programs}), which writes memories."
    )


def _agent_programs() -> str:
    return ", ".join(f"`{program}`" for program in PROGRAMS.values() if shutil.which(program))


def embedder_plan(settings: Settings) -> str:
    if settings.embedder == "off":
        return "Skip: it is turned off."
    if embedder := load_embedder(settings):
        return f"Use {embedder.name} to search by meaning."
    return f"Download {REPOSITORY} (23 MB) from Hugging Face, to search by meaning."


def check_embedder(settings: Settings, store: Store | None = None) -> Finding:
    if settings.embedder == "off":
        return Finding("embedder", "ok", f"Turned off. {WORDS_ALONE}")
    embedder = load_embedder(settings)
    if embedder is None:
        return Finding("embedder", "todo", f"{WORDS_ALONE} Run `openmem setup --only embedder`.")
    embedder.embed(["A trial."])
    missing = sum(Vectors(store.db, table).count_missing() for table in ("memories", "turns")) if store else 0
    return Finding(
        "embedder", "ok", embedder.name + (f"; the job has {missing:,} texts left to embed." if missing else ".")
    )
