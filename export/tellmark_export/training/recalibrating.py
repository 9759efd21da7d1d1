"""Sets a classifier's thresholds on a user's own human texts, and changes nothing else."""

import shutil
from pathlib import Path

import numpy as np

from tellmark.classifier.card import CARD, LEVELS, Card, Thresholds
from tellmark.classifier.pipeline import Classifier
from tellmark.errors import TellmarkError
from tellmark.text.windows import cut_windows
from tellmark.verdicts import grade_document
from tellmark_export.data.cache import CachedScorer
from tellmark_export.data.sampling import Sample
from tellmark_export.training.rules import documents_of, paragraph_rates, scores_of
from tellmark_export.training.thresholds import (
    DOCUMENT_RATES,
    fit_bands,
    fit_thresholds,
    measure_rates,
)

# The fewest that can show a rate of 1%.
_FEWEST_PASSAGES = 100


def recalibrate(
    folder: Path, base: Path, card: Card, samples: list[Sample], scorer: CachedScorer
) -> Card:
    """Thresholds only rise: a few hundred texts can show that more caution is needed, not less."""
    if len(samples) < _FEWEST_PASSAGES:
        raise TellmarkError(
            "too_few_texts",
            f"The files give {len(samples)} human passages of 50 words or more; "
            f"recalibrating needs {_FEWEST_PASSAGES}.",
        )
    classifier = Classifier(base, card)
    windows = [cut_windows(sample.text, scorer.tokenizer)[0].tokens for sample in samples]
    scorer.cache.fill(windows)
    levels = np.array([classifier.read(tokens, scorer.score(tokens)).levels for tokens in windows])
    sizes = np.array([len(tokens) for tokens in windows])
    scores = scores_of([sample.origin for sample in samples], levels)
    documents = documents_of(samples, levels, sizes)
    wholes = scores_of(
        list(documents), np.array([grade_document(card, each)[0] for each in documents.values()])
    )

    card = card.model_copy(deep=True, update={"name": f"{card.name}-recalibrated"})
    for level, rule in card.levels.items():
        rule.bands = list(map(_stricter, rule.bands, fit_bands(scores, sizes, level)))
        own = fit_thresholds(wholes, level, DOCUMENT_RATES)
        rule.document.thresholds = _stricter(rule.document.thresholds, own)
    # The old rates for AI text no longer hold, and these texts cannot measure new ones.
    rates = paragraph_rates(
        scores, sizes, {level: rule.bands for level, rule in card.levels.items()}
    )
    thresholds = [card.levels[level].document.thresholds for level in LEVELS]
    for level, rule in card.levels.items():
        rule.rates = rates[level]
        rule.document.rates = measure_rates(wholes, [thresholds] * len(documents), level)
    shutil.copytree(base, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    (folder / CARD).write_text(card.model_dump_json(indent=1), "utf-8")
    return card


def _stricter(one: Thresholds, other: Thresholds) -> Thresholds:
    return Thresholds(uncertain=max(one.uncertain, other.uncertain), ai=max(one.ai, other.ai))
