"""Reduces each position's logits to a few numbers, so that logits never leave the graph."""

import numpy as np
import onnx_ir as ir

from tellmark.arrays import Floats
from tellmark.signals import SIGNALS
from tellmark_export.graph.builder import Builder
from tellmark_export.graph.projection import FLOAT, Projection


def token_signals(
    op: Builder, tokens: ir.Value, projection: Projection, bias: Floats, slice_size: int
) -> ir.Value:
    """[batch, length - 1, len(SIGNALS)] for every token after the first."""
    biases = op.value(bias[:, None])

    def logit(token: ir.Value) -> ir.Value:
        return op("Add", projection.of_token(token), op("Gather", biases, token))

    came = logit(op("Slice", tokens, [1], [np.iinfo(np.int64).max], [1]))
    just_read = logit(op("Slice", tokens, [0], [-1], [1]))
    # A token's logit is computed twice, in different orders, and must not outrank itself.
    bar = op("Add", came, np.float32(projection.tolerance))

    sums: list[list[ir.Value]] = []
    for start in range(0, len(bias), slice_size):
        part = slice(start, start + slice_size)
        logits = op("Add", projection.of_slice(part), bias[part])
        mass = op("Exp", logits)
        first = op("Mul", mass, logits)
        likelier = op("Cast", op("Greater", logits, bar), to=FLOAT)
        terms = (mass, first, op("Mul", first, logits), likelier)
        sums.append([op("ReduceSum", term, [-1]) for term in terms])
    mass, first, second, likelier = (op("Sum", *parts) for parts in zip(*sums, strict=True))

    log_mass = op("Log", mass)
    expected = op("Div", first, mass)
    signals = {
        "surprisal": op("Sub", log_mass, came),
        "entropy": op("Sub", log_mass, expected),
        "variance": op("Sub", op("Div", second, mass), op("Mul", expected, expected)),
        "rank": op("Add", likelier, np.float32(1)),
        "echo": op("Sub", log_mass, just_read),
    }
    return op("Relu", op("Concat", *(signals[name] for name in SIGNALS), axis=-1))
