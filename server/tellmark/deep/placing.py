"""Places a text on the plane of expression and content. Training and serving both use this."""

from dataclasses import dataclass

from tellmark.deep.rewriter import Rewriter
from tellmark.deep.vetting import fault_of
from tellmark.defaults import DeepMetric, Restatement
from tellmark.features import statistics
from tellmark.scorer import Scorer
from tellmark.text.normalise import normalise
from tellmark.text.windows import cut_windows


@dataclass(frozen=True)
class Place:
    """Both scores rise with AI text."""

    restated: str
    expression: float
    content: float


@dataclass(frozen=True)
class Rejected:
    fault: str


class Placer:
    def __init__(
        self, scorer: Scorer, rewriter: Rewriter, restatement: Restatement, metric: DeepMetric
    ) -> None:
        self._scorer, self._rewriter, self._restatement = scorer, rewriter, restatement
        self._binoculars = None
        if metric == "binoculars":
            from tellmark.binoculars import Binoculars  # It brings the graph library.

            self._binoculars = Binoculars(scorer.manifest.name)

    def __call__(self, text: str) -> Place | Rejected:
        """`text` is normalised, and no longer than a window."""
        reply = self._rewriter.restate(text, self._restatement)
        restated = normalise(reply.text).mapped.text
        if fault := fault_of(text, restated, reply.finish, self._restatement):
            return Rejected(fault)
        return Place(restated, self._measure(text), self._measure(restated))

    def _measure(self, text: str) -> float:
        tokens = cut_windows(text, self._scorer.tokenizer)[0].tokens
        if self._binoculars:
            return -self._binoculars(tokens)
        return statistics(self._scorer.score(tokens).signals)["curvature"]
