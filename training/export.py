"""Writes a trained network as an ONNX graph that needs no optimising when it is loaded."""

from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from training.network import ATTENTION_SCALE, EPSILON, FARTHEST, HEAD_WIDTH, Head, Layer, Network, by_head

RUNTIME = "com.microsoft"
RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}
WEIGHT_LEVELS = 63  # Seven bits: x86 processors without VNNI overflow when they sum two products of eight.
EXIT = 0.96  # An early head's answer is final if it gives every span this chance of the first class.


@torch.no_grad()
def write_network(network: Network, path: Path) -> None:
    graph = Graph(network.cpu().positions)
    states = graph.norm(graph.add("Cast", "embeddings", to=TensorProto.FLOAT), network.norm)
    scores = graph.stages(states, network.stages())
    inputs = [
        helper.make_tensor_value_info("embeddings", TensorProto.INT8, ["tokens", network.positions.shape[1]]),
        helper.make_tensor_value_info("pooling", TensorProto.FLOAT, ["spans", "tokens"]),
    ]
    output = helper.make_tensor_value_info(scores, TensorProto.FLOAT, ["spans", "classes"])
    whole = helper.make_graph(graph.nodes, path.stem, inputs, [output], graph.constants)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
    save(helper.make_model(whole, opset_imports=operators, ir_version=8), path)


def save(model: onnx.ModelProto, path: Path) -> None:
    """Put the matrices in a file of their own, which the runtime maps instead of parsing."""
    matrices = path.with_suffix(".bin")
    matrices.unlink(missing_ok=True)  # Saving appends.
    onnx.save(model, path, save_as_external_data=True, location=matrices.name, size_threshold=10_000)


def quantise(weight: Tensor, levels: int) -> tuple[Tensor, Tensor]:
    """Return whole numbers, and the scale of each row."""
    scale = weight.abs().amax(-1, keepdim=True) / levels
    return (weight / scale).round().to(torch.int8), scale


class Graph:
    """The steps of `Network.forward` for one passage."""

    def __init__(self, positions: Tensor) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self._names = map(str, count())
        self._numbers: dict[str, str] = {}
        self._positions = positions
        self._length = self.add("Shape", "embeddings", end=1)
        length = self.add("Squeeze", self._length)
        distances = self.add("Clip", self.add("Range", self.add("Neg", length), length, 1), -FARTHEST, FARTHEST)
        self._behind, self._ahead = self.add("Sub", FARTHEST, distances), self.add("Add", FARTHEST, distances)
        self._skewed = self.add("Concat", [0], self._length, [-1], axis=0)

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        domain, output = RUNTIME if operator in RUNTIME_OPERATORS else "", next(self._names)
        self.nodes.append(helper.make_node(operator, [*map(self._name, inputs)], [output], domain=domain, **attributes))
        return output

    def split(self, value: str, sizes: tuple[int, ...], axis: int) -> list[str]:
        outputs = [next(self._names) for _ in sizes]
        self.nodes.append(helper.make_node("Split", [value, self._name(sizes)], outputs, axis=axis))
        return outputs

    def stages(self, states: str, stages: Sequence[tuple[nn.ModuleList, Head]]) -> str:
        (layers, head), *deeper = stages
        for layer in layers:
            states = self.layer(states, layer)
        pooled = self.add("Gelu", self.dense(self.add("MatMul", "pooling", states), head.pooler))
        groups = self.split(self.dense(pooled, head.classifier), head.outputs, axis=1)
        scores = self.add("Concat", *(self.add("Softmax", group) for group in groups), axis=1)
        if not deeper:
            return scores
        least = self.add("ReduceMin", self.add("Gather", scores, 0, axis=1), keepdims=0)
        stop = self.branch(lambda: self.add("Identity", scores))
        go_on = self.branch(lambda: self.stages(states, deeper))
        return self.add("If", self.add("GreaterOrEqual", least, EXIT), then_branch=stop, else_branch=go_on)

    def branch(self, steps: Callable[[], str]) -> onnx.GraphProto:
        outer, self.nodes = self.nodes, []
        output = helper.make_tensor_value_info(steps(), TensorProto.FLOAT, None)
        inner, self.nodes = self.nodes, outer
        return helper.make_graph(inner, output.name, [], [output])

    def layer(self, states: str, layer: Layer) -> str:
        heads = layer.query.out_features // HEAD_WIDTH
        together = self.add("Reshape", self.quantised(states, layer.query, layer.key, layer.value), [0, -1, HEAD_WIDTH])
        query, key, value = self.split(self.add("Transpose", together, perm=[1, 0, 2]), (heads,) * 3, axis=0)
        to_position = self.by_distance(query, layer.key, self._behind)
        from_position = self.add("Transpose", self.by_distance(key, layer.query, self._ahead), perm=[0, 2, 1])
        to_content = self.add("FusedMatMul", query, key, transB=1, alpha=ATTENTION_SCALE)
        attention = self.add("Softmax", self.add("Sum", to_content, to_position, from_position))
        attended = self.add(
            "Reshape", self.add("Transpose", self.add("MatMul", attention, value), perm=[1, 0, 2]), [0, -1]
        )
        states = self.norm(self.add("Add", states, self.quantised(attended, layer.mix)), layer.mix_norm)
        widened = self.add("Gelu", self.quantised(states, layer.widen))
        return self.norm(self.add("Add", states, self.quantised(widened, layer.narrow)), layer.narrow_norm)

    def by_distance(self, states: str, projection: nn.Linear, distances: str) -> str:
        """The projected positions are the same for every input, so they are stored."""
        table = by_head(projection(self._positions))
        scale = float(table.abs().max()) / 127
        rows = self.add("Gather", (table / scale).round().to(torch.int8), distances, axis=1)
        rows = self.add("Cast", rows, to=TensorProto.FLOAT)
        scores = self.add("FusedMatMul", states, rows, transB=1, alpha=scale * ATTENTION_SCALE)
        shifted = self.add("Slice", self.add("Reshape", scores, [0, -1]), self._length, [2**31], [1])
        return self.add("Slice", self.add("Reshape", shifted, self._skewed), [0], self._length, [2])

    def quantised(self, states: str, *parts: nn.Linear) -> str:
        weight, scale = quantise(torch.cat([part.weight for part in parts]), WEIGHT_LEVELS)
        bias = torch.cat([part.bias for part in parts])
        return self.add("DynamicQuantizeMatMul", states, weight.T, scale[:, 0], "", bias)

    def dense(self, states: str, linear: nn.Linear) -> str:
        return self.add("Gemm", states, linear.weight, linear.bias, transB=1)

    def norm(self, states: str, norm: nn.LayerNorm) -> str:
        return self.add("LayerNormalization", states, norm.weight, norm.bias, epsilon=EPSILON)

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        name = next(self._names)
        if not isinstance(value, Tensor) and self._numbers.setdefault(repr(value), name) != name:
            return self._numbers[repr(value)]
        self.constants.append(numpy_helper.from_array(torch.as_tensor(value).detach().numpy(), name))
        return name
