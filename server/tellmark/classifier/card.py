"""`classifier.json`: what a classifier was made for, its thresholds, and its measured rates."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator

from tellmark.sources import Source

CARD = "classifier.json"
TYPES = ("human", "polished", "humanized", "generated")
Level = Literal[1, 2, 3]
SpelledLevel = Annotated[Level, BeforeValidator(int)]
"""As a JSON key or a query parameter, which can only be a string."""
LEVELS: tuple[Level, ...] = (1, 2, 3)


class Thresholds(BaseModel):
    """Log-odds at which each verdict begins."""

    uncertain: float
    ai: float


class Rates(BaseModel):
    """For each type of text, the share that got each verdict on groups left out of fitting."""

    count: int
    ai: float
    uncertain: float
    human: float


class DocumentRule(BaseModel):
    weights: list[float]
    bias: float
    thresholds: Thresholds
    rates: dict[str, Rates]


class LevelRule(BaseModel):
    bands: list[Thresholds]
    """One for each band of lengths."""
    rates: dict[str, Rates]
    document: DocumentRule


class Usual(BaseModel):
    """The 5th, 50th and 95th percentiles of a feature on human passages."""

    low: float
    typical: float
    high: float


class Card(BaseModel):
    format: Literal[1] = 1
    name: str
    model: str
    scorer: Source
    normaliser: int
    languages: list[str]
    passages: int
    features: dict[str, Usual]
    """In the order that the trees read them."""
    calibration: list[tuple[float, float]]
    """Each stage's scale and shift of its trees' margin."""
    prior: dict[str, float]
    """The mix of types at which probabilities are calibrated."""
    band_starts: list[int]
    """The fewest tokens in each band of lengths but the first."""
    levels: dict[SpelledLevel, LevelRule]
