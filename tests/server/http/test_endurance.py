import itertools
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from harness.browser import program
from harness.documents import two_column_pdf
from harness.server import Server
from harness.texts import unseen_paragraphs

pytestmark = pytest.mark.slow


def test_schemathesis_finds_no_server_error(tmp_path):
    # Without a network or a model to export, whatever exports it starts fail at once.
    with Server(environment={"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}) as server:
        command = [program("schemathesis"), "run", f"{server.address}/openapi.json", "--seed", "0"]
        checks = ["--checks", "not_a_server_error,response_schema_conformance"]
        # A valid export would set Optimum up, so that route gets only invalid requests.
        for scope in (
            ["--exclude-operation-id", "export"],
            ["--include-operation-id", "export", "--mode", "negative"],
        ):
            done = subprocess.run(
                [*command, *checks, *scope], capture_output=True, text=True, cwd=tmp_path
            )
            assert done.returncode == 0, done.stdout
        assert "Traceback" not in server.output


def test_sixteen_clients_meet_no_error_and_memory_stays_flat(minutes):
    seeds, end = itertools.count(), time.monotonic() + 60 * minutes

    def client(number):
        while time.monotonic() < end:
            texts = unseen_paragraphs(1 + number % 4, next(seeds))
            if number % 8:
                server.detect(paragraphs=texts, explain=number % 2 == 1)
            else:
                server.http.post("/v1/file", content=two_column_pdf(texts)).raise_for_status()

    with Server() as server, ThreadPoolExecutor(16) as pool:
        clients, sizes = [pool.submit(client, number) for number in range(16)], []
        for _ in range(10):
            time.sleep(6 * minutes)
            sizes.append(psutil.Process(server.process.pid).memory_info().rss >> 20)
        assert [each.exception() for each in clients] == [None] * 16
    print(f"{next(seeds)} requests; resident MB: {sizes}")
    # The cache of recent scores grows until it reaches its limit.
    assert sizes[-1] - sizes[4] < 30
