"""Loads the detector in the background, so that the server can say it is loading."""

import threading
from collections.abc import Callable
from importlib.metadata import version

from tellmark.detector import Detector
from tellmark.errors import TellmarkError, describe
from tellmark.schema import Status


class Engine:
    def __init__(self, model: str, load: Callable[[], Detector]) -> None:
        self._load = load
        self._detector: Detector | None = None
        self.status = Status(state="loading", version=version("tellmark"), model=model)

    def start(self, when_settled: Callable[[Status], None]) -> None:
        threading.Thread(target=self._settle, args=[when_settled], daemon=True).start()

    @property
    def detector(self) -> Detector:
        if self._detector:
            return self._detector
        if self.status.state == "failed":
            raise TellmarkError("failed", f"The model did not load. {self.status.message}")
        raise TellmarkError("loading", "The model is loading. Try again in a few seconds.")

    def _settle(self, when_settled: Callable[[Status], None]) -> None:
        try:
            self._detector = self._load()
            self.status = self._detector.status()
        except Exception as error:
            known = isinstance(error, TellmarkError | OSError)
            message = describe(error) if known else f"{error} Run `tellmark export` to rebuild it."
            self.status = self.status.model_copy(update={"state": "failed", "message": message})
        when_settled(self.status)
