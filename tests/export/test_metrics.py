import numpy as np
import pytest
from sklearn import metrics as reference

from tellmark_export.evaluation import metrics
from tellmark_export.training.thresholds import upper_bound


def test_the_figures_agree_with_scikit_learn():
    chance = np.random.default_rng(0)
    truth = chance.random(2000) < 0.4
    scores = (chance.normal(size=2000) + 2 * truth).round(1)
    sides = scores[truth], scores[~truth]
    false, true, _ = reference.roc_curve(truth, scores, drop_intermediate=False)
    assert metrics.auroc(*sides) == pytest.approx(reference.roc_auc_score(truth, scores))
    assert metrics.caught(*sides, 0.01) == pytest.approx(true[false <= 0.01].max())
    assert metrics.f1(scores > 1, truth) == pytest.approx(reference.f1_score(truth, scores > 1))


def test_calibration_error_is_small_only_for_honest_probabilities():
    chance = np.random.default_rng(0)
    said, weights = chance.random(20_000), np.ones(20_000)
    truth = chance.random(20_000) < said
    assert metrics.calibration_error(said, truth, weights) < 0.02
    assert metrics.calibration_error(said**3, truth, weights) > 0.2


def test_a_threshold_keeps_its_promise_on_new_values():
    chance = np.random.default_rng(0)
    rates = [1 - upper_bound(chance.random(250), 0.01) for _ in range(500)]
    assert 0.005 < np.mean(rates) <= 0.01
