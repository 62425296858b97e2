"""Builds a fused ONNX graph for a BERT-family encoder, straight from its weights.

A traced export leaves attention unfused with current transformers, and cannot drop work. This graph
takes one unpadded sequence, so it has no mask, and a score never depends on what shared its batch.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Output = Literal["mean", "cls", "score"]
_FUSED = "com.microsoft"


@dataclass(frozen=True)
class Encoder:
    weights: Mapping[str, NDArray[np.float32]]  # named as in BertForSequenceClassification, less "bert."
    layers: int
    heads: int
    epsilon: float
    first_position: int
    output: Output


def build_graph(encoder: Encoder, int8: bool) -> bytes:
    graph = _Builder(encoder, int8)
    hidden = graph.embeddings()
    for layer in range(encoder.layers):
        # Only the first token's state leaves the last layer, unless the states are averaged.
        first_only = layer == encoder.layers - 1 and encoder.output != "mean"
        hidden = graph.layer(f"encoder.layer.{layer}", hidden, first_only)
    hidden = graph.node("ReduceMean", hidden, axes=[1], keepdims=0)
    if encoder.output == "score":
        hidden = graph.linear("classifier", graph.node("Tanh", graph.linear("pooler.dense", hidden)))
    return graph.serialize(hidden)


class _Builder:
    def __init__(self, encoder: Encoder, int8: bool) -> None:
        self._encoder = encoder
        self._int8 = int8
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        word, position, kind = (
            self._encoder.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        tables = map(self._constant, (word, position[self._encoder.first_position :], kind))
        return self._normalized("EmbedLayerNormalization", "embeddings", "ids", "types", *tables)

    def layer(self, name: str, hidden: str, first_only: bool) -> str:
        rows = self.node("Gather", hidden, self._constant(np.array([0])), axis=1) if first_only else hidden
        int8 = self._int8 and not first_only
        attended = self.node(
            "MultiHeadAttention",
            self.linear(f"{name}.attention.self.query", rows, int8),
            self.linear(f"{name}.attention.self.key", hidden, self._int8),
            self.linear(f"{name}.attention.self.value", hidden, self._int8),
            domain=_FUSED,
            num_heads=self._encoder.heads,
        )
        projected = self.linear(f"{name}.attention.output.dense", attended, int8)
        hidden = self._normalized("SkipLayerNormalization", f"{name}.attention.output", projected, rows)
        expanded = self.node("Gelu", self.linear(f"{name}.intermediate.dense", hidden, int8), domain=_FUSED)
        # This product stays in float: its input has outliers, and int8 here doubles the error.
        contracted = self.linear(f"{name}.output.dense", expanded)
        return self._normalized("SkipLayerNormalization", f"{name}.output", contracted, hidden)

    def linear(self, name: str, source: str, int8: bool = False) -> str:
        weight = self._encoder.weights[f"{name}.weight"].T
        bias = self._constant(self._encoder.weights[f"{name}.bias"])
        if not int8:
            return self.node("Add", self.node("MatMul", source, self._constant(weight)), bias)
        # Seven bits a weight: with eight, AVX2's sums of products saturate.
        scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / 63
        quantized = self._constant(np.round(weight / scale).astype(np.int8))
        return self.node("DynamicQuantizeMatMul", source, quantized, self._constant(scale), "", bias, domain=_FUSED)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self._nodes)}"
        outputs = [name, f"{name}_mask"] if operator == "EmbedLayerNormalization" else [name]
        self._nodes.append(helper.make_node(operator, inputs, outputs, **attributes))
        return name

    def serialize(self, output: str) -> bytes:
        inputs = [helper.make_tensor_value_info(name, TensorProto.INT32, [1, "tokens"]) for name in ("ids", "types")]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)]
        graph = helper.make_graph(self._nodes, "encoder", inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return bytes(helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def _normalized(self, operator: str, name: str, *inputs: str) -> str:
        gain, bias = (self._encoder.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        constants = self._constant(gain), self._constant(bias)
        return self.node(operator, *inputs, *constants, domain=_FUSED, epsilon=self._encoder.epsilon)

    def _constant(self, array: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name
