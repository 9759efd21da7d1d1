import pytest

from harness.server import Server
from harness.texts import AI
from harness.waiting import until
from tellmark import TellmarkError
from tellmark.settings import save_model, served_model


@pytest.mark.parametrize("model", ["distilbert/distilgpt2", "/tmp", ""])
def test_only_built_in_names_are_accepted(server, model):
    reply = server.http.post("/v1/export", json={"model": model})
    assert reply.status_code == 422 and "gpt2 or smollm2-135m" in reply.text


def test_no_web_page_can_start_one(server):
    headers = {"Origin": "https://example.com"}
    assert (
        server.http.post("/v1/export", json={"model": "gpt2"}, headers=headers).status_code == 403
    )
    assert server.http.get("/v1/export").json()["state"] == "idle"


def test_a_failed_export_leaves_the_old_scorer_answering(home, tmp_path):
    with Server(
        environment=home | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    ) as server:
        unasked = server.http.post("/v1/export", json={"model": "smollm2-135m"})
        assert unasked.json()["error"]["code"] == "needs_optimum"
        server.http.post("/v1/export", json={"model": "gpt2"}).raise_for_status()
        assert server.http.post("/v1/export", json={"model": "gpt2"}).status_code == 409
        until(lambda: "Could not download" in server.http.get("/v1/export").json()["message"], 60)
        assert server.detect(text=AI[0])["document"]["verdict"] == "ai"


def test_the_saved_choice_yields_to_an_option_or_a_user_s_classifier(tmp_path, monkeypatch):
    monkeypatch.setenv("TELLMARK_HOME", str(tmp_path))
    assert served_model(None, "boosted") == "gpt2"
    save_model("smollm2-135m")
    assert served_model(None, "boosted") == "smollm2-135m"
    assert served_model("gpt2", "boosted") == served_model(None, "ours") == "gpt2"
    (tmp_path / "data/settings.json").write_text("{")
    with pytest.raises(TellmarkError, match="Delete it"):
        served_model(None, "boosted")
