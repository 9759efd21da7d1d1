"""ROC and calibration plots."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tellmark_export.evaluation import metrics
from tellmark_export.evaluation.passages import Outcomes, Passages


def draw_plots(folder: Path, passages: Passages, outcomes: Mapping[str, Outcomes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    roc = _axes("False positives", "AI passages caught")
    calibration = _axes("Probability given", "Share that was AI, at the prior")
    calibration.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    rates = np.geomspace(0.001, 0.999, 200)
    for name, own in outcomes.items():
        high, low = own.scores[passages.positive], own.scores[~passages.positive]
        if len(high) and len(low):
            roc.semilogx(rates, [metrics.caught(high, low, rate) for rate in rates], label=name)
        if own.calibrated:
            calibration.plot(*metrics.reliability(*passages.forecasts(own))[1:], "o-", label=name)
    for name, axes in (("roc", roc), ("calibration", calibration)):
        axes.legend()
        assert isinstance(axes.figure, Figure)
        axes.figure.savefig(folder / f"{name}.png", dpi=100)


def _axes(across: str, up: str) -> Axes:
    axes = Figure((4.6, 3.8), layout="constrained").add_subplot(
        xlabel=across, ylabel=up, ylim=(0, 1)
    )
    axes.grid(alpha=0.3)
    return axes
