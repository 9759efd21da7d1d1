"""Runs many requests through a detector, with or without a cache of forward passes."""

from collections import deque
from collections.abc import Sequence

from tellmark.defaults import DeviceChoice
from tellmark.detector import Detector
from tellmark.job import Job
from tellmark.schema import DetectRequest, Report
from tellmark.scorer import Scorer
from tellmark.terminal import progress_bars
from tellmark_export.data.cache import CachedScorer

_AHEAD = 32


class Runner(Detector):
    def __init__(self, model: str, classifier: str, device: DeviceChoice, scorer: Scorer) -> None:
        self._shared = scorer
        super().__init__(model, classifier, device)
        self.card = self._classifier.card

    def run(self, requests: Sequence[DetectRequest], description: str) -> list[Report]:
        if isinstance(self._scorer, CachedScorer):
            self._scorer.cache.fill(
                tokens for each in requests for tokens in self._plan(each).windows
            )
        jobs: deque[Job] = deque()
        reports = []
        try:
            with progress_bars() as bars:
                for request in bars.track(requests, description=description):
                    jobs.append(self.start(request))
                    if len(jobs) > _AHEAD:
                        reports.append(jobs.popleft().report())
            return reports + [job.report() for job in jobs]
        finally:
            for job in jobs:
                job.cancel()

    def _open_scorer(self, model: str, device: DeviceChoice) -> Scorer:
        return self._shared
