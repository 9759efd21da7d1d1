"""The step that makes a scorer of any trunk: reduction, hidden states and quantization."""

from pathlib import Path

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

from tellmark_export.graph.builder import Builder
from tellmark_export.graph.quantize import quantize_trunk
from tellmark_export.graph.reduction import token_signals
from tellmark_export.graph.trunk import Trunk


def finish(trunk: Trunk, texts: list[list[int]], path: Path) -> int:
    """Write the scorer's graph to `path` and return the width of its `states` output."""
    graph = trunk.model.graph
    op = Builder(graph)
    depth = len(trunk.layers)
    kept = [trunk.layers[depth * third // 3 - 1] for third in (1, 2, 3)]
    (typical,) = trunk.observe(kept[-1:], texts)
    width = typical.shape[-1]
    quantize_trunk(trunk, texts)

    samples = typical[:, 1:].reshape(-1, width)
    op.output("signals", token_signals(op, graph.inputs[0], kept[-1], trunk.unembedding, samples))
    states = op("Concat", *kept, axis=-1)
    op.output("states", op("Slice", states, [1], [np.iinfo(np.int64).max], [1]))

    graph.sort()
    RemoveUnusedNodesPass()(trunk.model)
    ir.save(trunk.model, path, external_data=path.with_suffix(".weights").name)
    return int(len(kept) * width)
