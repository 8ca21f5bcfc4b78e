"""Reads an exported network back, so that its training can go on. It undoes `export`, but for the rounding."""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from training.network import ATTENTION_SCALE, Network


@torch.no_grad()
def read_network(network: Network, path: Path) -> Network:
    """Fill a network that has no early exits."""
    graph = onnx.load(path).graph
    constants = {stored.name: torch.tensor(numpy_helper.to_array(stored)) for stored in graph.initializer}

    def inputs_of(operator: str) -> list[list[Tensor]]:
        nodes = (node for node in graph.node if node.op_type == operator)
        return [[constants[name] for name in node.input if name in constants] for node in nodes]

    layers, [head] = list(network.layers), network.heads
    norms = [network.norm, *(norm for layer in layers for norm in (layer.mix_norm, layer.narrow_norm))]
    for module, (weight, bias) in zip(norms, inputs_of("LayerNormalization"), strict=True):
        _fill([module], weight, bias)
    for module, (weight, bias) in zip((head.pooler, head.classifier), inputs_of("Gemm"), strict=True):
        _fill([module], weight, bias)
    fused = [part for at in layers for part in ([at.query, at.key, at.value], [at.mix], [at.widen], [at.narrow])]
    for modules, (weight, scale, bias) in zip(fused, inputs_of("DynamicQuantizeMatMul"), strict=True):
        _fill(modules, (weight * scale).T, bias)

    # Only the projections of the positions are stored, two in each layer. Together they determine the positions.
    alphas = [each.f for node in graph.node for each in node.attribute if each.name == "alpha"]
    scales = [alpha / ATTENTION_SCALE for at, alpha in enumerate(alphas) if at % 3 != 2]  # Each third is of content.
    tables = [table.transpose(0, 1).flatten(1) for [table] in inputs_of("Gather")]
    projections = [projection for layer in layers for projection in (layer.key, layer.query)]
    projected = [table * scale - each.bias for table, scale, each in zip(tables, scales, projections, strict=True)]
    weights = torch.cat([projection.weight for projection in projections])
    network.positions.copy_(torch.linalg.lstsq(weights, torch.cat(projected, 1).T).solution.T)
    return network


def _fill(modules: list[nn.Module], weights: Tensor, biases: Tensor) -> None:
    for module, weight, bias in zip(modules, weights.chunk(len(modules)), biases.chunk(len(modules)), strict=True):
        module.load_state_dict({"weight": weight, "bias": bias})
