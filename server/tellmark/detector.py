"""The Python API, which the server and the command line use too."""

import hashlib
import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
from cachetools import LRUCache
from pydantic import ValidationError

from tellmark.classifier.card import Level
from tellmark.classifier.locate import find_classifier
from tellmark.classifier.pipeline import Classifier, Reading
from tellmark.deep.check import DeepCheck, DeepSettings
from tellmark.defaults import DEFAULT_CLASSIFIER, DEFAULT_MODEL, DeviceChoice
from tellmark.devices import choose_device, give_up_cuda
from tellmark.errors import TellmarkError, describe
from tellmark.files.document import Document
from tellmark.job import Job
from tellmark.plan import Plan, plan
from tellmark.preparation import ensure_bundle, ensure_compiled
from tellmark.scheduler import Scheduler
from tellmark.schema import DetectRequest, Report, invalid_request
from tellmark.scorer import Scorer
from tellmark.status import LevelRates, Status
from tellmark.text.passages import SECTION
from tellmark.text.prose import Reason

_REMEMBERED_WINDOWS = 20_000


class Detector:
    """Judges whether an AI wrote a text. One instance may be shared between threads.

    The first use on a machine downloads and exports the model. `classifier` is `"boosted"`,
    `"diveye"` or a folder that `tellmark train` wrote. `device` is `"auto"`, `"cpu"` or `"cuda"`.
    `deep` turns the deep check on. Faults raise `TellmarkError`.
    """

    def __init__(
        self,
        model: str = DEFAULT_MODEL,
        classifier: str | Path = DEFAULT_CLASSIFIER,
        device: DeviceChoice = "auto",
        deep: DeepSettings | None = None,
    ) -> None:
        folder, card = find_classifier(model, classifier)
        self._scorer = self._open_scorer(model, device)
        ensure_compiled(folder)
        self._classifier = Classifier(folder, card)
        self._scheduler = Scheduler(self._read, self._scorer.cores, self._scorer.batch)
        self._deep = DeepCheck(deep, model, self._scorer) if deep else None
        self._readings: LRUCache[bytes, Reading] = LRUCache(_REMEMBERED_WINDOWS)
        self._readings_lock = threading.Lock()

    def detect(
        self,
        text: str | Iterable[str],
        *,
        level: Level = 1,
        explain: bool = False,
        deep: bool = False,
        skip: Mapping[int, Reason] | None = None,
    ) -> Report:
        """Judge one author's text, given whole or as its paragraphs in reading order.

        Level 1 counts any AI help, level 2 allows polishing, and level 3 counts only raw output.
        `skip` gives a reason for each paragraph, by index, that is not the author's prose.
        """
        source = {"text" if isinstance(text, str | bytes) else "paragraphs": text}
        try:
            request = DetectRequest.model_validate(
                {**source, "level": level, "explain": explain, "deep": deep, "skip": skip or {}}
            )
        except ValidationError as error:
            raise invalid_request(error) from None
        return self.start(request).report()

    def start(self, request: DetectRequest) -> Job:
        """Queue a request and return at once, for streaming or to keep every core busy."""
        return self._queue(request, self._plan(request))

    def start_document(
        self, document: Document, level: Level = 1, explain: bool = False, deep: bool = False
    ) -> Job:
        """Like `start`, with offsets into the document's text."""
        request = DetectRequest(
            paragraphs=[document.text[block.start : block.end] for block in document.blocks],
            skip={at: block.reason for at, block in enumerate(document.blocks) if block.reason},
            level=level,
            explain=explain,
            deep=deep,
        )
        planned = replace(
            self._plan(request),
            spans=[(block.start, block.end) for block in document.blocks],
            boxes=[block.boxes for block in document.blocks] if document.pages else None,
        )
        return self._queue(request, planned)

    def status(self) -> Status:
        """What is loaded, and how often its verdicts are wrong."""
        card, manifest = self._classifier.card, self._scorer.manifest
        return Status(
            state="ready",
            version=version("tellmark"),
            model=card.model,
            provider=self._scorer.provider,
            device=manifest.device,
            precision=manifest.precision,
            tokens_per_second=manifest.tokens_per_second,
            languages=card.languages,
            classifier=self._classifier.version,
            trees="compiled" if self._classifier.trees.compiled else "interpreted",
            prior=card.prior,
            section=SECTION,
            deep=self._deep.status if self._deep else None,
            rates={
                level: LevelRates(paragraph=rule.rates, document=rule.document.rates)
                for level, rule in card.levels.items()
            },
        )

    def _plan(self, request: DetectRequest) -> Plan:
        return plan(request, self._scorer.tokenizer, self._classifier.card.languages)

    def _queue(self, request: DetectRequest, planned: Plan) -> Job:
        deep = None
        if request.deep:
            if not self._deep:
                raise TellmarkError(
                    "no_rewriter", "The deep check is off. Start Tellmark with --rewriter ADDRESS."
                )
            deep = self._deep, self._deep.submit(planned.window_texts)
        windows = planned.windows
        with self._readings_lock:
            known = [self._readings.get(_key(tokens)) for tokens in windows]
        missing = [tokens for tokens, reading in zip(windows, known, strict=True) if not reading]
        queued = iter(self._scheduler.submit(missing))
        futures = [_finished(reading) if reading else next(queued) for reading in known]
        return Job(request, planned, self._classifier, futures, deep)

    def _open_scorer(self, model: str, device: DeviceChoice) -> Scorer:
        if choose_device(device) == "cuda":
            try:
                return Scorer(ensure_bundle(model, "cuda"))
            # CUDA that works may still lack the memory for this graph, or one of its operators.
            except Exception as error:
                give_up_cuda(describe(error))
        return Scorer(ensure_bundle(model))

    def _read(self, windows: list[list[int]], alone: bool) -> list[Reading]:
        scored = self._scorer.score_batch(windows, alone)
        readings = list(map(self._classifier.read, windows, scored))
        with self._readings_lock:
            self._readings.update(zip(map(_key, windows), readings, strict=True))
        return readings


def _key(tokens: Sequence[int]) -> bytes:
    return hashlib.blake2b(np.array(tokens, np.int32).tobytes(), digest_size=16).digest()


def _finished(reading: Reading) -> Future[Reading]:
    future: Future[Reading] = Future()
    future.set_result(reading)
    return future
