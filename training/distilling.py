"""Teaches the picker's early exit to foresee the full picker, which is easier than the labels and has more examples."""

import random
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from openmem.inference import picker
from openmem.inference.encoder import MAX_THREADS, Encoder, Passage, inputs_of
from openmem.inference.picker import GRADES, LIKELY, Prompt
from openmem.text.sentences import spans
from training.export import save
from training.network import Base, Head
from training.sessions import Session
from training.written import read_blocks, read_lines, read_turns

CHANGES_SHARE = 0.4  # The judge's examples are more things that people type.
MARGIN = 0.85  # The exit learns how likely a sentence is to get this share of a suggestion's score.
SHARPNESS = 3
EPOCHS = 15
BATCH = 128
RATE = 1e-3


def distil_exit(base: Base, sessions: Sequence[Session], path: Path, chance: random.Random) -> None:
    """Change only the early head of an exported picker, so that what passes it is scored as before."""
    texts = [each.text for each in (*read_turns(), *read_lines())]
    texts += [case.pair.later for block in read_blocks() if chance.random() < CHANGES_SHARE for case in block]
    prompts = [Prompt(text, spans(text)) for text in texts] + [p for each in sessions for _, p in each.prompts()]
    tokenizer, head = base.tokenizer(), Head(base, picker.OUTPUTS)
    _fit(head, *_read(path, [passage for prompt in prompts for passage in picker.passages(tokenizer, prompt)]))

    model = onnx.load(path)
    names = [name for node in model.graph.node if node.op_type == "Gemm" for name in node.input[1:]]
    _store(model, dict(zip(names, head.state_dict().values(), strict=True)))
    save(model, path)


def _store(model: onnx.ModelProto, values: dict[str, Tensor]) -> None:
    for stored in (stored for stored in model.graph.initializer if stored.name in values):
        stored.CopyFrom(numpy_helper.from_array(values[stored.name].numpy(), stored.name))


def _read(path: Path, passages: Sequence[Passage]) -> tuple[Tensor, Tensor]:
    """Return for every sentence what the early head sees, and what the last one answers."""
    model = onnx.load(path)
    [pooled] = [node.output[0] for node in model.graph.node if "pooling" in node.input]
    [gate] = [node for node in model.graph.node if node.op_type == "GreaterOrEqual"]
    _store(model, {gate.input[1]: torch.tensor(inf)})  # Nothing leaves early.
    model.graph.output.insert(0, helper.make_tensor_value_info(pooled, TensorProto.FLOAT, None))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    inputs = partial(inputs_of, Encoder(path.stem, path.parent).embeddings)
    with ThreadPoolExecutor(MAX_THREADS) as pool:
        rows = pool.map(lambda passage: session.run(None, inputs(passage)), passages)
        states, scores = (torch.from_numpy(np.concatenate(parts)) for parts in zip(*rows, strict=True))
    return states, scores


def _fit(head: Head, states: Tensor, scores: Tensor) -> None:
    keep = torch.tensor([picker.pick_from(row).keep for row in scores.tolist()])
    likely = (SHARPNESS * (keep / (MARGIN * LIKELY)).log()).sigmoid()
    targets = torch.cat([torch.stack([1 - likely, likely / 2, likely / 2], 1), scores[:, len(GRADES) :]], 1)
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(states)).split(BATCH)]
    optimizer = torch.optim.AdamW(head.parameters(), RATE, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(batches))
    for batch in batches:
        (-head(states[batch]) * targets[batch]).sum(1).mean().backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
