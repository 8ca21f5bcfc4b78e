"""Which model, if any, improves on the memories in the owner's own words."""

from functools import partial
from typing import Any

from openmem.errors import ModelFailed
from openmem.extraction.host_commands import PROGRAMS, ask_host, ask_openclaw
from openmem.extraction.reading import Reader
from openmem.extraction.rewriting import Rewriter
from openmem.inference.ollama import BadAnswer, LocalOllama, json_object
from openmem.settings import Settings

RECOMMENDED = "qwen3:4b-instruct"
SMALLEST, IDEAL, LARGEST = 0.7e9, 2.5e9, 6e9  # In bytes. Below, a model is no help; above, too heavy to load unasked.
# The most bytes of conversation in one question. OpenClaw's must fit into one argument.
AGENT_BYTES, OPENCLAW_BYTES, OLLAMA_BYTES = 200_000, 100_000, 14_000

Model = Reader | Rewriter


def choose_model(settings: Settings, host: str = "", is_quick: bool = False) -> Model | None:
    """Return the model for the sessions of `host`. Raise ModelFailed if there should be one, and it does not work.

    `is_quick` leaves out the checks that let an Ollama model read, which can take minutes.
    """
    if settings.extractor == "agent":
        return _agent(settings, host) if host in PROGRAMS else None
    if settings.extractor == "openclaw":
        return _openclaw(settings)
    return _ollama(settings, is_quick) if settings.extractor in ("auto", "ollama") else None


def _agent(settings: Settings, host: str) -> Reader:
    # One setting serves several hosts, so it says which it is meant for: "codex:gpt-5".
    meant_for, _, name = (settings.model or "").partition(":")
    model = name if meant_for in (host, PROGRAMS[host]) else None

    def ask(instructions: str, question: str, _schema: dict[str, Any]) -> dict[str, Any]:
        return json_object(ask_host(host, instructions, question, model), f"`{PROGRAMS[host]}`")

    return Reader("agent", model, ask, AGENT_BYTES)


def _openclaw(settings: Settings) -> Reader:
    # OpenClaw names a model provider/id; any other name is meant for Ollama.
    model = settings.model if settings.model and "/" in settings.model else None

    def ask(instructions: str, question: str, _schema: dict[str, Any]) -> dict[str, Any]:
        return json_object(ask_openclaw(instructions, question, model), "OpenClaw's model")

    return Reader("openclaw", model, ask, OPENCLAW_BYTES)


def _ollama(settings: Settings, is_quick: bool) -> Model | None:
    """Return the first model that answers as asked: a reader if it passes the checks, else a rewriter."""
    try:
        server = LocalOllama(settings.ollama_host)
        names = _chat_models(server, settings.model)
    except ModelFailed:
        if settings.extractor == "ollama":
            raise
        return None
    for name in names:
        ask = partial(server.chat, name)
        if not is_quick and (reader := Reader("ollama", name, ask, OLLAMA_BYTES)).passes_checks():
            return reader
        try:
            (rewriter := Rewriter(name, ask)).rewrite("we deploy on fridays")
            return rewriter
        except BadAnswer:
            if name == names[-1]:
                raise
    return None


def _chat_models(server: LocalOllama, chosen: str | None) -> list[str]:
    if chosen:
        if not server.can_chat(server.prove_local(chosen).removesuffix(":local")):
            raise ModelFailed(f"{chosen} cannot chat; set OPENMEM_MODEL to a chat model, such as {RECOMMENDED}.")
        return [chosen]
    modest = [model for model in server.local_models() if SMALLEST <= model.size <= LARGEST]
    modest.sort(key=lambda model: (not model.name.startswith(RECOMMENDED), abs(model.size - IDEAL)))
    if not (names := [model.name for model in modest if server.can_chat(model.name)]):
        raise ModelFailed(f"Ollama has no local chat model of modest size; run `ollama pull {RECOMMENDED}`.")
    return names
