"""Fits each stage's forest, and calibrates it on groups that it did not see."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import xgboost
from sklearn.linear_model import LogisticRegression

from tellmark.arrays import Doubles, Floats, Integers
from tellmark.classifier.trees import STAGES, forest_path
from tellmark.terminal import progress_bars
from tellmark_export.training.examples import FOLDS, prior_weights

# Shallow and slow: the learned scores have done most of the work, and depth only overfits.
BOOSTED = {
    "n_estimators": 250,
    "max_depth": 4,
    "learning_rate": 0.04,
    "subsample": 0.7,
    "colsample_bytree": 0.8,
    "min_child_weight": 20,
    "random_state": 42,
}
PAPER = {
    "n_estimators": 200,
    "max_depth": 12,
    "subsample": 0.7,
    "colsample_bytree": 0.8,
    "min_child_weight": 5,
    "gamma": 1,
    "random_state": 42,
}


@dataclass(frozen=True)
class Forests:
    boosters: list[xgboost.Booster]
    calibration: list[tuple[float, float]]
    held_out: Doubles
    """[rows, stages]: calibrated log-odds from forests that did not see the row's group."""

    def save(self, folder: Path) -> None:
        for stage, booster in enumerate(self.boosters):
            forest = bytes(booster.save_raw("ubj"))
            forest_path(folder, stage).write_bytes(gzip.compress(forest, mtime=0))


def fit_forests(
    rows: Floats, types: Integers, folds: Integers, settings: dict[str, Any]
) -> Forests:
    weights = prior_weights(types)
    boosters, calibration = [], []
    held_out = np.zeros((len(rows), STAGES))
    with progress_bars() as bars:
        task = bars.add_task("Growing trees", total=STAGES * (FOLDS + 1))

        def grow(chosen: Any, answers: Any) -> xgboost.Booster:
            data = xgboost.DMatrix(rows[chosen], answers[chosen], weight=weights[chosen])
            parameters = {"objective": "binary:logistic", "base_score": 0.5, **settings}
            rounds = parameters.pop("n_estimators")
            bars.advance(task)
            return xgboost.train(parameters, data, rounds)

        for stage in range(STAGES):
            # A stage that no text reaches is taught to answer no.
            asked = types >= stage if (types >= stage).any() else np.full(len(types), True)
            answers = types > stage
            margins = np.zeros(len(rows))
            for fold in range(FOLDS):
                booster = grow(asked & (folds != fold), answers)
                margins[folds == fold] = booster.inplace_predict(
                    rows[folds == fold], predict_type="margin"
                )
            (scale,), shift = fit_logistic(margins[asked, None], answers[asked], weights[asked])
            held_out[:, stage] = margins * scale + shift
            boosters.append(grow(asked, answers))
            calibration.append((scale, shift))
    return Forests(boosters, calibration, held_out)


def fit_logistic(inputs: Doubles, answers: Any, weights: Doubles) -> tuple[list[float], float]:
    """Weights and bias. With one answer there is nothing to fit, and the first input stands."""
    if len(set(answers)) < 2:
        return [1.0] + [0.0] * (inputs.shape[1] - 1), 0.0
    model = LogisticRegression().fit(inputs, answers, weights)
    return model.coef_[0].tolist(), float(model.intercept_[0])
