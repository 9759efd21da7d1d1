"""Why a passage got its probability, in terms of what the classifier really read."""

from collections.abc import Sequence

import numpy as np

from tellmark.classifier.card import Level
from tellmark.classifier.odds import probability
from tellmark.classifier.pipeline import STYLE_FEATURES, WORDING_FEATURES, Classifier, Reading
from tellmark.features import DIVEYE
from tellmark.schema import FeatureRange, Influence, Token
from tellmark.text.passages import Passage
from tellmark.text.windows import Window

_LABELS = {
    "style": "Overall style",
    "wording": "Choice of words",
    "rhythm": "Rhythm of expected and surprising words",
    "predictability": "Predictability",
}


def _group_of(feature: str) -> str | None:
    if feature == "tokens":
        return None
    if feature in STYLE_FEATURES:
        return "style"
    if feature in WORDING_FEATURES:
        return "wording"
    return "rhythm" if feature in DIVEYE and feature != "mean" else "predictability"


def influences(
    classifier: Classifier, readings: Sequence[Reading], level: Level
) -> list[Influence]:
    """Strongest first."""
    features = classifier.card.features
    typical = np.array([usual.typical for usual in features.values()], np.float32)
    groups = np.array([_group_of(name) for name in features])
    rows = np.stack([reading.features for reading in readings])
    weights = [len(reading.surprisal) for reading in readings]
    actual = np.average([reading.levels[level - 1] for reading in readings], weights=weights)
    found = []
    for group, label in _LABELS.items():
        if group in groups:
            levels = classifier.levels(np.where(groups == group, typical, rows))
            without = float(np.average(levels[:, level - 1], weights=weights))
            found.append(
                Influence(
                    group=group,
                    label=label,
                    shift=round(float(actual) - without, 3),
                    probability_without=round(float(probability(without)), 4),
                )
            )
    return sorted(found, key=lambda influence: -abs(influence.shift))


def feature_ranges(classifier: Classifier, values: dict[str, float]) -> list[FeatureRange]:
    return [
        FeatureRange(name=name, value=values[name], low=usual.low, high=usual.high)
        for name, usual in classifier.card.features.items()
        if _group_of(name)
    ]


def paragraph_tokens(
    passage: Passage, windows: Sequence[Window], readings: Sequence[Reading], origins: Sequence[int]
) -> list[list[Token]]:
    """Each paragraph's tokens, placed in the caller's text. `origins` says where each begins."""
    tokens: list[list[Token]] = [[] for _ in passage.paragraphs]
    text = passage.text
    at = begins = 0
    for window, reading in zip(windows, readings, strict=True):
        for (start, end), surprisal in zip(window.offsets, reading.surprisal.tolist(), strict=True):
            start += text[start] == " "
            if start >= end:
                continue
            while start > begins + len(passage.paragraphs[at].mapped.text):
                begins += len(passage.paragraphs[at].mapped.text) + 1
                at += 1
            first, last = passage.paragraphs[at].mapped.source_span(start - begins, end - begins)
            tokens[at].append(
                Token(
                    start=origins[at] + first, end=origins[at] + last, surprisal=round(surprisal, 3)
                )
            )
    return tokens
