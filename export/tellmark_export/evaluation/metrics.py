"""The figures, and intervals for them that respect groups of related texts."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tellmark.arrays import Doubles, Integers

Flags = NDArray[np.bool_]
_RESAMPLES = 300
_BINS = 10


def auroc(positives: Doubles, negatives: Doubles) -> float:
    ordered = np.sort(negatives)
    below = np.searchsorted(ordered, positives, "left") + np.searchsorted(
        ordered, positives, "right"
    )
    return float(below.mean() / 2 / len(ordered))


def caught(positives: Doubles, negatives: Doubles, false_positives: float) -> float:
    """The share of positives above a threshold that at most this share of negatives pass."""
    threshold = np.sort(negatives)[-1 - int(false_positives * len(negatives))]
    return float(np.mean(positives > threshold))


def f1(flagged: Flags, truth: Flags) -> float:
    return float(2 * np.sum(flagged & truth) / max(flagged.sum() + truth.sum(), 1))


def reliability(
    probabilities: Doubles, truth: Flags, weights: Doubles
) -> tuple[Doubles, Doubles, Doubles]:
    """For each tenth of probability that occurs: its share, mean probability and rate of truth."""
    bins = np.minimum((probabilities * _BINS).astype(int), _BINS - 1)
    mass, said, happened = (
        np.bincount(bins, weights * each, _BINS) for each in (1, probabilities, truth)
    )
    used = mass > 0
    return mass[used] / mass.sum(), said[used] / mass[used], happened[used] / mass[used]


def calibration_error(probabilities: Doubles, truth: Flags, weights: Doubles) -> float:
    share, said, happened = reliability(probabilities, truth, weights)
    return float(share @ np.abs(said - happened))


def with_intervals(
    measure: Callable[[Integers], dict[str, float]], groups: NDArray[Any]
) -> dict[str, Any]:
    """`measure` of all rows, and 95% intervals from drawing whole groups again."""
    figures = measure(np.arange(len(groups)))
    _, members = np.unique(groups, return_inverse=True)
    count = members.max() + 1
    chance = np.random.default_rng(0)
    draws = [
        measure(
            np.repeat(
                np.arange(len(groups)),
                np.bincount(chance.integers(count, size=count), minlength=count)[members],
            )
        )
        for _ in range(_RESAMPLES)
    ]
    intervals = {
        name: np.quantile([draw[name] for draw in draws if name in draw], [0.025, 0.975])
        .round(4)
        .tolist()
        for name in figures
    }
    return {name: round(value, 4) for name, value in figures.items()} | {"intervals": intervals}
