"""Extraction through a model that Ollama runs on this machine."""

from functools import partial

from openmem.errors import ModelFailed
from openmem.extraction.rewriting import Rewriter
from openmem.inference.ollama import LocalOllama
from openmem.settings import Settings

RECOMMENDED = "qwen3:4b-instruct"
SMALLEST, IDEAL, LARGEST = 0.7e9, 2.5e9, 6e9  # In bytes. Below, a model is no help; above, too heavy to load unasked.


def ollama_extractor(settings: Settings) -> Rewriter:
    server = LocalOllama(settings.ollama_host)
    model = settings.model or _modest_chat_model(server)
    if not server.can_chat(server.prove_local(model).removesuffix(":local")):
        raise ModelFailed(f"{model} cannot chat; set OPENMEM_MODEL to a chat model, such as {RECOMMENDED}.")
    return Rewriter("ollama", model, partial(server.chat, model))


def _modest_chat_model(server: LocalOllama) -> str:
    modest = [model for model in server.local_models() if SMALLEST <= model.size <= LARGEST]
    modest.sort(key=lambda model: (not model.name.startswith(RECOMMENDED), abs(model.size - IDEAL)))
    for model in modest:
        if server.can_chat(model.name):
            return model.name
    raise ModelFailed(f"Ollama has no local chat model of modest size; run `ollama pull {RECOMMENDED}`.")
