import gzip

import numpy as np
import pytest
import xgboost

from tellmark.classifier import trees
from tellmark.classifier.locate import find_classifier
from tellmark.classifier.odds import probability
from tellmark.preparation import ensure_compiled


@pytest.mark.parametrize("name", ["boosted", "diveye"])
@pytest.mark.parametrize("compiled", [True, False])
def test_both_runners_agree_with_xgboost(name, compiled, monkeypatch):
    folder, card = find_classifier("gpt2", name)
    if not compiled:
        monkeypatch.setenv("PATH", "")
    elif not trees.toolchain():
        pytest.skip("needs a C compiler")
    ensure_compiled(folder)
    running = trees.Trees(folder)
    assert running.compiled == compiled
    low, high = np.array([(usual.low, usual.high) for usual in card.features.values()]).T
    rows = np.random.default_rng(0).normal((low + high) / 2, high - low, (500, len(low)))
    found = probability(running.margins(rows.astype(np.float32)))
    for stage in range(trees.STAGES):
        forest = bytearray(gzip.decompress(trees.forest_path(folder, stage).read_bytes()))
        expected = xgboost.Booster(model_file=forest).inplace_predict(rows.astype(np.float32))
        assert np.abs(found[:, stage] - expected).max() < 1e-5
