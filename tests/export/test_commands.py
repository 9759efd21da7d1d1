import csv
import json
import subprocess

import pytest

from harness.server import TELLMARK
from harness.texts import AI, HUMAN, MANUAL, generated
from harness.waiting import until
from tellmark import Detector


def write(path, rows):
    """As a spreadsheet would: semicolons, a byte-order mark and capitals."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Text", "Label"), *rows])


def test_evaluate_compares_detectors_and_draws_plots(tellmark, tmp_path):
    write(
        tmp_path / "a.csv", [(t, "human") for t in MANUAL[:20]] + [(t, "AI") for t in generated(10)]
    )
    options = ["--detectors", "tellmark,diveye,log-rank", "--cache", "kept", "--documents", "all"]
    figures = json.loads(
        tellmark("evaluate", "a.csv", *options, "--json", "--plots", "plots").stdout
    )
    assert list(figures) == ["tellmark", "diveye", "log-rank"]
    assert figures["tellmark"]["auroc"] > 0.95
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {"roc.png", "calibration.png"}
    again = tellmark("evaluate", "a.csv", *options)
    assert "| tellmark " in again.stdout and "Scoring" not in again.stderr
    traps = json.loads(tellmark("evaluate", "a.csv", "--traps", "--json").stdout)
    assert traps["tellmark"]["traps"]["zero-width spaces"]["changed"] == 0


def test_recalibrating_raises_thresholds_on_text_that_was_being_flagged(
    tellmark, tmp_path, detector
):
    texts = generated(130)
    write(tmp_path / "ours.csv", [(text, "") for text in texts])
    tellmark("train", "ours.csv", "--recalibrate", "--out", "own")
    flagged = [
        sum(each.verdict == "ai" for each in judge.detect(texts[:20]).paragraphs)
        for judge in (detector, Detector(classifier=tmp_path / "own"))
    ]
    assert flagged[0] > 15 and flagged[1] <= 2


def test_a_bad_label_names_its_line(tellmark, tmp_path):
    write(tmp_path / "a.csv", [(AI[0], "generated"), (HUMAN[0], "person")])
    assert "Line 3 has the label 'person'" in tellmark("evaluate", "a.csv", status=1).stderr


@pytest.mark.slow
def test_train_makes_a_classifier_that_serves(tellmark, tmp_path):
    human = [text for text in MANUAL if text not in HUMAN][:120]
    write(
        tmp_path / "a.csv",
        [(t, "human") for t in human] + [(t, "generated") for t in generated(120)],
    )
    tellmark("train", "a.csv", "--out", "own")
    card = (tmp_path / "own/classifier.json").read_bytes()
    with subprocess.Popen([*TELLMARK, "train", "a.csv", "--out", "own"], cwd=tmp_path) as killed:
        until((tmp_path / ".own.draft").exists, 120)
        killed.kill()
    assert (tmp_path / "own/classifier.json").read_bytes() == card
    assert "Scoring 2" not in tellmark("train", "a.csv", "--out", "own").stderr
    ai, person = Detector(classifier=tmp_path / "own").detect([AI[0], HUMAN[0]]).paragraphs
    assert ai.probability > 0.5 > person.probability
