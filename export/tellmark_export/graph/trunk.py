"""What every source of a language model hands to the finishing step."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx_ir as ir
import onnxruntime

from tellmark.arrays import Floats
from tellmark_export.graph.builder import constant_products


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
    bias: Floats | float = 0.0
    """Added to the logits."""


class Observer:
    """The trunk, run on texts of one length: its last layer and every product's input."""

    def __init__(self, trunk: Trunk, texts: list[list[int]], scratch: Path) -> None:
        graph = trunk.model.graph
        inputs = [node.inputs[0] for node in constant_products(graph) if node.inputs[0]]
        values = list(dict.fromkeys([trunk.layers[-1], *inputs]))
        for value in values:
            value.dtype = ir.DataType.FLOAT
        graph.outputs[:] = values
        ir.save(trunk.model, scratch / "observed.onnx", external_data="observed.weights")
        graph.outputs.clear()
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Packing would copy weights that are otherwise only mapped from the disk.
        options.add_session_config_entry("session.disable_prepacking", "1")
        self._session = onnxruntime.InferenceSession(
            scratch / "observed.onnx", options, ["CPUExecutionProvider"]
        )
        self._final = trunk.layers[-1].name
        arrays = self._session.run(None, {"tokens": np.array(texts, np.int64)})
        self._seen = {value.name: array for value, array in zip(values, arrays, strict=True)}

    def __call__(self, values: Sequence[ir.Value]) -> list[Floats]:
        """Each value's [text, position, channel] array. Any copy of the trunk may ask."""
        return [self._seen[value.name] for value in values]

    def final_states(self, tokens: list[int]) -> Floats:
        """[position, channel] for another text."""
        (states,) = self._session.run([self._final], {"tokens": np.array([tokens], np.int64)})
        return np.asarray(states[0])

    def close(self) -> None:
        """Frees the weights, and keeps what was seen."""
        del self._session
