"""Fits the two-dimensional classifier: a line for each level."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tellmark.classifier.card import LEVELS, TYPES
from tellmark.deep.card import Line
from tellmark.deep.placing import Place
from tellmark.errors import TellmarkError
from tellmark.status import DeepPoint
from tellmark_export.data.sampling import Sample
from tellmark_export.evaluation.metrics import auroc
from tellmark_export.training.booster import fit_logistic
from tellmark_export.training.examples import FOLDS, fold_of, prior_weights

# The card draws them, and every status reply carries them.
_MOST_POINTS = 400
_FEWEST_OF_A_SIDE = 25


def _points(places: Mapping[Sample, Place]) -> list[DeepPoint]:
    return [
        DeepPoint(
            type=sample.origin.label,
            expression=round(place.expression, 3),
            content=round(place.content, 3),
        )
        for sample, place in places.items()
    ][:_MOST_POINTS]


def fit_plane(places: Mapping[Sample, Place]) -> dict[str, Any]:
    """The fields of a `DeepCard` that are learned."""
    rows = np.array([(place.expression, place.content) for place in places.values()])
    types = np.array([TYPES.index(sample.origin.label) for sample in places], np.int64)
    if min(np.sum(types == 0), np.sum(types == 3)) < _FEWEST_OF_A_SIDE:
        raise TellmarkError(
            "too_few_texts",
            f"A deep classifier needs {_FEWEST_OF_A_SIDE} human and {_FEWEST_OF_A_SIDE} generated "
            "texts whose restatements are accepted. 200 texts of all four types are better.",
        )
    folds, weights = np.array(list(map(fold_of, places))), prior_weights(types)
    # A few garbled texts score far from all others, and would otherwise steer the line.
    low, high = np.quantile(rows, [0.05, 0.95], axis=0).round(4).tolist()
    rows = rows.clip(low, high)
    # The penalty on weights assumes inputs of about unit spread.
    spread = rows.std(axis=0)
    rows = rows / spread
    lines = {}
    for level in LEVELS:
        answers, held_out = types >= level, np.zeros(len(rows))
        for out in (folds == fold for fold in range(FOLDS)):
            slopes, bias = fit_logistic(rows[~out], answers[~out], weights[~out])
            # Without the bias, which varies by fold and would blur the ranking across folds.
            held_out[out] = (rows[out] - rows.mean(axis=0)) @ slopes
        slopes, bias = fit_logistic(rows, answers, weights)
        expression, content = slopes / spread
        score = round(auroc(held_out[answers], held_out[~answers]), 3)
        lines[level] = Line(expression=expression, content=content, bias=bias, auroc=score)
    return {"low": low, "high": high, "levels": lines, "points": _points(places)}
