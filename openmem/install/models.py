"""Which extractor and embedder are in use, in words for setup and doctor."""

from openmem.errors import OpenMemError
from openmem.extraction.choose import choose_extractor
from openmem.extraction.ollama import RECOMMENDED
from openmem.inference.embedder import REPOSITORY, load_embedder
from openmem.install.steps import Finding
from openmem.settings import Settings
from openmem.storage.store import Store
from openmem.storage.vectors import Vectors

WORDS_ALONE = "Search uses words alone, so it misses a question that is put in other words than its answer."


def check_extractor(settings: Settings) -> Finding:
    try:
        extractor = choose_extractor(settings)
    except OpenMemError as error:
        return Finding("model", "fault", str(error))
    if extractor.name == "openclaw":
        return Finding("model", "ok", "OpenClaw's own model, which may be remote, extracts memories.")
    if extractor.uses_model:
        return Finding("model", "ok", f"{extractor.model}, through Ollama, extracts memories.")
    if settings.extractor == "heuristic":
        return Finding("model", "ok", "None: built-in rules extract memories, as you chose.")
    advice = f"For better ones, install Ollama and run `ollama pull {RECOMMENDED}`."
    return Finding("model", "todo", f"No local model was found, so built-in rules extract memories. {advice}")


def embedder_plan(settings: Settings) -> str:
    if settings.embedder == "off":
        return "Skip: it is turned off."
    if embedder := load_embedder(settings):
        return f"Use {embedder.name} to search by meaning."
    return f"Download {REPOSITORY} (23 MB) from Hugging Face, to search by meaning."


def check_embedder(settings: Settings, store: Store | None) -> Finding:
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
