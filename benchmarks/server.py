"""The server's start, fairness, memory and rest."""

import subprocess
import threading
import time
from collections.abc import Iterator
from functools import partial
from statistics import median
from unittest.mock import patch

import psutil

from benchmarks import Row, seconds
from benchmarks.race import fresh
from harness.server import TELLMARK, Server
from tellmark import Detector
from tellmark.scorer import Scorer


def measure() -> Iterator[Row]:
    helps = [partial(subprocess.run, [*TELLMARK, "--help"], capture_output=True)] * 5
    yield "`tellmark --help`", f"{median(map(seconds, helps)):.2f} s"
    starts = []
    for _ in range(3):
        began = time.perf_counter()
        with Server():
            starts.append(time.perf_counter() - began)
    yield "Start, until ready", f"{median(starts):.1f} s"

    with Server() as server:
        process = psutil.Process(server.process.pid)
        paper = threading.Thread(target=partial(server.detect, paragraphs=fresh(250)))
        paper.start()
        waits = [1000 * seconds(partial(server.detect, paragraphs=fresh(1))) for _ in range(20)]
        paper.join()
        yield "One paragraph during a long job", f"{median(waits):.0f} ms (worst {max(waits):.0f})"
        yield "Resident memory after that", f"{process.memory_info().rss / 1e6:.0f} MB"
        yield "Idle", f"{process.cpu_percent(5):.1f}% of a core"
    yield "Work outside the forward pass", f"{_outside_share():.1%} of a paper's processor time"


def _outside_share() -> float:
    """A long job's runs each stay on one thread, so that thread's clock counts all of one."""
    detector, inside = Detector(), []
    score_batch = Scorer.score_batch

    def clocked(scorer: Scorer, windows: list[list[int]], alone: bool = False) -> object:
        began = time.thread_time()
        scored = score_batch(scorer, windows)
        inside.append(time.thread_time() - began)
        return scored

    with patch.object(Scorer, "score_batch", clocked):
        texts, began = fresh(70), time.process_time()
        detector.detect(texts).model_dump_json()
        return 1 - sum(inside) / (time.process_time() - began)
