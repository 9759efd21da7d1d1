"""`deep.json`: a two-dimensional classifier, and the one rewriter and scorer that it suits."""

from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ValidationError

from tellmark.arrays import Doubles
from tellmark.bundle import source_of
from tellmark.classifier.card import LEVELS, SpelledLevel
from tellmark.classifier.locate import SHIPPED
from tellmark.deep import prompts
from tellmark.defaults import DEFAULT_MODEL, DeepMetric, Restatement
from tellmark.errors import TellmarkError
from tellmark.sources import Source
from tellmark.status import DeepPoint
from tellmark.text import normalise

DEEP_CARD = "deep.json"


class Line(BaseModel):
    """One level's log-odds, from the two scores."""

    expression: float
    content: float
    bias: float
    auroc: float
    """On groups left out of fitting."""


class DeepCard(BaseModel):
    format: Literal[1] = 1
    scorer: Source
    normaliser: int
    prompts: int
    rewriter: str
    restatement: Restatement
    metric: DeepMetric
    low: tuple[float, float]
    high: tuple[float, float]
    """The two scores are held within these, so that an odd text cannot seem certain."""
    levels: dict[SpelledLevel, Line]
    points: list[DeepPoint]

    def log_odds(self, expression: float, content: float) -> Doubles:
        """For each level. A laxer one is never likelier than a stricter one."""
        expression, content = np.clip([expression, content], self.low, self.high)
        lines = [self.levels[level] for level in LEVELS]
        return np.minimum.accumulate(
            [each.expression * expression + each.content * content + each.bias for each in lines]
        )


def find_deep_card(model: str, folder: str | Path | None) -> DeepCard:
    path = Path(folder or SHIPPED / DEFAULT_MODEL / "deep") / DEEP_CARD
    retrain = f"Run `tellmark train FILE... --kind deep --model {model}` to make one."
    try:
        card = DeepCard.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise TellmarkError(
            "bad_classifier", f"{path} is absent, damaged, or from a newer Tellmark. {retrain}"
        ) from None
    made_for = (card.scorer, card.normaliser, card.prompts)
    if made_for != (source_of(model), normalise.VERSION, prompts.VERSION):
        raise TellmarkError(
            "classifier_mismatch",
            f"The deep classifier was made for {card.scorer.repository}, or by another release, so "
            f"its probabilities would be wrong with {model}. {retrain}",
        )
    return card
