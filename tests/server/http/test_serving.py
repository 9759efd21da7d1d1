import os
import signal
from concurrent.futures import ThreadPoolExecutor

import anyio
import httpx
import psutil
import pytest
from starlette.responses import Response

from harness.server import Server
from harness.texts import AI, unseen_paragraphs
from harness.waiting import until
from tellmark.bundle import GRAPH, MANIFEST
from tellmark.http.guard import Guard


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "chrome-extension://abcdefghijklmnop"}, 200),
        ({"Origin": "moz-extension://0b1c-22"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Origin": "https://example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Host": "example.com"}, 403),
        ({"Host": "127.0.0.1.example.com"}, 403),
    ],
)
def test_only_scripts_extensions_and_its_own_page_are_served(server, headers, status):
    reply = server.http.post("/v1/detect", json={"text": "Hello"}, headers=headers)
    assert reply.status_code == status
    assert "access-control-allow-origin" not in reply.headers


def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_busy_port_gets_one_line(server, tellmark):
    (line,) = tellmark("serve", "--port", server.port, status=1).stderr.splitlines()
    assert f"Port {server.port} is in use" in line


def test_others_are_answered_during_a_long_job_and_leaving_frees_the_server(server):
    process = psutil.Process(server.process.pid)
    job = {"paragraphs": unseen_paragraphs(3000, seed=3)}
    streamed = {"Accept": "application/x-ndjson"}
    with server.http.stream("POST", "/v1/detect", json=job, headers=streamed) as reply:
        assert "paragraph" in next(lines := reply.iter_lines())
        assert server.detect(paragraphs=unseen_paragraphs(1, seed=4))["document"]["words"]
        assert "paragraph" in next(lines)
    until(lambda: process.cpu_percent(0.3) < 5)
    with pytest.raises(httpx.ReadTimeout):
        server.http.post("/v1/detect", json=job, timeout=2)
    until(lambda: process.cpu_percent(0.3) < 5)


def test_a_later_start_needs_no_network_and_no_compiler(server):
    with Server(environment={"HF_HUB_OFFLINE": "1", "HF_HOME": os.devnull, "PATH": ""}) as bare:
        assert bare.settled()["trees"] == "interpreted"
        assert bare.detect(text=AI[0])["document"] == server.detect(text=AI[0])["document"]


def test_a_first_run_without_the_model_says_why(tmp_path):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "TELLMARK_HOME": str(tmp_path)}
    failing = Server(environment=offline)
    try:
        assert "Could not download" in failing.settled()["message"]
        assert failing.http.post("/v1/detect", json={"text": "a"}).status_code == 503
    finally:
        failing.stop()


@pytest.mark.parametrize("damage", ["truncated", "outdated"])
def test_a_damaged_bundle_is_made_again(damage, home, tmp_path):
    (bundle,) = tmp_path.glob("home/cache/bundles/gpt2/cpu-*")
    if damage == "truncated":
        (bundle / GRAPH).write_bytes(b"cut short")
    else:
        (bundle / MANIFEST).write_text('{"format": 1}')
    with Server(environment=home) as mended:
        until(lambda: "Load unpacked" in mended.output)
        assert "Surprisal error" in mended.output and "newer Treelite" not in mended.output
        assert mended.detect(text=AI[0])["document"]["verdict"] == "ai"


def test_ctrl_c_under_load_ends_it_quietly():
    with Server() as busy, ThreadPoolExecutor(4) as clients:
        jobs = [{"paragraphs": unseen_paragraphs(3000, seed)} for seed in range(4)]
        asked = [clients.submit(busy.http.post, "/v1/detect", json=job) for job in jobs]
        until(lambda: psutil.Process(busy.process.pid).cpu_percent(0.3) > 20)
        busy.process.send_signal(signal.SIGINT)
        assert busy.process.wait(30) == 130
        assert "Traceback" not in busy.output
        assert {each.result().json()["error"]["code"] for each in asked} == {"stopping"}


def test_beyond_loopback_needs_a_token(tellmark):
    assert "TELLMARK_TOKEN" in tellmark("serve", "--host", "0.0.0.0", status=1).stderr
    token = "a secret of some length"
    with Server(environment={"TELLMARK_TOKEN": token}) as guarded:
        for headers, status in (
            ({}, 401),
            ({"Authorization": "Bearer wrong"}, 401),
            ({"Authorization": f"Bearer {token}"}, 200),
            ({"Authorization": f"Bearer {token}", "Origin": "https://example.com"}, 403),
        ):
            reply = guarded.http.get("/v1/status", headers={"Host": "example.net", **headers})
            assert reply.status_code == status


def test_another_computer_cannot_claim_to_be_loopback():
    async def status():
        transport = httpx.ASGITransport(Guard(Response(), "secret"), client=("192.0.2.1", 1))
        async with httpx.AsyncClient(transport=transport) as client:
            return (await client.get("http://127.0.0.1/")).status_code

    assert anyio.run(status) == 401
