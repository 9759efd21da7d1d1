"""What the server says of itself: what is loaded, and how an export is going."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tellmark.classifier.card import Rates, SpelledLevel
from tellmark.defaults import DeepMetric, Device, Precision, Restatement
from tellmark.sources import BUILT_IN


class LevelRates(BaseModel):
    """How often each type of text got each verdict, on texts left out of fitting."""

    paragraph: dict[str, Rates]
    document: dict[str, Rates]


class DeepPoint(BaseModel):
    """Where a text that the deep classifier learned from fell."""

    type: str
    expression: float
    content: float


class DeepStatus(BaseModel):
    rewriter: str
    remote: bool = Field(description="Whether a deep check sends the text off this computer.")
    restatement: Restatement
    metric: DeepMetric
    auroc: dict[SpelledLevel, float] = Field(description="On texts left out of fitting.")
    points: list[DeepPoint]


class Status(BaseModel):
    state: Literal["loading", "ready", "failed"]
    version: str
    model: str
    provider: str | None = None
    device: Device | None = None
    precision: Precision | None = None
    tokens_per_second: float | None = Field(default=None, description="Measured at export.")
    classifier: str | None = None
    languages: list[str] | None = None
    trees: Literal["compiled", "interpreted"] | None = None
    prior: dict[str, float] | None = None
    rates: dict[SpelledLevel, LevelRates] | None = None
    section: int | None = Field(
        default=None, description="Paragraphs are never joined across a multiple of this many."
    )
    deep: DeepStatus | None = Field(default=None, description="Null unless a rewriter is set.")
    message: str | None = Field(default=None, description="Why loading failed.")


class ExportRequest(BaseModel):
    """The scorer in use is exported again; another is exported only if it has no bundle."""

    model_config = ConfigDict(extra="forbid")

    model: str = Field(json_schema_extra={"enum": list(BUILT_IN)})
    install_optimum: bool = False

    @field_validator("model")
    @classmethod
    def _built_in(cls, model: str) -> str:
        if model not in BUILT_IN:
            raise ValueError(f"choose {' or '.join(BUILT_IN)}; others need `tellmark export`")
        return model


class ScorerChoice(BaseModel):
    name: str
    in_use: bool
    download: str | None = Field(description="The size of Optimum, if it must be set up first.")


class ExportState(BaseModel):
    state: Literal["idle", "running", "done", "failed"] = "idle"
    model: str | None = None
    message: str = ""
    done: float = Field(default=0, description="From 0 to 1.")
    scorers: list[ScorerChoice] = []
