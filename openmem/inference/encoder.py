"""Runs the two encoders that ship in the package, the picker and the judge. Their libraries load on first use."""

import os
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property, partial
from importlib.machinery import PathFinder
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

from openmem.errors import ModelFailed
from openmem.inference.tokenizer import Tokenizer

WEIGHTS = Path(__file__).with_name("weights")
MAX_THREADS = 4
BULK = 16  # Passages. A process that has come to so many, such as the job or a server, will run many more.

Span = tuple[int, int]
_sessions: dict[Path, tuple[bool, Any]] = {}
_passages_run: Counter[Path] = Counter()
_loading = Lock()


class Passage(NamedTuple):
    """One input of an encoder, with the ranges of tokens that each get a row of scores."""

    tokens: list[int]
    spans: list[Span]


def is_available() -> bool:
    return PathFinder.find_spec("onnxruntime") is not None and (WEIGHTS / "picker.onnx").is_file()


@cache
def _load_tokenizer(folder: Path, size: int) -> Tokenizer:
    listing = (folder / "vocabulary.tsv").read_bytes().splitlines()
    if len(listing) != size:
        raise ValueError("The vocabulary does not fit the embeddings.")
    return Tokenizer(listing)


class Encoder:
    """One model of a weights folder. A missing or damaged file raises ModelFailed."""

    def __init__(self, name: str, folder: Path = WEIGHTS) -> None:
        self._name, self._folder = name, folder

    @property
    def tokenizer(self) -> Tokenizer:
        try:
            return _load_tokenizer(self._folder, len(self.embeddings))
        except (ImportError, EOFError, OSError, ValueError) as error:
            raise self._failure(error) from None

    def run(self, passages: Sequence[Passage]) -> list[list[float]]:
        """Return the probabilities for every span of every passage, in order."""
        if not passages:
            return []
        try:
            run = partial(_run, self.embeddings, _session(self._folder / f"{self._name}.onnx", len(passages)))
            # One passage a run: in a batch, a quantised model's scores depend on the others, and padding is wasted.
            if len(passages) == 1:
                return run(passages[0])
            from concurrent.futures import ThreadPoolExecutor

            # Three passages finish soonest side by side, even on two cores. Many gain nothing from more threads.
            threads = len(passages) if len(passages) < MAX_THREADS else min(os.cpu_count() or 1, MAX_THREADS)
            with ThreadPoolExecutor(threads) as pool:
                return [row for rows in pool.map(run, passages) for row in rows]
        except Exception as error:  # The runtime's errors share no narrower class.
            raise self._failure(error) from None

    @cached_property
    def embeddings(self) -> Any:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle BLAS threads spin for longer than a command runs.
        import numpy as np

        return np.asarray(np.load(self._folder / "embeddings.npy", mmap_mode="r"))

    def _failure(self, error: Exception) -> ModelFailed:
        return ModelFailed(f"The {self._name} could not run ({type(error).__name__}); install OpenMem again.")


def _session(path: Path, passages: int) -> Any:
    """Keep one session for a model, since each holds its weights."""
    with _loading:
        _passages_run[path] += passages
        is_bulk = _passages_run[path] >= BULK
        if path not in _sessions or is_bulk > _sessions[path][0]:
            _sessions[path] = is_bulk, _load_session(path, is_bulk)
        return _sessions[path][1]


def _load_session(path: Path, is_bulk: bool) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Otherwise importing the runtime starts reporting to its maker.
    import onnxruntime  # type: ignore[import-untyped]

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # It ships optimised.
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Failures are raised; nothing may be printed into a hook's output.
    # Repacking the matrices triples the time to load, and saves a fifth of each run.
    options.add_session_config_entry("session.disable_prepacking", "0" if is_bulk else "1")
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


def inputs_of(embeddings: Any, passage: Passage) -> dict[str, Any]:
    import numpy as np

    pooling = np.zeros((len(passage.spans), len(passage.tokens)), np.float32)
    for row, (start, end) in zip(pooling, passage.spans, strict=True):
        row[start:end] = 1 / (end - start)
    return {"embeddings": embeddings[passage.tokens], "pooling": pooling}


def _run(embeddings: Any, session: Any, passage: Passage) -> list[list[float]]:
    rows: list[list[float]] = session.run(None, inputs_of(embeddings, passage))[0].tolist()
    return rows
