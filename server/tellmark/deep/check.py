"""Runs deep checks on threads of their own, so that a slow rewriter holds up nothing else."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from cachetools import TTLCache, cached

from tellmark.classifier.card import LEVELS, Level
from tellmark.classifier.odds import probability
from tellmark.deep.card import DeepCard, find_deep_card
from tellmark.deep.placing import Place, Placer, Rejected
from tellmark.deep.rewriter import Rewriter
from tellmark.errors import TellmarkError
from tellmark.limits import MAX_DEEP_WAITING
from tellmark.schema import DeepResult, Problem
from tellmark.scorer import Scorer
from tellmark.status import DeepStatus

AT_ONCE = 2
# Long enough for a browser that gave up waiting to ask again.
_REMEMBERED_SECONDS = 600
_REMEMBERED = 500

Pending = Future[Place | Rejected]


@dataclass(frozen=True)
class DeepSettings:
    """`rewriter` is an OpenAI-compatible server's address. `classifier` is a folder that
    `tellmark train --kind deep` wrote, and names the rewriter's model."""

    rewriter: str
    classifier: str | Path | None = None
    send_text_off_this_machine: bool = False


def open_rewriter(settings: DeepSettings, card: DeepCard) -> Rewriter:
    return Rewriter(settings.rewriter, card.rewriter, settings.send_text_off_this_machine)


class DeepCheck:
    def __init__(self, settings: DeepSettings, model: str, scorer: Scorer) -> None:
        self._card = card = find_deep_card(model, settings.classifier)
        rewriter = open_rewriter(settings, card)
        remembering = cached(
            TTLCache(_REMEMBERED, _REMEMBERED_SECONDS), condition=threading.Condition()
        )
        self._place = remembering(Placer(scorer, rewriter, card.restatement, card.metric).__call__)
        self._pool = ThreadPoolExecutor(AT_ONCE, "tellmark-rewriter")
        self._requests: list[list[Pending]] = []
        self._lock = threading.Lock()
        self.status = DeepStatus(
            rewriter=card.rewriter,
            remote=rewriter.remote,
            restatement=card.restatement,
            metric=card.metric,
            auroc={level: line.auroc for level, line in card.levels.items()},
            points=card.points,
        )

    def submit(self, texts: Sequence[str]) -> list[Pending]:
        with self._lock:
            self._requests = [each for each in self._requests if not all(f.done() for f in each)]
            if len(self._requests) >= MAX_DEEP_WAITING:
                raise TellmarkError(
                    "busy", f"{MAX_DEEP_WAITING} deep checks are waiting. Try again soon."
                )
            self._requests.append([self._pool.submit(self._place, text) for text in texts])
            return self._requests[-1]

    def result(self, outcomes: Sequence[Place | Rejected], whole: bool = False) -> DeepResult:
        """Of a passage's windows, or of a `whole` document's, which may lose a minority."""
        places = [each for each in outcomes if isinstance(each, Place)]
        faults = [each.fault for each in outcomes if isinstance(each, Rejected)]
        if faults and (not whole or len(faults) >= len(places)):
            message = f"The rewriter {faults[0]}, so its restatement was rejected."
            return DeepResult(error=Problem(code="restatement_rejected", message=message))
        expression, content = np.mean([(each.expression, each.content) for each in places], axis=0)
        chances = probability(self._card.log_odds(expression, content)).round(4).tolist()
        levels: dict[Level, float] = dict(zip(LEVELS, chances, strict=True))
        return DeepResult(
            restatement=None if whole else " ".join(each.restated for each in places),
            expression=round(expression, 4),
            content=round(content, 4),
            probabilities=levels,
        )
