"""Binoculars (Hans et al., 2024): one model's perplexity over its cross-entropy with a second."""

from collections.abc import Sequence

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass

from tellmark.arrays import Floats
from tellmark.bundle import GRAPH, Bundle
from tellmark.devices import open_session
from tellmark.errors import TellmarkError
from tellmark.preparation import ensure_bundle

PARTNERS = {"gpt2": "distilbert/distilgpt2", "smollm2-135m": "HuggingFaceTB/SmolLM2-135M-Instruct"}
"""For each scorer, a model with the same tokenizer."""


class Binoculars:
    def __init__(self, model: str) -> None:
        if model not in PARTNERS:
            raise TellmarkError(
                "usage", f"Binoculars needs a pair of models. Use --model {' or '.join(PARTNERS)}."
            )
        self._performer = _Distributions(ensure_bundle(model))
        self._observer = _Distributions(ensure_bundle(PARTNERS[model]))

    def __call__(self, tokens: Sequence[int]) -> float:
        """Lower for AI text."""
        logs = self._performer(tokens)
        cross_entropy = -np.einsum("tv,tv->t", np.exp(self._observer(tokens)), logs)
        return float(-logs[np.arange(len(tokens)), tokens].mean() / cross_entropy.mean())


class _Distributions:
    """A bundle's graph cut short at its logits, which this metric alone needs whole."""

    def __init__(self, bundle: Bundle) -> None:
        model = ir.load(bundle.folder / GRAPH)
        # The reduction both ranks and exponentiates each slice of logits.
        model.graph.outputs[:] = [
            value
            for node in model.graph
            for value in node.outputs
            if {reader.op_type for reader in value.consumers()} >= {"Exp", "Greater"}
        ]
        for value in model.graph.outputs:
            value.dtype = ir.DataType.FLOAT
        RemoveUnusedNodesPass()(model)
        self._session = open_session(ir.to_proto(model).SerializeToString(), weights=bundle.folder)
        self._start = bundle.manifest.start_token

    def __call__(self, tokens: Sequence[int]) -> Floats:
        """[tokens, vocabulary] log-probabilities."""
        slices = self._session.run(None, {"tokens": np.array([[self._start, *tokens]], np.int64)})
        logits: Floats = np.concatenate(slices, axis=-1)[0]
        logits -= np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return logits
