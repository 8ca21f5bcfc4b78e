"""Runs the two encoders that ship in the package, the picker and the judge. Their libraries load on first use."""

import json
import os
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache, partial
from importlib.machinery import PathFinder
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from openmem.errors import ModelFailed

WEIGHTS = Path(__file__).with_name("weights")
START, SEPARATOR = 1, 2  # The base model's token numbers. Those of the 256 bytes follow from FIRST_BYTE.
FIRST_BYTE = 4
NEWLINE = FIRST_BYTE + ord("\n")
WORD_START = "▁"
LONGEST_PIECE = 16
LONGEST_WORD = 200  # In characters. Longer runs without a space are split, which also bounds the cache.
BYTE_COST = 3_000  # Dearer than any piece, so only a character that the vocabulary lacks is spelled in bytes.
MAX_THREADS = 4

Span = tuple[int, int]
_sessions: dict[Path, tuple[bool, Any]] = {}


class Passage(NamedTuple):
    """One input of an encoder, with the ranges of tokens that each get a row of scores."""

    tokens: list[int]
    spans: list[Span]


def is_available() -> bool:
    return PathFinder.find_spec("onnxruntime") is not None and (WEIGHTS / "picker.onnx").is_file()


class Tokenizer:
    """SentencePiece's unigram search. The `tokenizers` library takes longer to load the pieces than a hook may run."""

    def __init__(self, pieces: Sequence[str], costs: Sequence[int]) -> None:
        self._numbers = dict(zip(pieces, range(len(pieces)), strict=True))
        self._costs = costs
        self._split = lru_cache(maxsize=20_000)(self._cheapest_split)

    def encode(self, text: str) -> list[int]:
        tokens: list[int] = []
        for line in filter(str.strip, unicodedata.normalize("NFKC", text).splitlines()):
            if tokens:
                tokens.append(NEWLINE)
            for word in line.split():
                for at in range(0, len(word), LONGEST_WORD):
                    tokens += self._split(("" if at else WORD_START) + word[at : at + LONGEST_WORD])
        return tokens

    def head(self, text: str, count: int) -> list[int]:
        return self.encode(text[: 8 * count])[:count]

    def _cheapest_split(self, word: str) -> tuple[int, ...]:
        best: list[tuple[float, tuple[int, ...]]] = [(0, ())] + [(inf, ())] * len(word)
        for start, character in enumerate(word):
            cost, tokens = best[start]
            if character not in self._numbers and cost + BYTE_COST < best[start + 1][0]:
                spelled = (FIRST_BYTE + byte for byte in character.encode(errors="replace"))
                best[start + 1] = cost + BYTE_COST, (*tokens, *spelled)
            for end in range(start + 1, min(start + LONGEST_PIECE, len(word)) + 1):
                number = self._numbers.get(word[start:end])
                if number is not None and cost + self._costs[number] < best[end][0]:
                    best[end] = cost + self._costs[number], (*tokens, number)
        return best[-1][1]


@cache
def _load_tokenizer(folder: Path) -> Tokenizer:
    return Tokenizer(**json.loads((folder / "vocabulary.json").read_bytes()))


class Encoder:
    """One model of a weights folder. A missing or damaged file raises ModelFailed."""

    def __init__(self, name: str, folder: Path = WEIGHTS) -> None:
        self._name, self._folder = name, folder

    @property
    def tokenizer(self) -> Tokenizer:
        try:
            return _load_tokenizer(self._folder)
        except (OSError, ValueError) as error:
            raise self._failure(error) from None

    def run(self, passages: Sequence[Passage]) -> list[list[float]]:
        """Return the probabilities for every span of every passage, in order."""
        if not passages:
            return []
        try:
            is_bulk = len(passages) >= MAX_THREADS
            run = partial(_run, _session(self._folder / f"{self._name}.onnx", is_bulk), self.embeddings)
            # One passage a run: in a batch, a quantised model's scores depend on the others, and padding is wasted.
            if len(passages) == 1:
                return run(passages[0])
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
                return [row for rows in pool.map(run, passages) for row in rows]
        except Exception as error:  # The runtime's errors share no narrower class.
            raise self._failure(error) from None

    @cached_property
    def embeddings(self) -> Any:
        import numpy as np

        return np.asarray(np.load(self._folder / "embeddings.npy", mmap_mode="r"))

    def _failure(self, error: Exception) -> ModelFailed:
        return ModelFailed(f"The {self._name} could not run ({type(error).__name__}); install OpenMem again.")


def _session(path: Path, is_bulk: bool) -> Any:
    """Keep one session for a model, since each holds its weights. One for bulk work serves the rest too."""
    if path not in _sessions or is_bulk > _sessions[path][0]:
        _sessions[path] = is_bulk, _load_session(path, is_bulk)
    return _sessions[path][1]


def _load_session(path: Path, is_bulk: bool) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Otherwise importing the runtime starts reporting to its maker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle BLAS threads spin for longer than a command runs.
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


def _run(session: Any, embeddings: Any, passage: Passage) -> list[list[float]]:
    rows: list[list[float]] = session.run(None, inputs_of(embeddings, passage))[0].tolist()
    return rows
