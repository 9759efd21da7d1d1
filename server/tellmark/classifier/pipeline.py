"""Runs a trained classifier on one window."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tellmark.arrays import Doubles, Floats
from tellmark.classifier.card import Card
from tellmark.classifier.locate import version_of
from tellmark.classifier.odds import level_log_odds
from tellmark.classifier.trees import Trees
from tellmark.classifier.wording import Wording
from tellmark.devices import open_session
from tellmark.errors import TellmarkError
from tellmark.features import statistics
from tellmark.signals import Scored

STYLE = "style.onnx"
STYLE_FEATURES = ("style_1", "style_2", "style_3")
WORDING_FEATURES = ("wording_1", "wording_2", "wording_3")


@dataclass(frozen=True, slots=True)
class Reading:
    """All that is kept of a window. It holds no tokens."""

    surprisal: Floats
    features: Floats
    """In the card's order."""
    levels: Doubles
    """The log-odds of each level."""


class Classifier:
    def __init__(self, folder: Path, card: Card) -> None:
        self.card = card
        self.version = version_of(card)
        learned = STYLE_FEATURES[0] in card.features
        try:
            self.trees = Trees(folder)
            self._style = open_session((folder / STYLE).read_bytes()) if learned else None
            self._wording = Wording.load(folder) if learned else None
        # Four libraries read these files, each with exceptions of its own.
        except Exception as error:
            raise TellmarkError(
                "bad_classifier", f"The classifier in {folder} cannot be read: {error}"
            ) from error
        self._scales, self._shifts = np.array(card.calibration).T

    def read(self, tokens: Sequence[int], scored: Scored) -> Reading:
        values = statistics(scored.signals)
        if self._style and self._wording:
            (style,) = self._style.run(None, {"states": scored.states, "signals": scored.signals})
            values.update(zip(STYLE_FEATURES, style, strict=True))
            values.update(zip(WORDING_FEATURES, self._wording(tokens), strict=True))
        row = np.array([values[name] for name in self.card.features], np.float32)
        return Reading(scored.signals[:, 0].copy(), row, self.levels(row[None])[0])

    def levels(self, rows: Floats) -> Doubles:
        """[rows, features] to each level's log-odds."""
        return level_log_odds(self.trees.margins(rows) * self._scales + self._shifts)
