"""DeBERTa-v3 in the few lines that we need, with heads that score spans of tokens."""

import json
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from openmem.inference.tokenizer import Tokenizer, listing_of

HEAD_WIDTH = 64
LAYERS = 12
FARTHEST = 127  # Tokens further apart count as this far. The base models use logarithmic buckets beyond it.
EPSILON = 1e-7
DROPOUT = 0.1
ATTENTION_SCALE = (3 * HEAD_WIDTH) ** -0.5
RENAMED = {
    "deberta.encoder.layer.": "layers.",
    "attention.self.": "",
    "_proj": "",
    "attention.output.dense": "mix",
    "attention.output.LayerNorm": "mix_norm",
    "intermediate.dense": "widen",
    "output.dense": "narrow",
    "output.LayerNorm": "narrow_norm",
    "deberta.embeddings.LayerNorm": "norm",
    "pooler.dense": "pooler",
}


@dataclass
class Base:
    """A pretrained model. Its embeddings are never trained, so the picker and the judge share them."""

    pieces: list[str]
    costs: list[int]
    embeddings: Tensor
    weights: dict[str, Tensor]
    inferences: dict[str, Tensor]  # The classifier's rows for entailment, neutral and contradiction.

    def tokenizer(self) -> Tokenizer:
        return Tokenizer(listing_of(self.pieces, self.costs))


def read_pieces(repository: str) -> tuple[list[str], list[int]]:
    vocabulary = json.loads(Path(hf_hub_download(repository, "tokenizer.json")).read_bytes())["model"]["vocab"]
    # Names such as [SEP] are spoiled with a space, so that no text spells a special token.
    pieces = [piece if score else f" {piece}" for piece, score in vocabulary]
    return pieces, [round(-100 * score) for _, score in vocabulary]


def download(repository: str) -> Base:
    stored = {
        name: weight.float() for name, weight in load_file(hf_hub_download(repository, "model.safetensors")).items()
    }
    labels = json.loads(Path(hf_hub_download(repository, "config.json")).read_bytes())["label2id"]
    positions = stored["deberta.encoder.rel_embeddings.weight"][256 - FARTHEST : 257 + FARTHEST]
    norm = stored["deberta.encoder.LayerNorm.weight"], stored["deberta.encoder.LayerNorm.bias"]
    weights = {"positions": functional.layer_norm(positions, positions.shape[1:], *norm, EPSILON)}
    for name, weight in stored.items():
        for old, new in RENAMED.items():
            name = name.replace(old, new)
        if not name.startswith(("deberta", "classifier")):
            weights[name] = weight
    pieces, costs = read_pieces(repository)
    embeddings = stored["deberta.embeddings.word_embeddings.weight"][: len(pieces)]
    return Base(
        pieces, costs, embeddings, weights, {name: stored["classifier.weight"][at] for name, at in labels.items()}
    )


def skew(scores: Tensor) -> Tensor:
    """Turn scores by token and distance into scores by pair of tokens: result[i, j] is scores[i, j - i + length]."""
    length = scores.shape[-2]
    return scores.flatten(-2)[..., length:].unflatten(-1, (length, 2 * length - 1))[..., :length]


def by_head(states: Tensor) -> Tensor:
    return states.unflatten(-1, (-1, HEAD_WIDTH)).transpose(-2, -3)


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(width, width) for _ in range(4))
        self.widen, self.narrow = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)
        self.mix_norm, self.narrow_norm = nn.LayerNorm(width, EPSILON), nn.LayerNorm(width, EPSILON)
        self.drop = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, behind: Tensor, ahead: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (by_head(project(states)) for project in (self.query, self.key, self.value))
        to_position = skew(query @ by_head(self.key(behind) * ATTENTION_SCALE).mT)
        from_position = skew(key @ by_head(self.query(ahead) * ATTENTION_SCALE).mT).mT
        scores = (query * ATTENTION_SCALE) @ key.mT + to_position + from_position + mask
        attended = scores.softmax(-1, dtype=scores.dtype) @ value
        states = self.mix_norm(states + self.drop(self.mix(attended.transpose(1, 2).flatten(2))))
        return self.narrow_norm(states + self.drop(self.narrow(functional.gelu(self.widen(states)))))


class Head(nn.Module):
    """Scores spans from their mean states. `outputs` gives the size of each group of classes."""

    def __init__(self, base: Base, outputs: tuple[int, ...]) -> None:
        super().__init__()
        width, self.outputs = base.embeddings.shape[1], outputs
        self.pooler, self.classifier = nn.Linear(width, width), nn.Linear(width, sum(outputs))
        self.drop = nn.Dropout(DROPOUT)
        self.pooler.load_state_dict({part: base.weights[f"pooler.{part}"] for part in ("weight", "bias")})

    def forward(self, pooled: Tensor) -> Tensor:
        logits = self.classifier(self.drop(functional.gelu(self.pooler(pooled)))).float()
        return torch.cat([group.log_softmax(-1) for group in logits.split(self.outputs, -1)], -1)


class Network(nn.Module):
    """It has a head after each of `depths` layers. All but the last are early exits."""

    def __init__(self, base: Base, outputs: tuple[int, ...], depths: tuple[int, ...] = (LAYERS,)) -> None:
        super().__init__()
        width, self.depths = base.embeddings.shape[1], depths
        self.embeddings = nn.Buffer(base.embeddings, persistent=False)
        self.positions = nn.Parameter(torch.empty(2 * FARTHEST + 1, width))
        self.norm, self.drop = nn.LayerNorm(width, EPSILON), nn.Dropout(DROPOUT)
        self.layers = nn.ModuleList(Layer(width) for _ in range(LAYERS))
        self.load_state_dict({name: base.weights[name] for name in self.state_dict()})
        self.heads = nn.ModuleList(Head(base, outputs) for _ in depths)

    def forward(self, tokens: Tensor, passages: Tensor, spans: Tensor) -> Tensor:
        """Return log-probabilities by head, row and span. A row packs several passages: tokens carry their numbers."""
        length = tokens.shape[1]
        distances = torch.arange(-length, length, device=tokens.device).clamp(-FARTHEST, FARTHEST)
        behind, ahead = self.positions[FARTHEST - distances], self.positions[FARTHEST + distances]
        mask = torch.where(passages[:, :, None] == passages[:, None, :], 0, -1e4)[:, None].bfloat16()
        members = (spans[:, None, :] == torch.arange(spans.max() + 1, device=tokens.device)[:, None]).float()
        pooling = members / members.sum(-1, keepdim=True).clamp(min=1)
        states, scores = self.drop(self.norm(self.embeddings[tokens].float())), []
        for layers, head in self.stages():
            for layer in layers:
                states = layer(states, behind, ahead, mask)
            scores.append(head(pooling @ states))
        return torch.stack(scores)

    def stages(self) -> list[tuple[nn.ModuleList, Head]]:
        """Return each head, with the layers between it and the head before."""
        parts = (self.layers[start:end] for start, end in pairwise((0, *self.depths)))
        return list(zip(parts, self.heads, strict=True))
