"""Each level's rules for paragraphs and for documents."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from tellmark.arrays import Doubles, Integers
from tellmark.classifier.card import (
    LEVELS,
    TYPES,
    DocumentRule,
    Level,
    LevelRule,
    Rates,
    Thresholds,
)
from tellmark.verdicts import Windows, document_evidence
from tellmark_export.data.labelled import Labelled
from tellmark_export.data.sampling import Sample
from tellmark_export.training.booster import fit_logistic
from tellmark_export.training.examples import prior_weights
from tellmark_export.training.thresholds import (
    BAND_STARTS,
    DOCUMENT_RATES,
    Scores,
    fit_bands,
    fit_thresholds,
    measure_rates,
)


def scores_of(origins: Sequence[Labelled], levels: Doubles) -> Scores:
    types = np.array([TYPES.index(origin.label) for origin in origins])
    return Scores(levels, types, np.array([origin.domain for origin in origins]))


def documents_of(
    samples: Sequence[Sample], levels: Doubles, tokens: Integers
) -> dict[Labelled, Windows]:
    """The texts that have several passages, or all of them if human ones of those are few."""
    rows = defaultdict(list)
    for row, sample in enumerate(samples):
        rows[sample.origin].append(row)
    several = {origin: own for origin, own in rows.items() if len(own) > 1}
    enough = sum(origin.label == "human" for origin in several) >= 100
    return {
        origin: Windows(levels[own], tokens[own].astype(np.float64))
        for origin, own in (several if enough else rows).items()
    }


def paragraph_rates(
    scores: Scores, tokens: Integers, bands: dict[Level, list[Thresholds]]
) -> dict[Level, dict[str, Rates]]:
    own = [[bands[level][band] for level in LEVELS] for band in np.digitize(tokens, BAND_STARTS)]
    return {level: measure_rates(scores, own, level) for level in LEVELS}


def fit_rules(
    samples: Sequence[Sample], levels: Doubles, tokens: Integers
) -> dict[Level, LevelRule]:
    """`levels` and `tokens` hold every passage, then the short opening of every passage."""
    scores = scores_of([sample.origin for sample in samples] * 2, levels)
    bands = {level: fit_bands(scores, tokens, level) for level in LEVELS}
    whole = np.arange(len(samples))
    rates = paragraph_rates(scores[whole], tokens[whole], bands)
    documents = _fit_documents(documents_of(samples, levels, tokens))
    return {
        level: LevelRule(bands=bands[level], rates=rates[level], document=documents[level])
        for level in LEVELS
    }


def _fit_documents(documents: dict[Labelled, Windows]) -> dict[Level, DocumentRule]:
    evidence = np.array([document_evidence(windows) for windows in documents.values()])
    scores = scores_of(list(documents), np.zeros((len(documents), len(LEVELS))))
    spliced, spliced_types = _spliced(documents)
    # Half of the AI in fitting is mixed with human text, so that a part counts as well as a whole.
    all_evidence = np.concatenate([evidence, spliced])
    all_types = np.concatenate([scores.types, spliced_types])
    fits = {
        level: fit_logistic(
            all_evidence[:, level - 1], all_types >= level, prior_weights(all_types)
        )
        for level in LEVELS
    }
    for level, (weights, bias) in fits.items():
        scores.levels[:, level - 1] = evidence[:, level - 1] @ weights + bias
    thresholds = [fit_thresholds(scores, level, DOCUMENT_RATES) for level in LEVELS]
    return {
        level: DocumentRule(
            weights=weights,
            bias=bias,
            thresholds=thresholds[level - 1],
            rates=measure_rates(scores, [thresholds] * len(documents), level),
        )
        for level, (weights, bias) in fits.items()
    }


def _spliced(documents: dict[Labelled, Windows]) -> tuple[Doubles, Integers]:
    """The evidence and type of two passages of each AI text, set into a human one."""
    chance = np.random.default_rng(0)
    hosts = [windows for origin, windows in documents.items() if origin.label == "human"]
    evidence, types = [], []
    for origin, windows in documents.items():
        if origin.label != "human":
            host = hosts[chance.integers(len(hosts))]
            joined = Windows(
                np.concatenate([host.levels, windows.levels[:2]]),
                np.concatenate([host.tokens, windows.tokens[:2]]),
            )
            evidence.append(document_evidence(joined))
            types.append(TYPES.index(origin.label))
    return np.reshape(evidence, (-1, len(LEVELS), 2)), np.array(types, np.int64)
