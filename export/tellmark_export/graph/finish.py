"""The step that makes a scorer of any trunk: reduction, hidden states and quantization."""

from pathlib import Path

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

from tellmark.defaults import Device, Precision
from tellmark_export.graph.builder import Builder
from tellmark_export.graph.halve import halve_trunk
from tellmark_export.graph.projection import FloatProjection, IntegerProjection, Projection
from tellmark_export.graph.quantize import quantize_trunk
from tellmark_export.graph.reduction import token_signals
from tellmark_export.graph.trunk import Observer, Trunk

# On a CPU, a slice of a passage's logits stays in cache. A GPU wants fewer, larger operations.
_SLICE = {"cpu": 1024, "cuda": 8192}


def finish(
    trunk: Trunk, observe: Observer, precision: Precision, device: Device, path: Path
) -> None:
    """Write the scorer's graph to `path`. This uses `trunk` up."""
    graph = trunk.model.graph
    op = Builder(graph)
    depth = len(trunk.layers)
    kept = [trunk.layers[max(depth * third // 3 - 1, 0)] for third in (1, 2, 3)]
    (typical,) = observe(kept[-1:])
    typical = typical[:, 1:].reshape(-1, typical.shape[-1])

    # Softmax ignores a shift, and GPT-2's logits share a large one. Without it, and with the
    # mean state in a bias, logits stay far inside exp()'s range and need no running maximum.
    matrix = trunk.unembedding - trunk.unembedding.mean(axis=1, keepdims=True)
    mean = typical.mean(axis=0)
    bias = mean @ matrix + trunk.bias - np.mean(trunk.bias, dtype=np.float32)
    before = op("Sub", op("Slice", kept[-1], [0], [-1], [1]), mean)
    states = op("Slice", op("Concat", *kept, axis=-1), [1], [np.iinfo(np.int64).max], [1])
    projection: Projection
    if precision in ("int8", "mixed"):
        quantize_trunk(op, trunk, observe, careful=precision == "mixed")
        projection = IntegerProjection(op, before, typical - mean, matrix, precision == "mixed")
    else:
        if precision == "float16":
            halve_trunk(op)
        projection = FloatProjection(op, before, matrix, half=precision == "float16")
    op.output("signals", token_signals(op, graph.inputs[0], projection, bias, _SLICE[device]))
    op.output("states", states)

    graph.sort()
    RemoveUnusedNodesPass()(trunk.model)
    ir.save(trunk.model, path, external_data=path.with_suffix(".weights").name)
