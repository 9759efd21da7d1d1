"""From calibrated log-odds to verdicts, for a passage and for a document."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tellmark.arrays import Doubles
from tellmark.classifier.card import LEVELS, Card, Level, LevelRule, Thresholds

Grade = Literal["human", "uncertain", "ai"]
GRADES: tuple[Grade, ...] = ("human", "uncertain", "ai")
HUMAN, UNCERTAIN, AI = range(3)

# The shares of a document that an AI might have written, each taken as equally likely.
_SHARES = np.array([0.03, 0.1, 0.25, 0.5, 0.75, 0.97])
# One author's passages err together, so each counts for less than its odds, and none for much.
_TEMPER = 0.75
_STRONGEST = 7.0
# With this much of a text on the other side, it is not called one thing.
_MINORITY = 0.25


@dataclass(frozen=True)
class Windows:
    """The windows of a passage or a document."""

    levels: Doubles
    """[windows, 3] log-odds."""
    tokens: Doubles

    @property
    def mean(self) -> Doubles:
        return np.asarray(np.average(self.levels, axis=0, weights=self.tokens))


def grade(log_odds: Sequence[float] | Doubles, thresholds: Sequence[Thresholds]) -> list[int]:
    """Each level's index into GRADES. A laxer level is never harsher than a stricter one."""
    grades: list[int] = []
    for value, limits in zip(log_odds, thresholds, strict=True):
        own = AI if value >= limits.ai else UNCERTAIN if value >= limits.uncertain else HUMAN
        grades.append(min([own, *grades]))
    return grades


def band_thresholds(
    rules: Mapping[Level, LevelRule], band_starts: list[int], tokens: float
) -> list[Thresholds]:
    return [rules[level].bands[bisect_right(band_starts, tokens)] for level in LEVELS]


def grade_passage(card: Card, windows: Windows) -> list[int]:
    grades = grade(
        windows.mean, band_thresholds(card.levels, card.band_starts, windows.tokens.max())
    )
    if len(windows.tokens) == 1:
        return grades
    # Averaging must not hide a long AI stretch inside a longer human one.
    flagged = _shares(card, windows, AI)
    return [max(own, int(share >= _MINORITY)) for own, share in zip(grades, flagged, strict=True)]


def document_evidence(windows: Windows) -> Doubles:
    """[3, 2]: for each level, the log-odds that some part is AI, and the mean log-odds.

    The first weighs every share of AI text. In a long document that discounts a stray flag,
    because the many human passages rule out all but the smallest shares.
    """
    odds = np.exp(_TEMPER * windows.levels.clip(-_STRONGEST, _STRONGEST))
    by_share = np.log1p((odds[..., None] - 1) * _SHARES).sum(axis=0)
    some_part = np.logaddexp.reduce(by_share, axis=-1) - np.log(len(_SHARES))
    return np.stack([some_part, windows.mean], axis=-1)


def grade_document(card: Card, windows: Windows) -> tuple[Doubles, list[int]]:
    """Each level's log-odds and grade."""
    if len(windows.tokens) == 1:
        return windows.mean, grade_passage(card, windows)
    rules = [card.levels[level].document for level in LEVELS]
    evidence = document_evidence(windows)
    log_odds = np.array(
        [row @ rule.weights + rule.bias for row, rule in zip(evidence, rules, strict=True)]
    )
    return np.minimum.accumulate(log_odds), grade(log_odds, [rule.thresholds for rule in rules])


def partly_human(card: Card, windows: Windows) -> list[bool]:
    """For each level, whether enough windows look human to call a flagged document mixed."""
    return [bool(share >= _MINORITY) for share in _shares(card, windows, HUMAN)]


def _shares(card: Card, windows: Windows, wanted: int) -> Doubles:
    grades = [
        grade(levels, band_thresholds(card.levels, card.band_starts, tokens))
        for levels, tokens in zip(windows.levels, windows.tokens, strict=True)
    ]
    return np.asarray(np.average(np.array(grades) == wanted, axis=0, weights=windows.tokens))
