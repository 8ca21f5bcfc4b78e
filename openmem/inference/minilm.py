"""The default embedder, run with ONNX Runtime."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Otherwise importing the runtime starts reporting to its maker.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle BLAS threads spin for longer than a command runs.

import json
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

DIMENSIONS = 384
MAX_TOKENS = 128
MAX_THREADS = 4
FEW_TEXTS = 3
LONGEST_PIECE = 18


def install(model: Path, tokenizer: Path, folder: Path) -> None:
    """Save the model optimised, with weights that can be mapped: it then loads in a third of the time."""
    options = _options(onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED)
    options.optimized_model_filepath = str(folder / "model.onnx")
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights.bin")
    onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    rules = json.loads(tokenizer.read_bytes())
    vocabulary = rules["model"].pop("vocab")
    (folder / "vocabulary.txt").write_text("\n".join(sorted(vocabulary, key=vocabulary.get)), encoding="utf-8")
    (folder / "rules.json").write_text(json.dumps(rules), encoding="utf-8")


def _options(level: onnxruntime.GraphOptimizationLevel) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Failures are raised; nothing may be printed into a hook's output.
    return options


def _is_latin(text: str) -> bool:
    """To this English model, all texts in another script look alike."""
    latin = [char < "\u0250" for char in text if char.isalpha()] if not text.isascii() else []
    return 2 * sum(latin) >= len(latin)


class MiniLM:
    def __init__(self, folder: Path) -> None:
        self._vocabulary = (folder / "vocabulary.txt").read_text(encoding="utf-8").split("\n")
        self._rules = json.loads((folder / "rules.json").read_bytes())
        self._texts_seen = 0
        options = _options(onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)
        self._session = onnxruntime.InferenceSession(folder / "model.onnx", options, ["CPUExecutionProvider"])

    def embed(self, texts: Sequence[str]) -> list[Sequence[float]]:
        embed = partial(self._embed, self._tokenizer_for(texts))
        # One text a run: in a batch, a quantised model's vector depends on the other texts, and padding is wasted.
        if len(texts) < 2 * MAX_THREADS:
            return list(map(embed, texts))
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
            return list(pool.map(embed, texts))

    def _embed(self, tokenizer: CompiledTokenizer, text: str) -> Sequence[float]:
        if not _is_latin(text):
            return [0.0] * DIMENSIONS
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        total = self._session.run(None, inputs)[0][0].sum(axis=0)
        vector: Sequence[float] = total / np.linalg.norm(total)
        return vector

    def _tokenizer_for(self, texts: Sequence[str]) -> CompiledTokenizer:
        """Compiling the whole vocabulary is a fifth of a command's time, so its few texts get only their own pieces."""
        self._texts_seen += len(texts)
        text = " ".join(texts).lower().replace("\n", " ") if self._texts_seen <= FEW_TEXTS else ""
        if not (text and text.isascii() and text.isprintable()):
            return self._whole_tokenizer
        inside = {
            word[at:to]
            for word in text.split()
            for at in range(len(word))
            for to in range(at + 1, min(at + LONGEST_PIECE, len(word)) + 1)
        }
        usable = {
            *inside,
            *(f"##{piece}" for piece in inside),
            *(token["content"] for token in self._rules["added_tokens"]),
        }
        return self._compile({piece: number for number, piece in enumerate(self._vocabulary) if piece in usable})

    @cached_property
    def _whole_tokenizer(self) -> CompiledTokenizer:
        return self._compile({piece: number for number, piece in enumerate(self._vocabulary)})

    def _compile(self, vocabulary: dict[str, int]) -> CompiledTokenizer:
        tokenizer = Tokenizer.from_str(
            json.dumps(self._rules | {"model": self._rules["model"] | {"vocab": vocabulary}})
        )
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
        return tokenizer.compile()
