"""Conversions between the stages' log-odds, the levels' log-odds and the types' probabilities."""

import numpy as np

from tellmark.arrays import Doubles


def probability(log_odds: Doubles | float) -> Doubles:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def level_log_odds(stages: Doubles) -> Doubles:
    """[..., 3] stages to [..., 3] levels."""
    log_yes = np.minimum(np.cumsum(-np.logaddexp(0, -stages), axis=-1), -1e-12)
    return np.asarray(log_yes - np.log(-np.expm1(log_yes)))


def type_probabilities(levels: Doubles) -> Doubles:
    """[..., 3] levels to [..., 4] types."""
    return -np.diff(probability(levels), axis=-1, prepend=1, append=0) + 0.0
