"""Holds the detector in use. Loading and exporting happen behind it, so requests are answered."""

import gc
import threading
from collections.abc import Callable
from importlib.metadata import version

from tellmark.bundle import find_bundle
from tellmark.defaults import DeviceChoice
from tellmark.detector import Detector
from tellmark.devices import choose_device
from tellmark.errors import TellmarkError, describe
from tellmark.optimum import DOWNLOAD_SIZE, optimum_python
from tellmark.preparation import ExportOrder, Progress, export
from tellmark.settings import save_model
from tellmark.sources import BUILT_IN, DIRECT
from tellmark.status import ExportRequest, ExportState, ScorerChoice, Status


class Engine:
    def __init__(
        self,
        model: str,
        device: DeviceChoice,
        check: Callable[[str], object],
        load: Callable[[str], Detector],
    ) -> None:
        """`check` raises if the classifiers in use do not suit a scorer."""
        self._model, self._device, self._check, self._load = model, device, check, load
        self._detector: Detector | None = None
        self._export = ExportState()
        self._starting = threading.Lock()
        self.status = Status(state="loading", version=version("tellmark"), model=model)

    def start(self, when_settled: Callable[[Status], None]) -> None:
        def settle() -> None:
            try:
                self._swap_in(self._model)
            except Exception as error:
                failed = {"state": "failed", "message": _explain(error)}
                self.status = self.status.model_copy(update=failed)
            when_settled(self.status)

        threading.Thread(target=settle, daemon=True).start()

    @property
    def detector(self) -> Detector:
        if self._detector:
            return self._detector
        if self.status.state == "failed":
            raise TellmarkError("failed", f"The model did not load. {self.status.message}")
        raise _loading()

    def export_state(self) -> ExportState:
        scorers = [
            ScorerChoice(name=name, in_use=name == self._model, download=self._download_for(name))
            for name in BUILT_IN
        ]
        return self._export.model_copy(update={"scorers": scorers})

    def start_export(self, asked: ExportRequest) -> ExportState:
        with self._starting:
            if self.status.state == "loading":
                raise _loading()
            if self._export.state == "running":
                raise TellmarkError("export_running", "An export is running. Wait for its end.")
            self._check(asked.model)
            if (size := self._download_for(asked.model)) and not asked.install_optimum:
                raise TellmarkError(
                    "needs_optimum",
                    f"{asked.model} needs Optimum and PyTorch, a download of {size}. To agree, "
                    'send "install_optimum": true.',
                )
            self._export = ExportState(state="running", model=asked.model, message="Starting")
            threading.Thread(target=self._export_and_swap, args=[asked], daemon=True).start()
        return self.export_state()

    def _download_for(self, model: str) -> str | None:
        reused = model != self._model and find_bundle(model, choose_device(self._device))
        return None if model in DIRECT or reused or optimum_python() else DOWNLOAD_SIZE

    def _export_and_swap(self, asked: ExportRequest) -> None:
        def report(**news: object) -> None:
            self._export = self._export.model_copy(update=news)

        def watch(progress: Progress) -> None:
            report(message=progress.message, done=0.9 * progress.done)

        try:
            order = ExportOrder(
                model=asked.model,
                device=choose_device(self._device),
                install_optimum=asked.install_optimum,
                unless_present=asked.model != self._model,
            )
            export(order, watch)
            report(message="Loading it", done=0.9)
            self._swap_in(asked.model)
            save_model(asked.model)
            # The old detector refers to itself, and holds hundreds of megabytes.
            gc.collect()
            report(state="done", message=f"Now using {asked.model}.", done=1)
        except Exception as error:
            report(state="failed", message=_explain(error))

    def _swap_in(self, model: str) -> None:
        """A request that began on the old detector finishes on it."""
        detector = self._load(model)
        self._detector, self._model, self.status = detector, model, detector.status()


def _loading() -> TellmarkError:
    return TellmarkError("loading", "The model is loading. Try again in a few seconds.")


def _explain(error: Exception) -> str:
    known = isinstance(error, TellmarkError | OSError)
    return describe(error) if known else f"{error} Run `tellmark export` to rebuild it."
