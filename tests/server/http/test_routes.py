import io
import json

import jsonschema
import pytest
from PIL import Image

from harness.documents import two_column_pdf
from harness.texts import AI, HUMAN
from tellmark.limits import MAX_JSON_BYTES

TEXT = f"{AI[0]}\n\nThank you.\n\n{HUMAN[0]}"


def test_status_says_what_runs_and_how_often_it_errs(server):
    status = server.http.get("/v1/status").json()
    assert (status["state"], status["model"]) == ("ready", "gpt2")
    assert status["provider"] == f"{status['device'].upper()}ExecutionProvider"
    assert 0 < status["rates"]["1"]["paragraph"]["human"]["ai"] <= 0.01


def test_detect_answers_as_the_python_api_does(server, detector):
    reply = server.detect(text=TEXT)
    assert reply == detector.detect(TEXT).model_dump(mode="json")
    assert [TEXT[each["start"] : each["end"]] for each in reply["paragraphs"]] == TEXT.split("\n\n")
    assert [each["verdict"] for each in reply["paragraphs"]] == ["ai", "skipped", "human"]


def test_ndjson_streams_the_same_results(server):
    reply = server.http.post(
        "/v1/detect", json={"text": TEXT}, headers={"Accept": "application/x-ndjson"}
    )
    *paragraphs, last = map(json.loads, reply.text.splitlines())
    assert last | {"paragraphs": [each["paragraph"] for each in paragraphs]} == server.detect(
        text=TEXT
    )


def test_a_pdf_is_judged_and_drawn(server):
    pdf = two_column_pdf(AI)
    reply = server.http.post("/v1/file", content=pdf).json()
    assert reply["document"]["verdict"] == "ai"
    assert all(each["boxes"][0]["page"] == 1 for each in reply["paragraphs"])
    image = server.http.post("/v1/page?page=1&width=600", content=pdf).content
    assert Image.open(io.BytesIO(image)).width == pytest.approx(600, abs=1)
    assert server.http.post("/v1/page?page=9", content=pdf).status_code in (404, 422)


def test_replies_follow_the_openapi_document(server):
    spec = server.http.get("/openapi.json").json()
    for method, path, options in (
        ("get", "/v1/status", {}),
        ("post", "/v1/detect", {"json": {"text": TEXT, "explain": True}}),
        ("post", "/v1/split", {"json": {"texts": [TEXT]}}),
        ("post", "/v1/read", {"content": two_column_pdf(AI)}),
        ("post", "/v1/file", {"content": TEXT}),
    ):
        schema = spec["paths"][path][method]["responses"]["200"]["content"]["application/json"]
        reply = server.http.request(method, path, **options).json()
        jsonschema.validate(reply, schema["schema"] | {"components": spec["components"]})


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "Invalid JSON"),
        (b"\xff", 400, "Invalid JSON"),
        (b"{}", 422, '"text" or "paragraphs"'),
        (b'{"text": "a", "paragraphs": []}', 422, '"text" or "paragraphs"'),
        (b'{"text": 1}', 422, "text"),
        (b'{"txet": "a"}', 422, "txet"),
        (b'{"text": "a", "level": 0}', 422, "level"),
        (b'{"text": "a", "only": [4]}', 422, "no paragraph 4"),
        (b" " * (MAX_JSON_BYTES + 1), 413, "20 MB"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_body_gets_an_error_that_names_the_cause(server, body, status, cause):
    reply = server.http.post("/v1/detect", content=body)
    assert reply.status_code == status
    assert cause in reply.json()["error"]["message"]


def test_an_unknown_route_lists_the_routes(server):
    assert "POST /v1/detect" in server.http.get("/v1/detect").json()["error"]["message"]
