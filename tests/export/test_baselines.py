import csv
import json

import numpy as np
import pytest

from harness.texts import AI, HUMAN, MANUAL, generated
from tellmark.binoculars import PARTNERS, Binoculars
from tellmark.features import DIVEYE, statistics
from tellmark.preparation import ensure_bundle
from tellmark.scorer import Scorer
from tellmark_export.evaluation import fitted
from tellmark_export.evaluation.detectors import METRICS


def test_biscope_s_features_are_of_the_two_losses_over_the_text_s_ends():
    signals = np.zeros((20, 5), np.float32)
    signals[:, 0], signals[:, 4] = np.arange(20), -np.arange(20)
    features = fitted.biscope_features(signals)
    assert len(features) == 72
    assert features[:3] == [10.5, 19, 2]
    assert features[-8:] == [18.5, 19, 18, 0.5, -18.5, -18, -19, 0.5]


def test_cross_validation_keeps_a_group_together():
    # Each row has a twin in its group, and nothing else predicts its answer.
    chance = np.random.default_rng(0)
    rows, answers = chance.normal(size=(200, 3)).repeat(2, 0), (chance.random(200) < 0.5).repeat(2)
    scores = fitted.cross_validate(fitted.forest, rows, answers, np.arange(200).repeat(2))
    assert np.mean((scores > 0.5) == answers) < 0.65


def test_evaluate_boosts_a_column_of_scores_and_ablates(tellmark, tmp_path):
    rows = [(text, "human", "", f"0,{n % 5}") for n, text in enumerate(MANUAL[:20])]
    rows += [(text, "ai", "ab"[n % 2], "0,9") for n, text in enumerate(generated(20))]
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("text", "label", "generator", "Other"), *rows])
    options = ["a.csv", "--cache", "kept", "--json", "--detectors"]
    done = tellmark("evaluate", *options, "lrr,biscope", "--scores", "Other", "--ablate")
    figures = json.loads(done.stdout)
    assert list(figures) == ["lrr", "biscope", "diveye-cv", "Other", "Other+diveye"]
    assert figures["Other"]["auroc"] == figures["Other"]["f1"] == 1
    assert figures["biscope"]["auroc"] > 0.8
    assert figures["lrr"].keys() >= {"caught_at_1", "caught_at_5", "ai_accuracy", "other_accuracy"}
    assert tuple(figures["diveye-cv"]["features"]) == DIVEYE
    each = json.loads(
        tellmark("evaluate", *options, "diveye-cv", "--raw", "--each-generator").stdout
    )
    assert {name: own["positives"] for name, own in each.items()} == {
        "diveye-cv, a": 10,
        "diveye-cv, b": 10,
    }
    assert "Line 2 has nothing" in tellmark("evaluate", "a.csv", "--scores", "x", status=1).stderr


@pytest.mark.slow
def test_every_metric_agrees_with_pytorch():
    from harness.reference import Reference

    scorer, binoculars = Scorer(ensure_bundle("gpt2")), Binoculars("gpt2")
    performer, observer = Reference(), Reference(PARTNERS["gpt2"])
    for text in AI + HUMAN:
        tokens = scorer.tokenizer.encode(text).ids
        logs, at = performer.log_probabilities(tokens).astype(float), np.arange(len(tokens))
        came, chances = logs[at, tokens], np.exp(logs)
        log_rank, means = np.log((logs >= came[:, None]).sum(1)), (chances * logs).sum(1)
        variance = ((chances * logs**2).sum(1) - means**2).sum()
        expected = {
            "log-perplexity": -came.mean(),
            "log-rank": log_rank.mean(),
            "entropy": -means.mean(),
            "lrr": -came.sum() / log_rank.sum(),
        }
        signals = scorer.score(tokens).signals
        found = {name: statistics(signals)[own] for name, (own, _) in METRICS.items()}
        assert {name: found[name] for name in expected} == pytest.approx(expected, rel=0.03)
        curvature = (came - means).sum() / np.sqrt(variance)
        assert found["fast-detectgpt"] == pytest.approx(curvature, abs=0.25)
        cross_entropy = -(np.exp(observer.log_probabilities(tokens)) * logs).sum(1).mean()
        assert binoculars(tokens) == pytest.approx(-came.mean() / cross_entropy, rel=0.02)
        echo = -logs[at, [scorer.manifest.start_token, *tokens[:-1]]][len(tokens) // 10 :]
        assert fitted.biscope_features(signals)[4] == pytest.approx(echo.mean(), rel=0.02)
