"""Detectors that are fitted on the file itself, and scored on the groups left out.

Each imports its library when it is used, since the other detectors need no `train` extra.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tellmark.arrays import Doubles, Floats, Integers
from tellmark.errors import TellmarkError
from tellmark.features import DIVEYE
from tellmark.signals import SIGNALS
from tellmark_export.evaluation.metrics import Flags, auroc
from tellmark_export.training.examples import FOLDS

Learner = Callable[[Flags], Any]
"""Makes a scikit-learn classifier for these answers."""


def paper_trees(answers: Flags) -> Any:
    import xgboost

    from tellmark_export.training.booster import PAPER

    return xgboost.XGBClassifier(**PAPER, scale_pos_weight=np.sum(~answers) / np.sum(answers))


def forest(_: Flags) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(class_weight="balanced", random_state=42)


def threshold(_: Flags) -> Any:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))


def biscope_features(signals: Floats) -> list[float]:
    """Guo et al.'s 72: four statistics of two losses, from each tenth of the text to its end."""
    losses = signals[:, [SIGNALS.index("surprisal"), SIGNALS.index("echo")]].T
    return [
        float(statistic(loss[len(loss) * tenth // 10 :]))
        for tenth in range(1, 10)
        for loss in losses
        for statistic in (np.mean, np.max, np.min, np.std)
    ]


def can_cross_validate(answers: Flags, groups: Integers) -> bool:
    return all(len(set(groups[side])) >= FOLDS for side in (answers, ~answers))


def cross_validate(learner: Learner, rows: Doubles, answers: Flags, groups: Integers) -> Doubles:
    """Each row's probability, at even odds, from a classifier that did not see its group."""
    from sklearn.model_selection import StratifiedGroupKFold

    if not can_cross_validate(answers, groups):
        raise TellmarkError(
            "too_few_texts", f"Cross-validation needs {FOLDS} groups of AI text and of other text."
        )
    probabilities = np.zeros(len(rows))
    folds = StratifiedGroupKFold(FOLDS, shuffle=True, random_state=0)
    for seen, out in folds.split(rows, answers, groups):
        model = learner(answers[seen]).fit(rows[seen], answers[seen])
        probabilities[out] = model.predict_proba(rows[out])[:, 1]
    return probabilities


def ablation(nine: Doubles, answers: Flags, groups: Integers) -> dict[str, dict[str, float]]:
    """Each feature's share of the trees' gain, and the AUROC without it."""
    figures = {}
    shares = paper_trees(answers).fit(nine, answers).feature_importances_
    for column, name in enumerate(DIVEYE):
        scores = cross_validate(paper_trees, np.delete(nine, column, axis=1), answers, groups)
        figures[name] = {
            "importance": round(float(shares[column]), 4),
            "auroc_without": round(auroc(scores[answers], scores[~answers]), 4),
        }
    return figures
