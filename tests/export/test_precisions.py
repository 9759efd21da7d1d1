"""The GPU's graph and batching. The CPU runs both, and a GPU does too where there is one."""

import threading

import numpy as np
import pytest

from harness.texts import AI, HUMAN, MANUAL
from tellmark import Detector, devices
from tellmark.preparation import ExportOrder, ensure_bundle, export
from tellmark.scorer import Scorer

needs_gpu = pytest.mark.skipif(not devices.has_gpu(), reason="needs an NVIDIA GPU")
TEXTS = AI + HUMAN + MANUAL[:45]


def verdicts(detector):
    return np.array([each.verdict for each in detector.detect(TEXTS).paragraphs])


@pytest.mark.parametrize("precision", ["float16", pytest.param("float32", marks=pytest.mark.slow)])
def test_the_shipped_classifier_holds_in_floats(precision, detector, home, monkeypatch):
    monkeypatch.setenv("TELLMARK_HOME", home["TELLMARK_HOME"])
    assert export(ExportOrder(model="gpt2", precision=precision)).manifest.error < 0.01
    exact = Detector(device="cpu")
    assert exact.status().precision == precision
    assert np.mean(verdicts(exact) == verdicts(detector)) >= 0.98


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
def test_padding_and_neighbours_do_not_move_a_window(device):
    scorer = Scorer(ensure_bundle("gpt2", devices.choose_device(device)))
    windows = [scorer.tokenizer.encode(text).ids for text in (AI[0], "A few words.", HUMAN[0])]
    for tokens, batched in zip(windows, scorer.score_batch(windows), strict=True):
        alone = scorer.score(tokens)
        assert batched.states.shape == alone.states.shape
        assert abs(np.mean(batched.signals[:, 0] - alone.signals[:, 0])) < 0.02


@needs_gpu
def test_a_gpu_is_picked_unasked_and_agrees_with_the_cpu(detector):
    assert detector.status().provider == devices.CUDA
    assert np.mean(verdicts(detector) == verdicts(Detector(device="cpu"))) >= 0.98


@pytest.mark.skipif(devices.has_gpu(), reason="needs CUDA to fail")
def test_a_gpu_whose_libraries_do_not_load_is_explained_once(monkeypatch, capfd):
    monkeypatch.setattr(devices, "has_gpu", lambda: True)
    monkeypatch.setattr(devices, "_given_up", threading.Event())
    assert {Detector().status().provider for _ in range(2)} == {devices.CPU}
    (line,) = capfd.readouterr().err.splitlines()
    assert "Using the CPU" in line and "[cuda]" in line


@pytest.mark.skipif(devices.has_gpu(), reason="needs CUDA to fail")
def test_a_gpu_that_cannot_run_the_graph_gives_way_to_the_cpu(home, monkeypatch, capfd):
    monkeypatch.setenv("TELLMARK_HOME", home["TELLMARK_HOME"])
    monkeypatch.setattr(devices, "cuda_fault", lambda: None)
    monkeypatch.setattr(devices, "_given_up", threading.Event())
    assert Detector(device="cuda").status().provider == devices.CPU
    said = capfd.readouterr().err
    assert said.count("Using the CPU") == 1 and "Traceback" not in said
