"""Sets where each verdict begins, from scores of texts that were not fitted on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tellmark.arrays import Doubles, Integers
from tellmark.classifier.card import TYPES, Level, Rates, Thresholds
from tellmark.verdicts import AI, HUMAN, UNCERTAIN, grade

BAND_STARTS = [55, 90, 140]
# For human, polished and humanized text: the share that may be flagged at a level that allows it.
PARAGRAPH_RATES = (0.01, 0.02, 0.05)
DOCUMENT_RATES = (0.003, 0.02, 0.05)
_UNCERTAIN_FACTOR = 5
# A domain's own threshold needs about this many texts beyond it to be more than noise.
_TAIL = 6


@dataclass(frozen=True)
class Scores:
    """Passages or documents, a row each."""

    levels: Doubles
    types: Integers
    domains: Sequence[str] | np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> "Scores":
        return Scores(self.levels[chosen], self.types[chosen], np.asarray(self.domains)[chosen])


def upper_bound(values: Doubles, rate: float) -> float:
    """A new value from the same source reaches this with probability at most `rate`.

    With too few values for that, it is just above them all.
    """
    rank = min(math.ceil((len(values) + 1) * (1 - rate)), len(values))
    return float(np.nextafter(np.sort(values)[rank - 1], np.inf))


def fit_thresholds(scores: Scores, level: Level, rates: Sequence[float]) -> Thresholds:
    """The lowest that keep each allowed type, and each main domain's human text, in its rate."""
    values = scores.levels[:, level - 1]
    ai, uncertain = [0.0], []
    for kind, rate in enumerate(rates[:level]):
        if (own := scores.types == kind).any():
            ai.append(upper_bound(values[own], rate))
            uncertain.append(upper_bound(values[own], rate * _UNCERTAIN_FACTOR))
    for domain in set(scores.domains):
        own = (scores.types == 0) & (np.asarray(scores.domains) == domain)
        if own.sum() * rates[0] >= _TAIL:
            ai.append(upper_bound(values[own], rates[0]))
    # Text that is more likely AI than not is never called human, and the reverse never flagged.
    return Thresholds(uncertain=min(max(uncertain, default=0.0), 0.0), ai=max(ai))


def fit_bands(scores: Scores, tokens: Integers, level: Level) -> list[Thresholds]:
    """A band with too few human passages takes the thresholds of all lengths together."""
    bands = np.digitize(tokens, BAND_STARTS)
    fitted = []
    for band in range(len(BAND_STARTS) + 1):
        own = bands == band
        enough = (scores.types[own] == 0).sum() * PARAGRAPH_RATES[0] >= _TAIL
        fitted.append(fit_thresholds(scores[own] if enough else scores, level, PARAGRAPH_RATES))
    return fitted


def measure_rates(
    scores: Scores, thresholds: Sequence[Sequence[Thresholds]], level: Level
) -> dict[str, Rates]:
    """`thresholds` holds each row's own, for every level."""
    grades = np.array(
        [grade(*row)[level - 1] for row in zip(scores.levels, thresholds, strict=True)]
    )
    rates = {}
    for kind, name in enumerate(TYPES):
        if len(own := grades[scores.types == kind]):
            ai, uncertain, human = (
                round(float(np.mean(own == each)), 4) for each in (AI, UNCERTAIN, HUMAN)
            )
            rates[name] = Rates(count=len(own), ai=ai, uncertain=uncertain, human=human)
    return rates
