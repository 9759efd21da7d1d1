"""Reading a PDF, and `tellmark scan` on many files."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import psutil

from benchmarks import Row, seconds
from harness.documents import two_column_pdf
from harness.server import TELLMARK, Server
from harness.texts import MANUAL, unseen_paragraphs
from tellmark.plan import plan
from tellmark.preparation import ensure_bundle
from tellmark.schema import DetectRequest
from tellmark.scorer import Scorer

PAPER_PARAGRAPHS = 130
"""Twelve pages."""
SCANNED_PARAGRAPHS = 100
ROUNDS = 3


def measure() -> Iterator[Row]:
    paper = two_column_pdf(unseen_paragraphs(PAPER_PARAGRAPHS))
    with Server() as server:
        read = partial(server.http.post, "/v1/read", content=paper)
        first, later = seconds(read), median(seconds(read) for _ in range(5))
        name = f"Reading a {len(read().json()['pages'])}-page PDF over HTTP"
        yield name, f"{later:.2f} s; a server's first, {first:.2f} s"

    texts = unseen_paragraphs(SCANNED_PARAGRAPHS)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "empty.txt").touch()
        (folder / "short").mkdir()
        for number, text in enumerate(texts):
            (folder / f"short/{number}.txt").write_text(text, "utf-8")
        starting = min(_scan(folder / "empty.txt")[0] for _ in range(3))
        rounds = [(_bare_seconds(texts), _scan(folder / "short")[0]) for _ in range(ROUNDS)]
        own = [bare / (took - starting) for bare, took in rounds]
        shares = f"{median(own):.0%} ({min(own):.0%} to {max(own):.0%}) of the bare scorer's speed"
        yield f"`scan` of {len(texts)} short files, after its start", shares
        for rows in (100, 10_000):
            # Repeats, which are scored once, so that the run takes a minute and not ten.
            lines = (json.dumps({"text": MANUAL[n % 100] + " " * (n // 100)}) for n in range(rows))
            (folder / "rows.jsonl").write_text("\n".join(lines))
            peak = _scan(folder / "rows.jsonl")[1]
            yield f"Peak memory of `scan` on {rows:,} documents", f"{peak / 1e6:.0f} MB"


def _bare_seconds(texts: list[str]) -> float:
    """Forward passes alone, on every core."""
    scorer = Scorer(ensure_bundle("gpt2"))
    windows = plan(DetectRequest(paragraphs=texts), scorer.tokenizer, ["en"]).windows
    with ThreadPoolExecutor(scorer.cores) as pool:
        return seconds(lambda: [None for _ in pool.map(scorer.score, windows)])


def _scan(path: Path) -> tuple[float, int]:
    """Seconds, and peak resident bytes."""
    began, peak = perf_counter(), 0
    process = psutil.Popen([*TELLMARK, "scan", path, "--json"], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        sleep(0.05)
    assert process.returncode == 0
    return perf_counter() - began, peak
