"""Figures for single passages, overall and broken down."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tellmark.arrays import Doubles, Integers
from tellmark.classifier.card import TYPES, Level
from tellmark.schema import ParagraphResult
from tellmark_export.data.sampling import Sample, spaced_words, stable_hash
from tellmark_export.evaluation import metrics
from tellmark_export.evaluation.metrics import Flags
from tellmark_export.training.examples import prior_weights

_LENGTHS = {
    "50 to 79 words": range(80),
    "80 to 119 words": range(80, 120),
    "120 to 160 words": range(120, 161),
    "longer than 160 words": range(161, sys.maxsize),
}


@dataclass(frozen=True)
class Outcomes:
    """One detector's results on the passages. A skipped one has the lowest score."""

    scores: Doubles
    flagged: Flags | None
    """None where there is no threshold."""
    calibrated: bool = False
    """Whether the scores are probabilities at the prior."""

    @classmethod
    def of(cls, results: Sequence[ParagraphResult]) -> "Outcomes":
        scores = [-np.inf if each.probability is None else each.probability for each in results]
        return cls(np.array(scores), np.array([each.verdict == "ai" for each in results]), True)


class Passages:
    def __init__(self, samples: Sequence[Sample], level: Level) -> None:
        self.samples, self.level = samples, level
        self.types = np.array([TYPES.index(each.origin.label) for each in samples])
        self.positive = self.types >= level
        self.groups = np.array([stable_hash(each.origin.group) for each in samples])
        self._breakdowns = {
            "domains": np.array([each.origin.domain for each in samples]),
            "sources": np.array([each.origin.source for each in samples]),
            "generators": np.array([each.origin.generator for each in samples]),
            "lengths": np.array(
                [
                    next(
                        name
                        for name, band in _LENGTHS.items()
                        if len(spaced_words(each.text)) in band
                    )
                    for each in samples
                ]
            ),
        }

    def figures(self, outcomes: Outcomes) -> dict[str, Any]:
        figures = self._compare(outcomes, self.positive, ~self.positive)
        figures["skipped"] = int(np.isinf(outcomes.scores).sum())
        if outcomes.flagged is not None:
            figures["f1"] = round(metrics.f1(outcomes.flagged, self.positive), 4)
            for name, side in (("ai", self.positive), ("other", ~self.positive)):
                if side.any():
                    right = outcomes.flagged[side] == self.positive[side]
                    figures[f"{name}_accuracy"] = round(float(right.mean()), 4)
        if outcomes.calibrated:
            error = metrics.calibration_error(*self.forecasts(outcomes))
            figures["calibration_error"] = round(error, 4)
        human = self.types == 0
        figures["types"] = {
            name: self._compare(outcomes, self.types == kind, human)
            for kind, name in enumerate(TYPES)
            if kind and kind in self.types
        }
        generated = self.types == self.types.max()
        for title, column in self._breakdowns.items():
            # Human texts have no generator, so each generator is set against them all.
            shared = title == "generators"
            figures[title] = {
                name: self._compare(
                    outcomes, generated & (column == name), human & (shared | (column == name))
                )
                for name in sorted(
                    set(column[generated if shared else generated | human].tolist()) - {""},
                    key=lambda name: (title == "lengths" and len(name), name),
                )
            }
        return figures

    def forecasts(self, outcomes: Outcomes) -> tuple[Doubles, Flags, Doubles]:
        """The judged passages' probabilities and truths, and weights that restore the prior."""
        judged = np.isfinite(outcomes.scores)
        return outcomes.scores[judged], self.positive[judged], prior_weights(self.types[judged])

    def _compare(self, outcomes: Outcomes, positive: Flags, negative: Flags) -> dict[str, Any]:
        rows = np.flatnonzero(positive | negative)

        def measure(drawn: Integers) -> dict[str, float]:
            sides = [rows[drawn][side[rows[drawn]]] for side in (positive, negative)]
            found = {}
            if all(map(len, sides)):
                high, low = (outcomes.scores[side] for side in sides)
                found["auroc"] = metrics.auroc(high, low)
                found["caught_at_1"] = metrics.caught(high, low, 0.01)
                found["caught_at_5"] = metrics.caught(high, low, 0.05)
            for name, side in zip(("flagged", "false_flags"), sides, strict=True):
                if outcomes.flagged is not None and len(side):
                    found[name] = float(outcomes.flagged[side].mean())
            return found

        counts = {"positives": int(positive.sum()), "negatives": int(negative.sum())}
        return counts | metrics.with_intervals(measure, self.groups[rows])
