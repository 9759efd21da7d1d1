"""Past a limit, a quick refusal; and no client can spoil things for the others."""

import socket
from contextlib import ExitStack

import pytest

from harness.oversized import PAST_LIMITS
from harness.texts import AI
from harness.waiting import until
from tellmark import limits


def begin_upload(server, path, length):
    connection = socket.create_connection(("127.0.0.1", server.port))
    head = f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {length}\r\n\r\n"
    connection.sendall(head.encode() + b"{")
    return connection


@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_past_a_limit_is_refused(server, limit):
    path, body = PAST_LIMITS[limit]
    reply = server.http.post(path, **body())
    assert (reply.status_code, reply.json()["error"]["code"]) == (413, "too_large")


def test_nested_json_is_refused(server):
    assert server.http.post("/v1/detect", content=b'{"text":' + b"[" * 10**6).status_code == 400


@pytest.mark.parametrize("text", ["x" * 10**6, "word\n" * 10**5], ids=["no space", "lines"])
def test_odd_shapes_below_the_limits_are_answered(server, text):
    assert server.detect(text=text)["document"]["verdict"] == "skipped"


def test_a_full_queue_says_when_to_retry_and_empties_when_clients_leave(server):
    def ask():
        return server.http.post("/v1/detect", json={"text": AI[0]})

    with ExitStack() as stack:
        for _ in range(limits.MAX_WAITING - 1):
            stack.enter_context(begin_upload(server, "/v1/detect", 100))
        assert ask().is_success
        # Several, since one that arrives as that request ends is itself refused.
        for _ in range(5):
            stack.enter_context(begin_upload(server, "/v1/detect", 100))
        until(lambda: ask().status_code == 503)
        assert ask().headers["Retry-After"]
        assert server.http.get("/v1/status").is_success
    until(lambda: ask().is_success)
    assert "Traceback" not in server.output


def test_large_bodies_together_cannot_fill_the_memory(server):
    large = b"%PDF-" + bytes(10 << 20)

    def is_refused():
        with ExitStack() as stack:
            for _ in range(limits.MAX_HELD_BYTES // limits.MAX_FILE_BYTES):
                size = limits.MAX_FILE_BYTES
                stack.enter_context(begin_upload(server, "/v1/read", size)).sendall(
                    bytes(size - 2**20)
                )
            assert server.detect(text=AI[0])["document"]["verdict"] == "ai"
            return server.http.post("/v1/read", content=large).status_code == 503

    # Tried again if it overtakes the end of an upload, which is then the one refused.
    until(is_refused, 60)
    until(lambda: server.http.post("/v1/read", content=large).status_code == 422)
