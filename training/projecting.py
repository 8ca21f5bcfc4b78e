"""Trains the projection: among many memories, a change should be nearest to the one that it changes."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from openmem.inference.embedder import OnnxEmbedder, download_embedder, model_folder
from openmem.settings import load_settings
from training.written import CHANGES, Case

EPOCHS = 5
BATCH = 512  # The other memories of a batch are the wrong answers.
RATE = 2e-3
DECAY = 0.1  # Towards leaving the vectors as they are.
SHARPNESS = 20


def write_projection(blocks: Sequence[Sequence[Case]], path: Path) -> None:
    pairs = [pair for block in blocks for pair, verdict in block if verdict in CHANGES]
    texts = sorted({text for pair in pairs for text in pair})
    places, vectors = {text: at for at, text in enumerate(texts)}, _embed(texts)
    rows = torch.tensor([[places[text] for text in pair] for pair in pairs])
    np.save(path, _fit(vectors, rows[vectors.any(1)[rows].all(1)]).half().numpy())


def _embed(texts: Sequence[str]) -> Tensor:
    with TemporaryDirectory() as folder:
        settings = load_settings(db=f"{folder}/openmem.db")
        download_embedder(settings)
        return torch.from_numpy(np.array(OnnxEmbedder(model_folder(settings)).embed(texts), np.float32))


def _fit(vectors: Tensor, pairs: Tensor) -> Tensor:
    """`pairs` holds the rows of a memory and of its change."""
    identity = torch.eye(vectors.shape[1])
    shift = torch.zeros_like(identity, requires_grad=True)
    batches = [batch for _ in range(EPOCHS) for batch in pairs[torch.randperm(len(pairs))].split(BATCH)]
    optimizer = torch.optim.AdamW([shift], RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        choices, answers = batch[:, 0].unique(return_inverse=True)
        memories, changes = (functional.normalize(vectors[at] @ (identity + shift)) for at in (choices, batch[:, 1]))
        functional.cross_entropy(SHARPNESS * changes @ memories.T, answers).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return identity + shift.detach()
