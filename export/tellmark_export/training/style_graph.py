"""Writes the trained style networks as the graph that the server runs."""

import logging
import warnings
from pathlib import Path

import numpy as np
import onnx_ir as ir
import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass, RemoveUnusedNodesPass
from torch import Tensor, nn

from tellmark.arrays import Floats
from tellmark.signals import SIGNALS
from tellmark_export.data.cache import STEPS
from tellmark_export.graph.builder import CONTRIB, OPSETS, Builder, constant_of, constant_products
from tellmark_export.graph.quantize import Weights
from tellmark_export.training.style import StyleNetworks, pool, stage_log_odds


class Served(nn.Module):
    """What `style.onnx` holds: one window's raw states and signals to three log-odds."""

    def __init__(self, networks: StyleNetworks, mean: Floats, deviation: Floats) -> None:
        super().__init__()
        self.networks = networks
        self.mean = nn.Buffer(torch.tensor(mean))
        self.scale = nn.Buffer(torch.tensor(1 / deviation))

    def forward(self, states: Tensor, signals: Tensor) -> Tensor:
        # The limits of the bytes that the networks were trained on.
        standard = ((states - self.mean) * self.scale).clamp(-127 / STEPS, 127 / STEPS)
        pooled = pool(self.networks.per_token(standard, signals))[:, None]
        return stage_log_odds(self.networks.per_passage(pooled)).mean((0, 1))


def save_style(networks: StyleNetworks, spread: tuple[Floats, Floats], path: Path) -> None:
    example = (torch.zeros(9, len(spread[0])), torch.ones(9, len(SIGNALS)))
    tokens = {0: torch.export.Dim.DYNAMIC}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            Served(networks, *spread).eval(),
            example,
            input_names=["states", "signals"],
            dynamic_shapes=(tokens, tokens),
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    _shrink(program.model, len(spread[0]))
    # The exporter records stack traces, which name this machine's folders.
    ClearMetadataAndDocStringPass()(program.model)
    program.save(path, external_data=False)


def _shrink(model: ir.Model, width: int) -> None:
    """The first product is nearly all of the size and the work, and was trained on bytes."""
    ((node, matrix),) = (
        (node, constant)
        for node in model.graph
        if node.op_type == "MatMul"
        and (constant := constant_of(node.inputs[1])) is not None
        and constant.shape[0] == width
    )
    op, weights = Builder(model.graph), Weights.of(matrix)
    step, zero = np.float32(1 / STEPS), np.uint8(128)
    states = op("QuantizeLinear", node.inputs[0], step, zero)
    node.outputs[0].replace_all_uses_with(
        op(f"{CONTRIB}:MatMulIntegerToFloat", states, weights.integers, step, weights.scales, zero)
    )
    # The later products are stored in half precision, and widened as the graph loads.
    for later in constant_products(model.graph):
        if (stored := constant_of(later.inputs[1])) is not None:
            widened = op("Cast", stored.astype(np.float16), to=ir.DataType.FLOAT)
            later.replace_input_with(1, widened)
    model.opset_imports[CONTRIB] = OPSETS[CONTRIB]
    model.graph.sort()
    RemoveUnusedNodesPass()(model)
