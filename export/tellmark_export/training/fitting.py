"""From labelled passages to a classifier's folder."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from tellmark.arrays import Floats
from tellmark.classifier.card import CARD, TYPES, Card, Usual
from tellmark.classifier.odds import level_log_odds
from tellmark.classifier.pipeline import STYLE, STYLE_FEATURES, WORDING_FEATURES
from tellmark.features import DIVEYE, statistics
from tellmark.terminal import progress_bars
from tellmark.text import normalise
from tellmark.text.windows import cut_windows
from tellmark_export.data.cache import CachedScorer
from tellmark_export.data.sampling import Sample
from tellmark_export.training import booster, style
from tellmark_export.training.examples import Examples, fold_of, prior
from tellmark_export.training.rules import fit_rules
from tellmark_export.training.style_graph import save_style
from tellmark_export.training.thresholds import BAND_STARTS
from tellmark_export.training.wording import fit_wording


def fit_classifier(
    folder: Path,
    kind: str,
    samples: list[Sample],
    chosen: list[Sample],
    scorer: CachedScorer,
    languages: Collection[str],
) -> Card:
    """Only the `chosen` samples get a forward pass."""

    def tokens_of(some: list[Sample]) -> list[list[int]]:
        return [cut_windows(sample.text, scorer.tokenizer)[0].tokens for sample in some]

    tokens, cache = tokens_of(chosen), scorer.cache
    cache.fill(tokens)
    examples = Examples(chosen, tokens, [cache[each] for each in tokens])
    columns = _statistics(examples)
    sizes = columns["tokens"].astype(np.int64)
    if kind == "diveye":
        columns = {name: columns[name] for name in DIVEYE}
    else:
        networks = style.fit_style(examples)
        save_style(networks, cache.spread, folder / STYLE)
        columns.update(zip(STYLE_FEATURES, style.out_of_fold(networks, examples).T, strict=True))
        types = np.array([TYPES.index(sample.origin.label) for sample in samples])
        folds = np.array([fold_of(sample) for sample in samples])
        wording, scores = fit_wording(tokens_of(samples), types, folds, examples)
        wording.save(folder)
        columns.update(zip(WORDING_FEATURES, scores.T, strict=True))

    rows = np.stack(list(columns.values()), axis=1)
    settings = booster.PAPER if kind == "diveye" else booster.BOOSTED
    forests = booster.fit_forests(rows, examples.types, examples.folds, settings)
    forests.save(folder)
    human = np.flatnonzero(examples.types[: len(chosen)] == 0)
    card = Card(
        name=kind,
        model=scorer.manifest.name,
        scorer=scorer.manifest.source,
        normaliser=normalise.VERSION,
        languages=sorted(languages),
        passages=len(chosen),
        features={name: _usual(column[human]) for name, column in columns.items()},
        calibration=forests.calibration,
        prior={
            name: round(share, 4) for name, share in zip(TYPES, prior(examples.types), strict=True)
        },
        band_starts=BAND_STARTS,
        levels=fit_rules(chosen, level_log_odds(forests.held_out), sizes),
    )
    (folder / CARD).write_text(card.model_dump_json(indent=1), "utf-8")
    return card


def _statistics(examples: Examples) -> dict[str, Floats]:
    names = list(statistics(examples.stored[0].signals))
    rows = np.empty((len(examples.rows), len(names)), np.float32)
    with progress_bars() as bars:
        for row, (index, size) in enumerate(
            bars.track(examples.rows, description="Summarising signals")
        ):
            rows[row] = list(statistics(examples.stored[index].signals[:size]).values())
    return dict(zip(names, rows.T, strict=True))


def _usual(values: Floats) -> Usual:
    low, typical, high = np.quantile(values.astype(np.float64), [0.05, 0.5, 0.95]).round(4)
    return Usual(low=low, typical=typical, high=high)
