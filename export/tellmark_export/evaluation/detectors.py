"""Every detector that `tellmark evaluate` knows, by name."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import numpy as np

from tellmark.arrays import Doubles, Floats
from tellmark.binoculars import Binoculars
from tellmark.classifier.card import TYPES, Level
from tellmark.classifier.odds import probability
from tellmark.deep.card import DeepCard
from tellmark.deep.placing import Place
from tellmark.defaults import DeviceChoice
from tellmark.devices import choose_device
from tellmark.features import DIVEYE, statistics
from tellmark.preparation import ensure_bundle
from tellmark.schema import DetectRequest
from tellmark.scorer import Scorer
from tellmark.terminal import progress_bars
from tellmark_export.data.cache import CachedScorer, open_scorer
from tellmark_export.data.sampling import Sample
from tellmark_export.evaluation import fitted
from tellmark_export.evaluation.passages import Outcomes, Passages
from tellmark_export.evaluation.runner import Runner
from tellmark_export.training.examples import prior_weights

METRICS = {
    "fast-detectgpt": ("curvature", 1),
    "log-perplexity": ("mean", -1),
    "log-rank": ("log_rank", -1),
    "entropy": ("entropy", -1),
    "lrr": ("lrr", 1),
    "length": ("tokens", 1),
}
"""Each zero-shot detector's statistic, and the sign that makes it rise with AI text."""
TRAINED = ("tellmark", "diveye")
DEEP = ("2d", "tellmark+content")
NAMES = (*TRAINED, *METRICS, "binoculars", "diveye-cv", "biscope", *DEEP)
# With the start token, the 1,024 at which DivEye's paper cuts a text.
_MOST_TOKENS = 1023

Result = TypeVar("Result")


class Detectors:
    def __init__(
        self, model: str, classifier: str, device: DeviceChoice, cache: Path | None
    ) -> None:
        self._model, self._classifier, self._device, self._cache = model, classifier, device, cache
        self._runners: dict[str, Runner] = {}
        self._signals: dict[str, Floats] = {}

    @cached_property
    def scorer(self) -> Scorer:
        return open_scorer(ensure_bundle(self._model, choose_device(self._device)), self._cache)

    def runner(self, name: str) -> Runner:
        if name not in self._runners:
            classifier = self._classifier if name == "tellmark" else name
            self._runners[name] = Runner(self._model, classifier, self._device, self.scorer)
        return self._runners[name]

    def outcomes(self, name: str, passages: Passages) -> Outcomes:
        samples = passages.samples
        if name in TRAINED:
            requests = [DetectRequest(paragraphs=[s.text], level=passages.level) for s in samples]
            reports = self.runner(name).run(requests, "Judging passages")
            return Outcomes.of([report.paragraphs[0] for report in reports])
        if name in METRICS:
            statistic, sign = METRICS[name]
            return _metric(sign * self._columns(samples, [statistic])[:, 0], passages)
        if name == "binoculars":
            binoculars = Binoculars(self.scorer.manifest.name)
            return _metric(-np.array(self._each(binoculars, self._tokens(samples))), passages)
        if name == "biscope":
            rows = np.array([fitted.biscope_features(each) for each in self._signals_of(samples)])
            return _fitted(fitted.forest, rows, passages)
        return _fitted(fitted.paper_trees, self.nine(samples), passages)

    def given(self, column: str, passages: Passages) -> dict[str, Outcomes]:
        """Another detector's scores, alone and beside the nine features in the paper's trees."""
        scores = np.array([sample.origin.score for sample in passages.samples])
        rows = np.column_stack([self.nine(passages.samples), scores])
        return {
            column: _metric(scores, passages),
            f"{column}+diveye": _fitted(fitted.paper_trees, rows, passages),
        }

    def deep(
        self, name: str, passages: Passages, card: DeepCard, places: Mapping[Sample, Place]
    ) -> Outcomes:
        own = [places[sample] for sample in passages.samples]
        log_odds = np.array([card.log_odds(each.expression, each.content) for each in own])
        log_odds = log_odds[:, passages.level - 1]
        if name == "tellmark+content":
            # Added as evidence rather than fitted: the default has seen every training text.
            log_odds -= _expression_alone(card, passages.level, [each.expression for each in own])
            default = self.outcomes("tellmark", passages).scores.clip(1e-4, 1 - 1e-4)
            log_odds += np.log(default / (1 - default))
        return Outcomes(probability(log_odds), log_odds > 0, calibrated=True)

    def nine(self, samples: Sequence[Sample]) -> Doubles:
        return self._columns(samples, DIVEYE)

    def _columns(self, samples: Sequence[Sample], names: Sequence[str]) -> Doubles:
        rows = map(statistics, self._signals_of(samples))
        return np.array([[row[name] for name in names] for row in rows])

    def _signals_of(self, samples: Sequence[Sample]) -> list[Floats]:
        if new := [sample for sample in samples if sample.text not in self._signals]:
            tokens = self._tokens(new)
            if isinstance(self.scorer, CachedScorer):
                self.scorer.cache.fill(tokens)
                found = [self.scorer.cache[each].signals for each in tokens]
            else:
                found = self._each(lambda each: self.scorer.score(each).signals, tokens)
            self._signals.update(zip((sample.text for sample in new), found, strict=True))
        return [self._signals[sample.text] for sample in samples]

    def _tokens(self, samples: Sequence[Sample]) -> list[list[int]]:
        encode = self.scorer.tokenizer.encode
        return [encode(each.text, add_special_tokens=False).ids[:_MOST_TOKENS] for each in samples]

    def _each(self, measure: Callable[[list[int]], Result], texts: list[list[int]]) -> list[Result]:
        with progress_bars() as bars, ThreadPoolExecutor(self.scorer.cores) as pool:
            return list(bars.track(pool.map(measure, texts), len(texts), description="Scoring"))


def _metric(scores: Doubles, passages: Passages) -> Outcomes:
    """A metric has no threshold of its own, so each passage gets one from other groups."""
    if not find_spec("sklearn") or not fitted.can_cross_validate(
        passages.positive, passages.groups
    ):
        return Outcomes(scores, None)
    return Outcomes(scores, _fitted(fitted.threshold, scores[:, None], passages).flagged)


def _fitted(learner: fitted.Learner, rows: Doubles, passages: Passages) -> Outcomes:
    scores = fitted.cross_validate(learner, rows, passages.positive, passages.groups)
    return Outcomes(scores, scores > 0.5)


def _expression_alone(card: DeepCard, level: Level, expressions: list[float]) -> Doubles:
    """The log-odds that the card's training texts give without their content scores."""
    from tellmark_export.training.booster import fit_logistic

    types = np.array([TYPES.index(point.type) for point in card.points])
    bounds = card.low[0], card.high[0]
    seen = np.clip([[point.expression] for point in card.points], *bounds)
    (slope,), bias = fit_logistic(seen / seen.std(), types >= level, prior_weights(types))
    return np.asarray(slope * np.clip(expressions, *bounds) / seen.std() + bias)
