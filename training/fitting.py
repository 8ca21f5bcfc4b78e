"""Trains a network on passages. A GPU is used where there is one."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from openmem.inference.encoder import Passage
from training.network import LAYERS, Network

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
STEP_TOKENS = 1_600
OPEN_ROWS = 8
WARM_UP = 0.1
LAYER_DECAY = 0.9  # Each layer learns at this share of the rate of the one above.
CLASSIFIER_SPEED = 10
EARLY_WEIGHT = 0.3  # Of an early exit's loss.

log = logging.getLogger(__name__)


class Sample(NamedTuple):
    """`targets` weighs each class for each span. A group of classes that is all zeros teaches nothing."""

    passage: Passage
    targets: np.ndarray


def fit(network: Network, samples: Sequence[Sample], width: int, rate: float) -> None:
    """Make one pass over the samples in their order, leaving out any of more than `width` tokens."""
    rows, size = _pack(samples, width), STEP_TOKENS // width
    steps = len(rows) // size
    mean_weight = sum(sample.targets.sum() for row in rows for sample in row) / steps
    optimizer = torch.optim.AdamW(_rates(network.to(DEVICE).train(), rate), betas=(0.9, 0.98), eps=1e-6, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / steps / WARM_UP, (1 - step / steps) / (1 - WARM_UP))
    )
    losses = []
    for step in range(steps):
        *inputs, targets = _batch(rows[step * size : (step + 1) * size], width)
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()):
            *early, last = -(network(*inputs) * targets).sum((1, 2, 3)) / mean_weight
        loss = last + EARLY_WEIGHT * sum(early)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(last.item())
        if step % 100 == 0:
            log.info("step %d of %d, loss %.3f", step + 1, steps, np.mean(losses[-100:]))
    network.cpu().eval()


def _pack(samples: Sequence[Sample], width: int) -> list[list[Sample]]:
    """Put several passages in a row, so that little time goes on padding."""
    rows: list[list[Sample]] = []
    for sample in samples:
        room = width - len(sample.passage.tokens)
        fitting = [row for row in rows[-OPEN_ROWS:] if sum(len(other.passage.tokens) for other in row) <= room]
        if fitting:
            fitting[0].append(sample)
        elif room >= 0:
            rows.append([sample])
    return rows


def _batch(rows: Sequence[Sequence[Sample]], width: int) -> list[Tensor]:
    tokens = np.zeros((len(rows), width), np.int64)
    passages, spans = tokens - 1, tokens - 1
    targets = np.zeros((len(rows), width, rows[0][0].targets.shape[1]), np.float32)
    for at, row in enumerate(rows):
        offset = number = 0
        for passage, weights in row:
            place = at, slice(offset, offset + len(passage.tokens))
            tokens[place], passages[place] = passage.tokens, offset
            for (start, end), target in zip(passage.spans, weights, strict=True):
                spans[at, offset + start : offset + end], targets[at, number] = number, target
                number += 1
            offset += len(passage.tokens)
    return [torch.from_numpy(part).to(DEVICE) for part in (tokens, passages, spans, targets[:, : spans.max() + 1])]


def _rates(network: Network, rate: float) -> Iterator[dict[str, object]]:
    yield {"params": [network.positions, *network.norm.parameters()], "lr": rate * LAYER_DECAY**LAYERS}
    for depth, layer in enumerate(reversed(network.layers)):
        yield {"params": layer.parameters(), "lr": rate * LAYER_DECAY**depth}
    for head in network.heads:
        yield {"params": head.pooler.parameters(), "lr": rate}
        yield {"params": head.classifier.parameters(), "lr": rate * CLASSIFIER_SPEED}
