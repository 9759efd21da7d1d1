"""The rewriter is llama.cpp in the slow tests, and a stand-in for its faults."""

import csv
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.rewriter import NAME, borrowed_classifier
from harness.server import Server, free_port
from harness.site import Resource
from harness.texts import AI, HUMAN, MANUAL, generated
from harness.waiting import until
from tellmark import DeepSettings, Detector, TellmarkError
from tellmark.deep import rewriter as client
from tellmark.deep.card import find_deep_card
from tellmark.deep.rewriter import Rewriter
from tellmark.limits import MAX_DEEP_WAITING

PATH = "/v1/chat/completions"


def completion(text, model=NAME, finish="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return Resource(json.dumps({"model": model, "choices": [choice]}), "application/json")


def test_it_is_off_until_configured(server):
    assert server.http.get("/v1/status").json()["deep"] is None
    reply = server.http.post("/v1/detect", json={"text": AI[0], "deep": True})
    assert reply.json()["error"]["code"] == "no_rewriter"


@pytest.mark.parametrize(
    ("address", "model"),
    [
        ("https://rewriter.invalid/v1", NAME),
        ("http://127.0.0.1.invalid/v1", NAME),
        ("http://127.0.0.1@rewriter.invalid/v1", NAME),
        ("http://127.0.0.1:1/v1", "large:120b-cloud"),
    ],
)
def test_another_computer_needs_consent(address, model):
    with pytest.raises(TellmarkError, match="--send-text-off-this-machine"):
        Rewriter(address, model)
    assert Rewriter(address, model, allow_remote=True).remote


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Resource("Zanzibar", status=500), "HTTP 500"),
        (Resource("", status=307, headers={"Location": "/elsewhere"}), "HTTP 307"),
        (Resource("<p>A web page"), "chat completion"),
        (Resource("{}", "application/json"), "chat completion"),
        (Resource('{"choices": [', headers={"Content-Length": "99"}), "broke off"),
        (Resource("", gate=threading.Event()), "took over"),
        (completion("Words.", model="another"), "The rewriter is another"),
    ],
)
def test_a_rewriter_s_fault_is_named(reply, cause, site, monkeypatch):
    monkeypatch.setattr(client, "MAX_REWRITER_SECONDS", 2)
    # A proxy would be sent the text.
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    monkeypatch.delenv("no_proxy", raising=False)
    site.add(reply, PATH)
    with pytest.raises(TellmarkError, match=cause) as raised:
        Rewriter(f"http://127.0.0.1:{site.port}", NAME).restate(AI[0], "C2")
    assert site.requests == [f"POST {PATH}"] and "Zanzibar" not in str(raised.value)


def test_an_absent_rewriter_fails_the_scan_with_one_line(tellmark):
    address = f"http://127.0.0.1:{free_port()}"
    done = tellmark("scan", "-", "--deep", "--rewriter", address, input=AI[0], status=1)
    assert "Check that it is running" in done.stderr.splitlines()[-1]


def test_a_deep_classifier_refuses_another_scorer():
    with pytest.raises(TellmarkError, match="--kind deep"):
        find_deep_card("smollm2-135m", None)


def test_stuck_deep_checks_delay_nothing_and_a_rejection_keeps_the_verdict(site, tmp_path):
    reply = completion("It was", finish="length")
    reply.gate = threading.Event()
    address = site.add(reply, PATH, "127.0.0.1").removesuffix(PATH)
    options = ["--rewriter", address, "--deep-classifier", str(borrowed_classifier(tmp_path))]
    request = {"text": AI[0], "deep": True}
    with Server(*options) as server, ThreadPoolExecutor(MAX_DEEP_WAITING + 1) as clients:
        try:
            asked = [
                clients.submit(server.http.post, "/v1/detect", json=request)
                for _ in range(MAX_DEEP_WAITING + 1)
            ]
            (refused,) = until(lambda: [each for each in asked if each.done()])
            assert refused.result().status_code == 503
            assert server.detect(text=HUMAN[0])["document"]["verdict"] == "human"
        finally:
            reply.gate.set()
        asked.remove(refused)
        (paragraph,) = asked[0].result().json()["paragraphs"]
        assert paragraph["verdict"] == "ai" and "cut off" in paragraph["deep"]["error"]["message"]
        assert all(each.result().is_success for each in asked) and len(site.requests) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("restatement", "metric"),
    [
        ("C1", "fast-detectgpt"),
        ("C2", "binoculars"),
        ("E1", "fast-detectgpt"),
        ("E2", "binoculars"),
    ],
)
def test_a_real_rewriter_gives_each_restatement(restatement, metric, rewriter, detector, tmp_path):
    folder = borrowed_classifier(tmp_path, restatement=restatement, metric=metric)
    report = Detector(deep=DeepSettings(rewriter, folder)).detect(AI, deep=True)
    plain = detector.detect(AI)
    assert [each.levels for each in report.paragraphs] == [each.levels for each in plain.paragraphs]
    accepted = [each.deep for each in report.paragraphs if not each.deep.error]
    assert accepted
    for deep in accepted:
        assert deep.restatement
        assert 1 >= deep.probabilities[1] >= deep.probabilities[2] >= deep.probabilities[3] >= 0


@pytest.mark.slow
def test_a_real_rewriter_of_another_name_is_refused(rewriter):
    with pytest.raises(TellmarkError, match=f"The rewriter is {NAME}"):
        Detector(deep=DeepSettings(rewriter)).detect(AI[0], deep=True)


@pytest.mark.slow
def test_a_deep_classifier_is_trained_measured_and_used(rewriter, tellmark, tmp_path):
    human = sorted((text for text in MANUAL if text.isascii()), key=len)[:36]
    rows = [(text, "human") for text in human] + [(text, "generated") for text in generated(36)]
    (tmp_path / "a.jsonl").write_text(
        "\n".join(json.dumps({"text": t, "label": k}) for t, k in rows)
    )
    shared = ["a.jsonl", "--rewriter", rewriter, "--cache", "kept"]
    tellmark("train", *shared, "--kind", "deep", "--rewriter-model", NAME, "--out", "own")
    names = "fast-detectgpt,2d,tellmark+content"
    done = tellmark("evaluate", *shared, "--deep-classifier", "own", "--detectors", names, "--json")
    figures = json.loads(done.stdout)
    assert figures["2d"]["auroc"] >= figures["fast-detectgpt"]["auroc"] - 0.05
    assert figures["tellmark+content"]["auroc"] > 0.95
    deep = ["--deep", "--rewriter", rewriter, "--deep-classifier", "own"]
    done = tellmark("scan", "-", *deep, "--csv", "-", input="\n\n".join(AI))
    (row,) = csv.DictReader(done.stdout.splitlines())
    assert row["verdict"] == "ai" and 0 < float(row["deep_probability"]) < 1
