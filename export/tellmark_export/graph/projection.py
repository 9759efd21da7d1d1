"""The product with the vocabulary, in integers or in floats."""

from typing import Any, Protocol

import numpy as np
import onnx_ir as ir

from tellmark.arrays import Floats
from tellmark_export.graph.builder import Builder
from tellmark_export.graph.evening import Evening
from tellmark_export.graph.quantize import Activations, Weights

FLOAT = ir.DataType.FLOAT


class Projection(Protocol):
    """Logits without their bias."""

    tolerance: float
    """How far the two ways to one logit may differ."""

    def of_slice(self, part: slice) -> ir.Value: ...

    def of_token(self, token: ir.Value) -> ir.Value: ...


class IntegerProjection:
    tolerance = 1e-3

    def __init__(
        self, op: Builder, states: ir.Value, typical: Floats, matrix: Floats, careful: bool
    ) -> None:
        # A few of the last layer's channels are 100 times the rest.
        even = Evening.of(typical, matrix, mix=careful)
        self._op = op
        self._weights = Weights.of(even.weights(matrix))
        self._rows = rows = Activations.of(op, even.in_graph(op, states), even.activations(typical))
        self._state = op("Sub", op("Cast", rows.integers, to=FLOAT), np.float32(rows.zero_point))
        self._table = op.value(self._weights.integers.T)
        self._scales = op.value(self._weights.scales[:, None])

    def of_slice(self, part: slice) -> ir.Value:
        weights = Weights(self._weights.integers[:, part], self._weights.scales[part])
        return self._rows.times(self._op, weights)

    def of_token(self, token: ir.Value) -> ir.Value:
        op = self._op
        product = op("Mul", _dot(op, self._state, self._table, token), self._rows.scales)
        return op("Mul", product, op("Gather", self._scales, token))


class FloatProjection:
    def __init__(self, op: Builder, states: ir.Value, matrix: Floats, half: bool) -> None:
        self.tolerance = 0.02 if half else 1e-3
        self._op = op
        self._matrix: Any = matrix.astype(np.float16) if half else matrix
        self._states = op("Cast", states, to=ir.DataType.FLOAT16 if half else FLOAT)
        self._table = op.value(self._matrix.T)

    def of_slice(self, part: slice) -> ir.Value:
        return self._op("Cast", self._op("MatMul", self._states, self._matrix[:, part]), to=FLOAT)

    def of_token(self, token: ir.Value) -> ir.Value:
        return _dot(self._op, self._op("Cast", self._states, to=FLOAT), self._table, token)


def _dot(op: Builder, states: ir.Value, table: ir.Value, token: ir.Value) -> ir.Value:
    return op(
        "ReduceSum", op("Mul", states, op("Cast", op("Gather", table, token), to=FLOAT)), [-1]
    )
