"""A change of basis that evens out a product's input channels and leaves its result as it was.

Rounding loses most when a few channels are far larger than the rest.
"""

import math
from dataclasses import dataclass

import numpy as np
import onnx_ir as ir

from tellmark.arrays import Floats
from tellmark_export.graph.builder import Builder

_BLOCK = 32


@dataclass(frozen=True)
class Evening:
    """Divides each channel, then mixes blocks of channels with a Hadamard matrix."""

    divisors: Floats | None = None
    block: int = 1

    @classmethod
    def of(cls, typical: Floats, matrix: Floats, mix: bool) -> "Evening":
        """Shares each channel's range between activations and weights."""
        spread = typical.reshape(-1, len(matrix)).std(axis=0)
        divisors = np.sqrt(spread.clip(1e-6) / matrix.std(axis=1).clip(1e-9))
        return cls(divisors, math.gcd(len(matrix), _BLOCK) if mix else 1)

    def in_graph(self, op: Builder, x: ir.Value) -> ir.Value:
        divided = x if self.divisors is None else op("Div", x, self.divisors)
        if self.block == 1:
            return divided
        blocks = op("Reshape", divided, [-1, self.block])
        return op("Reshape", op("MatMul", blocks, self._hadamard()), op("Shape", x))

    def activations(self, x: Floats) -> Floats:
        return x if self.divisors is None else self._mixed(x / self.divisors)

    def weights(self, matrix: Floats) -> Floats:
        return matrix if self.divisors is None else self._mixed(matrix.T * self.divisors).T

    def _mixed(self, x: Floats) -> Floats:
        return (
            x
            if self.block == 1
            else (x.reshape(-1, self.block) @ self._hadamard()).reshape(x.shape)
        )

    def _hadamard(self) -> Floats:
        index = np.arange(self.block)
        signs = 1 - 2.0 * (np.bitwise_count(index[:, None] & index) % 2)
        return np.asarray(signs / math.sqrt(self.block), np.float32)
