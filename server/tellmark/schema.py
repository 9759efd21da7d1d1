"""The requests and replies that HTTP, the command line and the Python API share."""

from typing import Annotated, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from tellmark.classifier.card import Level, SpelledLevel
from tellmark.errors import TellmarkError
from tellmark.limits import MAX_PARAGRAPHS
from tellmark.text.characters import Tampering
from tellmark.text.prose import Reason

Verdict = Literal["ai", "uncertain", "human", "skipped"]
DocumentVerdict = Literal["ai", "mixed", "uncertain", "human", "skipped"]
EXAMPLE = '{"text": "...", "level": 1}'


def _absent(value: object) -> bool:
    return value is None


class DetectRequest(BaseModel):
    """One author's text, as `text` or as `paragraphs` in reading order."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    paragraphs: Annotated[list[str], Field(fail_fast=True, max_length=MAX_PARAGRAPHS)] | None = None
    level: Level = 1
    explain: bool = False
    deep: bool = Field(default=False, description="Also have the rewriter restate the text.")
    only: Annotated[list[NonNegativeInt], Field(fail_fast=True)] | None = Field(
        default=None,
        description="Score just these paragraphs now, and those judged together with them.",
    )
    skip: dict[NonNegativeInt, Reason] = Field(
        default={},
        description="Paragraphs that the caller knows are not the author's prose, by index.",
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.text is None) == (self.paragraphs is None):
            raise ValueError('send either "text" or "paragraphs"')
        return self


class SplitRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    texts: Annotated[list[str], Field(fail_fast=True, max_length=MAX_PARAGRAPHS)]


class SplitReply(BaseModel):
    spans: list[list[tuple[int, int]]] = Field(description="Each text's paragraphs.")


class FileQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(
        default="", description="Only its ending is used, to tell kinds of text apart."
    )
    level: SpelledLevel = 1
    explain: bool = False
    deep: bool = False


class PageQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    page: int = Field(default=1, ge=1)
    width: int = Field(default=1200, ge=100, le=3000, description="In pixels.")


def invalid_request(error: ValidationError, example: str = EXAMPLE) -> TellmarkError:
    """Names the cause without quoting the input, which may be confidential."""
    first = error.errors(include_input=False)[0]
    cause = first["msg"].removeprefix("Value error, ")
    where = ".".join(str(part)[:40] for part in first["loc"])
    code = {"json_invalid": "invalid_json", "too_long": "too_large"}.get(first["type"])
    return TellmarkError(
        code or "invalid_request",
        f"{where + ': ' if where else ''}{cause[0].upper()}{cause[1:]}. "
        f"A request looks like {example}.",
    )


class Token(BaseModel):
    start: int
    end: int
    surprisal: float


class FeatureRange(BaseModel):
    """A feature beside the range that holds nine in ten human passages."""

    name: str
    value: float
    low: float
    high: float


class Influence(BaseModel):
    """What a group of signals did, found by putting typical human values in its place."""

    group: str
    label: str
    shift: float = Field(description="In log-odds. Above zero, it pointed towards AI.")
    probability_without: float


class Explanation(BaseModel):
    tokens: list[Token]
    features: list[FeatureRange]
    influences: list[Influence]


class Box(BaseModel):
    """A line of a PDF, in points from the top left of its page, and the characters in it."""

    page: int = Field(description="From 1.")
    left: float
    top: float
    right: float
    bottom: float
    start: int
    end: int


class Problem(BaseModel):
    code: str
    message: str


class DeepResult(BaseModel):
    """The second opinion. It never changes a verdict. Both scores rise with AI text."""

    restatement: str | None = None
    expression: float | None = Field(default=None, description="The metric on the text itself.")
    content: float | None = Field(default=None, description="The metric on its restatement.")
    probabilities: dict[SpelledLevel, float] | None = None
    error: Problem | None = Field(default=None, exclude_if=_absent)


class AtLevel(BaseModel):
    verdict: Verdict
    probability: float | None


class ParagraphResult(AtLevel):
    index: int
    start: int
    end: int
    words: int
    boxes: list[Box] | None = Field(default=None, exclude_if=_absent)
    reason: Reason | None = Field(default=None, exclude_if=_absent)
    language: str | None = Field(default=None, exclude_if=_absent)
    types: dict[str, float] | None = Field(default=None, exclude_if=_absent)
    levels: dict[SpelledLevel, AtLevel] | None = Field(default=None, exclude_if=_absent)
    features: dict[str, float] | None = Field(default=None, exclude_if=_absent)
    judged_with: list[int] | None = Field(default=None, exclude_if=_absent)
    warnings: list[Tampering] | None = Field(default=None, exclude_if=_absent)
    explanation: Explanation | None = Field(default=None, exclude_if=_absent)
    deep: DeepResult | None = Field(default=None, exclude_if=_absent)


class DocumentAtLevel(BaseModel):
    verdict: DocumentVerdict
    probability: float | None
    ai_share: float = Field(description="The share of the judged words that are flagged.")


class DocumentResult(DocumentAtLevel):
    judged_share: float
    words: int
    types: dict[str, float]
    levels: dict[SpelledLevel, DocumentAtLevel]
    warnings: list[Tampering]
    deep: DeepResult | None = Field(default=None, exclude_if=_absent)


class Report(BaseModel):
    model: str
    classifier: str
    level: Level
    document: DocumentResult | None = Field(description="Null when the request has `only`.")
    paragraphs: list[ParagraphResult]


class ErrorReply(BaseModel):
    error: Problem
