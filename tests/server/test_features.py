import numpy as np
import pytest
from scipy import stats

from tellmark.features import DIVEYE, diveye_features


@pytest.mark.parametrize("length", [5, 40, 255])
def test_the_nine_follow_the_equations(length):
    series = np.random.default_rng(length).gamma(2, 2, length)
    first, second = np.diff(series), np.diff(series, 2)
    centred = second - second.mean()
    # The equations divide by the sample deviation, and SciPy by the population's.
    correction = (length - 1) / length
    expected = [
        stats.tmean(series),
        stats.tvar(series),
        stats.skew(series) * correction**1.5,
        stats.kurtosis(series, fisher=False) * correction**2 - 3,
        stats.tmean(first),
        stats.tvar(first),
        stats.tvar(second),
        stats.entropy(np.histogram(second, 20)[0]),
        np.correlate(centred, centred, "full")[len(centred)] / np.sum(centred**2),
    ]
    assert diveye_features(series) == pytest.approx(dict(zip(DIVEYE, expected, strict=True)))


def test_a_flat_series_is_finite():
    assert np.isfinite(list(diveye_features(np.full(30, 2.0)).values())).all()
