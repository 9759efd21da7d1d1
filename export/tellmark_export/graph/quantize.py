"""Integer matrix products in which every token has its own scale.

With one scale for a whole tensor, a text's score would depend on padding and batch neighbours.
"""

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import onnx_ir as ir
from numpy.typing import NDArray

from tellmark.arrays import Floats
from tellmark_export.graph.builder import CONTRIB, Builder, constant_of, constant_products
from tellmark_export.graph.evening import Evening
from tellmark_export.graph.trunk import Observer, Trunk

# Seven bits: with eight, AVX2 without VNNI overflows its 16-bit sums of two products.
WEIGHT_LEVELS = 63
_SPARED = 0.05


@dataclass
class Weights:
    """A [inputs, outputs] matrix as integers, with a scale for each output."""

    integers: NDArray[np.int8]
    scales: Floats

    @classmethod
    def of(cls, matrix: Floats) -> "Weights":
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / np.float32(WEIGHT_LEVELS)
        return cls(np.rint(matrix / scales).astype(np.int8), scales)

    def apply(self, vector: Floats) -> Floats:
        product: Floats = (vector @ self.integers) * self.scales
        return product


@dataclass
class Activations:
    """A [batch, length, channels] value as bytes, with a scale for each token."""

    integers: ir.Value
    scales: ir.Value
    zero_point: int

    @classmethod
    def of(cls, op: Builder, x: ir.Value, typical: Floats) -> "Activations":
        # After GELU almost the whole range is positive, so a fitted zero point gains a bit.
        low, high = -typical.min(axis=-1).mean(), typical.max(axis=-1).mean()
        zero = int(np.clip(np.rint(255 * low / (low + high) / 16) * 16, 16, 240))
        above = op("Mul", op("ReduceMax", x, [-1]), np.float32(1 / (255 - zero)))
        below = op("Mul", op("ReduceMin", x, [-1]), np.float32(-1 / zero))
        scales = op("Max", above, below, np.float32(1e-12))
        integers = op("QuantizeLinear", op("Div", x, scales), np.float32(1), np.uint8(zero))
        return cls(integers, scales, zero)

    def times(self, op: Builder, weights: Weights, scales: ir.Value | None = None) -> ir.Value:
        product = op(
            f"{CONTRIB}:MatMulIntegerToFloat",
            self.integers,
            weights.integers,
            np.float32(1),
            weights.scales,
            np.uint8(self.zero_point),
        )
        return op("Mul", product, scales or self.scales)


@dataclass
class _Products:
    """Those that share one input."""

    nodes: list[ir.Node]
    seen: Floats
    """The input on the observed texts, which begin with the start token."""
    centre: Floats
    even: Evening

    @property
    def typical(self) -> Floats:
        return self.even.activations(self.seen[:, 1:] - self.centre)


def quantize_trunk(op: Builder, trunk: Trunk, observe: Observer, careful: bool) -> None:
    """Replace the products with weights. `careful` evens their inputs, and spares the last."""
    groups = _group(trunk, observe, careful)
    if careful:
        # The last layers' errors reach the logits undiluted.
        del groups[-math.ceil(_SPARED * len(groups)) :]

    length = op("Squeeze", op("Shape", op.graph.inputs[0], start=1))
    after_start = op("Min", op("Range", np.int64(0), length, np.int64(1)), np.int64(1))
    start_mask = op("Unsqueeze", op("Cast", after_start, to=ir.DataType.FLOAT), [1])

    for group in groups:
        x, mean, even = group.nodes[0].inputs[0], group.seen[:, 1:].mean(axis=(0, 1)), group.even
        assert x is not None
        centred = op("Sub", x, group.centre) if group.centre.any() else x
        rows = Activations.of(op, even.in_graph(op, centred), group.typical)
        for node in group.nodes:
            matrix = _matrix(node)
            weights = Weights.of(even.weights(matrix))
            result, bias = _with_bias(node.outputs[0])
            # Also cancels the error that rounding the weights makes on the average token.
            offset = bias + mean @ matrix - weights.apply(even.activations(mean - group.centre))
            if node.outputs[0] in trunk.keys_and_values:
                # Most attention rests on the start token, whose rounding error would reach
                # every other token. Its keys and values never vary, so they are stored exactly.
                table = np.stack([group.seen[0, 0] @ matrix + bias, offset])
                product = rows.times(op, weights, op("Mul", rows.scales, start_mask))
                replacement = op("Add", product, op("Gather", table, after_start))
            else:
                replacement = op("Add", rows.times(op, weights), offset)
            result.replace_all_uses_with(replacement)


def _group(trunk: Trunk, observe: Observer, careful: bool) -> list[_Products]:
    by_input: dict[ir.Value, list[ir.Node]] = defaultdict(list)
    for node in constant_products(trunk.model.graph):
        if node.inputs[0]:
            by_input[node.inputs[0]].append(node)
    groups = []
    for (x, nodes), seen in zip(by_input.items(), observe(list(by_input)), strict=True):
        # A norm's output has a few large, nearly constant channels: those go into the bias.
        # A traced norm is plain arithmetic, and is known by its several readers.
        producer = x.producer()
        normed = len(nodes) > 1 or (producer and producer.op_type.endswith("Normalization"))
        centre = seen[:, 1:].mean(axis=(0, 1)) * bool(normed)
        even = Evening()
        if careful:
            # Only a feed-forward layer's wide middle is spiky enough to repay the mixing.
            wide = seen.shape[-1] > len(trunk.unembedding)
            even = Evening.of(seen[:, 1:], np.hstack(list(map(_matrix, nodes))), mix=wide)
        groups.append(_Products(nodes, seen, centre, even))
    return groups


def _matrix(product: ir.Node) -> Floats:
    matrix = constant_of(product.inputs[1])
    assert matrix is not None
    return matrix


def _with_bias(product: ir.Value) -> tuple[ir.Value, Floats]:
    """The value after the product's own bias, and that bias."""
    match product.consumers():
        case [node] if node.op_type == "Add" and (bias := constant_of(node.inputs[1])) is not None:
            return node.outputs[0], bias
    return product, np.zeros(1, np.float32)
