"""The models that turn text into vectors. Naming one is free; its libraries load when it is first used."""

import os
from collections.abc import Sequence
from functools import cached_property
from importlib.machinery import PathFinder
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from openmem.errors import ModelFailed, OpenMemError
from openmem.settings import Settings

if TYPE_CHECKING:
    from openmem.inference.minilm import MiniLM
    from openmem.inference.ollama import LocalOllama

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
MODEL = "onnx/model_quantized.onnx"
CHECKSUMS = {
    MODEL: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
MAX_CHARS = 2_000  # The start of a long text stands for all of it.
OLLAMA_BATCH = 16
OLLAMA_SECONDS = 30  # A search waits no longer before it goes on with words.
STRANGERS = (
    "The invoice is due at the end of the month.",
    "My sister grows tomatoes on her balcony.",
    "Which compiler flags does the release build use?",
    "The night train to Vienna was cancelled.",
    "He sprained an ankle while playing tennis.",
    "medieval church music",
)


class Embedder(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        """Return a unit vector for each text, or zeros for one that the model cannot read. Raises ModelFailed."""

    def baseline(self) -> float:
        """Return how much higher than the default model's this one's cosines are for unrelated texts."""


class OnnxEmbedder:
    name = REPOSITORY

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        try:
            return self._model.embed([text[:MAX_CHARS] for text in texts])
        except Exception as error:  # The runtime's errors share no narrower class.
            cause = type(error).__name__
            raise ModelFailed(f"The embedder failed ({cause}); run `openmem setup --only embedder`.") from None

    def baseline(self) -> float:
        return 0

    @cached_property
    def _model(self) -> "MiniLM":
        from openmem.inference.minilm import MiniLM

        return MiniLM(self.folder)


class OllamaEmbedder:
    def __init__(self, name: str, host: str | None) -> None:
        self.name = name
        self.host = host

    def embed(self, texts: Sequence[str]) -> Sequence[Sequence[float]]:
        model, starts = self.name.removeprefix("ollama:"), [text[:MAX_CHARS] for text in texts]
        batches = (starts[at : at + OLLAMA_BATCH] for at in range(0, len(starts), OLLAMA_BATCH))
        return [vector for batch in batches for vector in self._server.embed(model, batch)]

    def baseline(self) -> float:
        pairs = combinations(self.embed(STRANGERS), 2)
        cosines = [sum(a * b for a, b in zip(one, other, strict=True)) for one, other in pairs]
        return min(max(sum(cosines) / len(cosines), 0), 0.95)

    @cached_property
    def _server(self) -> "LocalOllama":
        from openmem.inference.ollama import LocalOllama

        return LocalOllama(self.host, OLLAMA_SECONDS)


def model_folder(settings: Settings) -> Path:
    # Beside the database, which is the one place that the shell, the job and the hooks are sure to agree on.
    return settings.folder / "embedder"


def has_runtime() -> bool:
    return PathFinder.find_spec("onnxruntime") is not None


def load_embedder(settings: Settings) -> Embedder | None:
    """Return the embedder that the settings name, if it is there. This never downloads."""
    if settings.embedder.startswith("ollama:"):
        return OllamaEmbedder(settings.embedder, settings.ollama_host)
    if settings.embedder == "auto" and model_folder(settings).is_dir() and has_runtime():
        return OnnxEmbedder(model_folder(settings))
    return None


def download_embedder(settings: Settings) -> None:
    """Fetch the default model (23 MB), unless a working copy is there."""
    import shutil
    from contextlib import suppress
    from tempfile import TemporaryDirectory

    from openmem.files import make_private_folder

    if not has_runtime():
        raise OpenMemError("onnxruntime is not installed, so search uses words alone; set embedder to ollama:MODEL.")
    folder = model_folder(settings)
    with suppress(ModelFailed):
        OnnxEmbedder(folder).embed(["A trial."])
        return
    from openmem.inference.minilm import install

    model, tokenizer = map(_fetch, CHECKSUMS)
    make_private_folder(folder.parent)
    with TemporaryDirectory(dir=folder.parent, prefix=".embedder-") as draft:
        install(model, tokenizer, Path(draft))
        for file in Path(draft).iterdir():
            file.chmod(0o600)
        shutil.rmtree(folder, ignore_errors=True)
        os.rename(draft, folder)


def _fetch(name: str) -> Path:
    from hashlib import sha256

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    for variable in ("ALL_PROXY", "all_proxy"):  # GNOME writes "socks://", a scheme that the client does not know.
        if os.environ.get(variable, "").startswith("socks://"):
            os.environ[variable] = os.environ[variable].replace("socks", "socks5", 1)
    from huggingface_hub import hf_hub_download

    try:
        path = Path(hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
    except Exception as error:  # The client lets through the errors of several libraries.
        raise OpenMemError(
            f"Cannot download {REPOSITORY} from Hugging Face ({type(error).__name__}); "
            "check the connection and any proxy, then run `openmem setup --only embedder`."
        ) from None
    if sha256(path.read_bytes()).hexdigest() != CHECKSUMS[name]:
        raise OpenMemError(f"{path} is not the file that OpenMem expects; delete it and try again, or upgrade OpenMem.")
    return path
