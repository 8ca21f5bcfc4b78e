"""Runs the multilingual model, a plain BERT. `transformers` does not install beside our version of `tokenizers`."""

from collections.abc import Sequence

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from openmem.inference.tokenizer import WORD_START, Tokenizer, listing_of
from training.fitting import DEVICE
from training.network import read_pieces

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
START, END = 0, 2
LAYERS = HEADS = 12
WIDTH = 384
EPSILON = 1e-12
BATCH = 500


class Multilingual:
    def __init__(self) -> None:
        self.pieces, self.costs = read_pieces(REPOSITORY)
        self._weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors"), DEVICE)

    def meanings(self, pieces: Sequence[str]) -> Tensor:
        """Return a unit vector for each piece."""
        whole = {piece: at for at, piece in enumerate(self.pieces)}
        tokenizer = Tokenizer(listing_of(self.pieces, self.costs))
        spellings = [[whole[one]] if one in whole else tokenizer.encode(one.lstrip(WORD_START)) for one in pieces]
        lengths, vectors = torch.tensor([*map(len, spellings)]), torch.zeros(len(pieces), WIDTH)
        for length in lengths.unique():
            for batch in torch.where(lengths == length)[0].split(BATCH):
                vectors[batch] = self._run(torch.tensor([[START, *spellings[at], END] for at in batch])).mean(1).cpu()
        vectors = functional.normalize(vectors)
        return functional.normalize(vectors - vectors.mean(0))  # Without the common part, no word is near everything.

    def _run(self, tokens: Tensor) -> Tensor:
        words, positions, types = (
            self._weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        states = self._norm(words[tokens] + positions[: tokens.shape[1]] + types[0], "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            parts = (self._linear(states, f"{layer}.attention.self.{name}") for name in ("query", "key", "value"))
            by_head = (part.unflatten(-1, (HEADS, -1)).transpose(1, 2) for part in parts)
            attended = functional.scaled_dot_product_attention(*by_head).transpose(1, 2).flatten(2)
            states = self._add(states, attended, f"{layer}.attention.output")
            widened = functional.gelu(self._linear(states, f"{layer}.intermediate.dense"))
            states = self._add(states, widened, f"{layer}.output")
        return states

    def _add(self, states: Tensor, more: Tensor, name: str) -> Tensor:
        return self._norm(states + self._linear(more, f"{name}.dense"), name)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, *self._pair(name))

    def _norm(self, states: Tensor, name: str) -> Tensor:
        return functional.layer_norm(states, (WIDTH,), *self._pair(f"{name}.LayerNorm"), EPSILON)

    def _pair(self, name: str) -> tuple[Tensor, Tensor]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
