"""A window's token signals, summarised as the numbers that classifiers read."""

import numpy as np

from tellmark.arrays import Doubles, Floats

DIVEYE = (
    "mean",
    "variance",
    "skewness",
    "kurtosis",
    "delta_mean",
    "delta_variance",
    "delta2_variance",
    "delta2_entropy",
    "delta2_autocorrelation",
)
_QUANTILES = {f"surprisal_p{percent}": percent / 100 for percent in (10, 25, 50, 75, 90)}
_BINS = 20


def diveye_features(surprisal: Floats | Doubles) -> dict[str, float]:
    """Basani and Chen's nine, of at least four tokens. A flat series gives zeros, not NaN."""
    series = surprisal.astype(np.float64)
    delta = np.diff(series)
    delta2 = np.diff(delta)
    variance = series.var(ddof=1)
    standard = (series - series.mean()) / (np.sqrt(variance) or 1)
    counts, _ = np.histogram(delta2, _BINS)
    shares = counts[counts > 0] / len(delta2)
    centred = delta2 - delta2.mean()
    values = (
        series.mean(),
        variance,
        np.mean(standard**3),
        np.mean(standard**4) - 3,
        delta.mean(),
        delta.var(ddof=1),
        delta2.var(ddof=1),
        -np.sum(shares * np.log(shares)),
        centred[:-1] @ centred[1:] / (centred @ centred or 1),
    )
    return dict(zip(DIVEYE, map(float, values), strict=True))


def statistics(signals: Floats) -> dict[str, float]:
    """DivEye's nine, and what else the same pass gives for nothing."""
    surprisal, entropy, variance, rank, echo = signals.astype(np.float64).T
    log_rank = np.log(rank)
    # How much likelier each token was than the model's own typical choice.
    gain = entropy - surprisal
    quantiles = np.quantile(surprisal, list(_QUANTILES.values()))
    values = {
        "tokens": len(signals),
        **dict(zip(_QUANTILES, quantiles, strict=True)),
        "log_rank": log_rank.mean(),
        "top1_share": np.mean(rank <= 1),
        "top10_share": np.mean(rank <= 10),
        "rare_share": np.mean(rank > 1000),
        "lrr": surprisal.sum() / max(log_rank.sum(), 1e-6),
        "entropy": entropy.mean(),
        "entropy_variance": entropy.var(),
        "curvature": gain.sum() / np.sqrt(max(variance.sum(), 1e-6)),
        "gain": gain.mean(),
        "gain_variance": gain.var(),
        "echo": echo.mean(),
    }
    return diveye_features(surprisal) | {name: float(value) for name, value in values.items()}
