"""What every source of a language model hands to the finishing step."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx_ir as ir
import onnxruntime

from tellmark.arrays import Floats


@dataclass
class Trunk:
    """A float32 transformer without its vocabulary projection."""

    model: ir.Model
    layers: list[ir.Value]
    """The residual stream after each layer. The last is after the final normalisation."""
    unembedding: Floats
    """[width, vocabulary]"""
    keys_and_values: set[ir.Value]
    """The outputs of the `MatMul`s that later positions attend to."""

    def observe(self, values: Sequence[ir.Value], texts: list[list[int]]) -> list[Floats]:
        """Each value's [text, position, channel] array on texts of one length."""
        graph = self.model.graph
        outputs = list(graph.outputs)
        for value in values:
            value.dtype = ir.DataType.FLOAT
        graph.outputs[:] = list(dict.fromkeys(values))
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            path = Path(folder, "trunk.onnx")
            ir.save(self.model, path, external_data="trunk.weights")
            session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            names = [value.name for value in values]
            observed: list[Floats] = session.run(names, {"tokens": np.array(texts, np.int64)})
            del session
        graph.outputs[:] = outputs
        return observed
