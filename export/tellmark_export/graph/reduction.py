"""Reduces each position's logits to a few numbers, so that logits never leave the graph."""

import numpy as np
import onnx_ir as ir

from tellmark.arrays import Floats
from tellmark.signals import SIGNALS
from tellmark_export.graph.builder import Builder
from tellmark_export.graph.quantize import Activations, Weights

# A slice of logits for a whole passage stays in a core's cache while it is reduced.
SLICE = 1024
# A token's logit is computed twice, in different orders, and must not outrank itself.
RANK_TOLERANCE = np.float32(1e-3)
FLOAT = ir.DataType.FLOAT


def token_signals(
    op: Builder, tokens: ir.Value, final: ir.Value, unembedding: Floats, typical: Floats
) -> ir.Value:
    """[batch, length - 1, len(SIGNALS)] for every token after the first.

    `typical` holds [rows, width] samples of `final`.
    """
    # Softmax ignores a shift, and GPT-2's logits share a large one. Without it, and with the
    # mean state in a bias, logits stay far inside exp()'s range and need no running maximum.
    unembedding = unembedding - unembedding.mean(axis=1, keepdims=True)
    mean = typical.mean(axis=0)
    bias = mean @ unembedding
    # A few channels are 100 times the rest: share that range between states and weights.
    balance = np.sqrt(typical.std(axis=0) / unembedding.std(axis=1))
    weights = Weights.of(unembedding * balance[:, None])

    before = op("Slice", final, [0], [-1], [1])
    balanced = op("Div", op("Sub", before, mean), balance)
    rows = Activations.of(op, balanced, (typical - mean) / balance)
    state = op("Sub", op("Cast", rows.integers, to=FLOAT), np.float32(rows.zero_point))
    table = op.value(weights.integers.T)
    scales, biases = op.value(weights.scales[:, None]), op.value(bias[:, None])

    def logit(token: ir.Value) -> ir.Value:
        row = op("Cast", op("Gather", table, token), to=FLOAT)
        product = op("Mul", op("ReduceSum", op("Mul", state, row), [-1]), rows.scales)
        return op(
            "Add", op("Mul", product, op("Gather", scales, token)), op("Gather", biases, token)
        )

    came = logit(op("Slice", tokens, [1], [np.iinfo(np.int64).max], [1]))
    just_read = logit(op("Slice", tokens, [0], [-1], [1]))
    bar = op("Add", came, RANK_TOLERANCE)

    sums: list[list[ir.Value]] = []
    for start in range(0, len(bias), SLICE):
        part = slice(start, start + SLICE)
        product = rows.times(op, Weights(weights.integers[:, part], weights.scales[part]))
        logits = op("Add", product, bias[part])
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
