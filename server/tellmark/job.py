"""A request that is being scored, and the report that it becomes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future
from typing import TypeVar

import numpy as np

from tellmark import explain
from tellmark.arrays import Doubles
from tellmark.classifier.card import LEVELS, TYPES, Level
from tellmark.classifier.odds import probability, type_probabilities
from tellmark.classifier.pipeline import Classifier, Reading
from tellmark.deep.check import DeepCheck, Pending
from tellmark.errors import TellmarkError
from tellmark.features import diveye_features
from tellmark.plan import Plan
from tellmark.schema import (
    AtLevel,
    DetectRequest,
    DocumentAtLevel,
    DocumentResult,
    DocumentVerdict,
    Explanation,
    ParagraphResult,
    Report,
)
from tellmark.text.passages import Paragraph, Passage
from tellmark.text.windows import Window
from tellmark.verdicts import (
    AI,
    GRADES,
    HUMAN,
    Windows,
    grade_document,
    grade_passage,
    partly_human,
)

_DIGITS = 4

Result = TypeVar("Result")


class Job:
    """Made by `Detector.start`. Read it from one thread; cancel it from any."""

    def __init__(
        self,
        request: DetectRequest,
        plan: Plan,
        classifier: Classifier,
        futures: list[Future[Reading]],
        deep: tuple[DeepCheck, list[Pending]] | None,
    ) -> None:
        self._deep = deep[0] if deep else None
        self._places = deep[1] if deep else []
        self._request = request
        self._plan = plan
        self._classifier = classifier
        self._futures = futures
        self._results: list[ParagraphResult] = []
        self._remaining = self._judge_in_order()

    def cancel(self) -> None:
        """Drop what has not been scored yet."""
        for future in self._futures:
            future.cancel()
        for place in self._places:
            place.cancel()

    def paragraphs(self) -> Iterator[ParagraphResult]:
        """Each paragraph in order, as soon as it is judged."""
        for result in self._remaining:
            self._results.append(result)
            yield result

    def report(self) -> Report:
        """Waits for the rest."""
        try:
            self._results += self._remaining
        finally:
            self.cancel()
        return Report(
            model=self._classifier.card.model,
            classifier=self._classifier.version,
            level=self._request.level,
            document=self._document() if self._request.only is None else None,
            paragraphs=self._results,
        )

    def _judge_in_order(self) -> Iterator[ParagraphResult]:
        futures, places = iter(self._futures), iter(self._places)
        passages = iter(self._plan.passages)
        judged: dict[int, ParagraphResult] = {}
        for paragraph in self._plan.paragraphs:
            if paragraph.reason:
                yield self._unjudged(paragraph)
                continue
            if paragraph.index not in judged:
                passage, windows = next(passages)
                readings = [_result(next(futures)) for _ in windows]
                judged = {each.index: each for each in self._judge(passage, windows, readings)}
                if self._deep:
                    deep = self._deep.result([_result(next(places)) for _ in windows])
                    for each in judged.values():
                        each.deep = deep
            yield judged[paragraph.index]

    def _unjudged(self, paragraph: Paragraph) -> ParagraphResult:
        start, end = self._plan.spans[paragraph.index]
        return ParagraphResult(
            verdict="skipped",
            probability=None,
            index=paragraph.index,
            start=start,
            end=end,
            words=len(paragraph.words),
            boxes=self._plan.boxes[paragraph.index] if self._plan.boxes else None,
            reason=paragraph.reason,
            language=paragraph.language,
            # Other scripts mix with Latin innocently.
            warnings=None if paragraph.language else paragraph.warnings or None,
        )

    def _judge(
        self, passage: Passage, windows: list[Window], readings: list[Reading]
    ) -> Iterator[ParagraphResult]:
        card, level = self._classifier.card, self._request.level
        scores = _windows(readings)
        grades = grade_passage(card, scores)
        levels = {
            each: AtLevel(verdict=GRADES[grade], probability=round(chance, _DIGITS))
            for each, grade, chance in zip(
                LEVELS, grades, probability(scores.mean).tolist(), strict=True
            )
        }
        features = self._features(readings)
        indices = [paragraph.index for paragraph in passage.paragraphs]
        explanations: Sequence[Explanation | None] = [None] * len(indices)
        if self._request.explain:
            origins = [self._plan.spans[index][0] for index in indices]
            ranges = explain.feature_ranges(self._classifier, features)
            influences = explain.influences(self._classifier, readings, level)
            explanations = [
                Explanation(tokens=tokens, features=ranges, influences=influences)
                for tokens in explain.paragraph_tokens(passage, windows, readings, origins)
            ]
        judged = {
            **dict(levels[level]),
            "levels": levels,
            "types": _types(type_probabilities(scores.mean)),
            "features": features,
        }
        for paragraph, explanation in zip(passage.paragraphs, explanations, strict=True):
            others = [index for index in indices if index != paragraph.index]
            yield self._unjudged(paragraph).model_copy(
                update=judged | {"judged_with": others or None, "explanation": explanation}
            )

    def _features(self, readings: list[Reading]) -> dict[str, float]:
        rows, weights = zip(
            *((each.features, len(each.surprisal)) for each in readings), strict=True
        )
        means = np.average(rows, axis=0, weights=weights).tolist()
        values = dict(zip(self._classifier.card.features, means, strict=True))
        if len(readings) > 1:
            values |= diveye_features(np.concatenate([each.surprisal for each in readings]))
        values["tokens"] = sum(weights)
        return {name: round(value, _DIGITS) for name, value in values.items()}

    def _document(self) -> DocumentResult:
        judged = [each for each in self._results if each.levels]
        words = sum(each.words for each in self._results)
        judged_share = sum(each.words for each in judged) / max(words, 1)
        types: dict[str, float] = {}
        levels = dict.fromkeys(
            LEVELS, DocumentAtLevel(verdict="skipped", probability=None, ai_share=0)
        )
        if judged:
            scores = _windows([future.result() for future in self._futures])
            types = _types(
                np.average(type_probabilities(scores.levels), axis=0, weights=scores.tokens)
            )
            levels = self._document_levels(scores, judged, mostly_judged=judged_share >= 0.5)
        return DocumentResult(
            **dict(levels[self._request.level]),
            judged_share=round(judged_share, _DIGITS),
            words=words,
            types=types,
            levels=levels,
            warnings=sorted({sign for each in self._results for sign in each.warnings or []}),
            deep=self._deep.result([each.result() for each in self._places], whole=True)
            if self._deep and judged
            else None,
        )

    def _document_levels(
        self, scores: Windows, judged: list[ParagraphResult], mostly_judged: bool
    ) -> dict[Level, DocumentAtLevel]:
        card = self._classifier.card
        log_odds, grades = grade_document(card, scores)
        levels = {}
        for level, value, grade, mixed in zip(
            LEVELS, log_odds, grades, partly_human(card, scores), strict=True
        ):
            verdict: DocumentVerdict = GRADES[grade]
            if grade == AI and (mixed or not mostly_judged):
                verdict = "mixed"
            elif grade == HUMAN and not mostly_judged:
                verdict = "uncertain"
            flagged = [
                each for each in judged if each.levels and each.levels[level].verdict == "ai"
            ]
            share = sum(each.words for each in flagged) / sum(each.words for each in judged)
            levels[level] = DocumentAtLevel(
                verdict=verdict,
                probability=round(float(probability(value)), _DIGITS),
                ai_share=round(share, _DIGITS),
            )
        return levels


def _result(future: Future[Result]) -> Result:
    try:
        return future.result()
    except CancelledError:
        raise TellmarkError("cancelled", "The job was cancelled before it finished.") from None


def _windows(readings: Sequence[Reading]) -> Windows:
    tokens = np.array([len(reading.surprisal) for reading in readings], np.float64)
    return Windows(np.stack([reading.levels for reading in readings]), tokens)


def _types(probabilities: Doubles) -> dict[str, float]:
    return dict(zip(TYPES, probabilities.round(_DIGITS).tolist(), strict=True))
