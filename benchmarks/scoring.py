"""The server against one PyTorch pass of GPT-2, on the same text, in turns."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from statistics import median
from time import perf_counter

import numpy as np
import psutil

from benchmarks import Row, seconds
from harness.reference import Reference
from harness.server import Server
from harness.texts import unseen_paragraphs
from tellmark.plan import plan
from tellmark.preparation import ensure_bundle
from tellmark.schema import DetectRequest
from tellmark.scorer import Scorer

ROUNDS = 5
PARAGRAPHS = 32


def measure() -> Iterator[Row]:
    scorer, reference = Scorer(ensure_bundle("gpt2")), Reference()
    seeds = count()

    def fresh(paragraphs: int = PARAGRAPHS) -> tuple[list[str], list[list[int]]]:
        texts = unseen_paragraphs(paragraphs, next(seeds))
        return texts, plan(DetectRequest(paragraphs=texts), scorer.tokenizer, ["en"]).windows

    with Server():
        pass
    began = perf_counter()
    with Server() as server, ThreadPoolExecutor(16) as clients:
        yield "Start, until ready", f"{perf_counter() - began:.1f} s"
        ways: dict[str, Callable[[list[str]], object]] = {
            "one request for a document": lambda texts: server.detect(paragraphs=texts),
            "a request for each paragraph, in turn": lambda texts: [
                server.detect(text=text) for text in texts
            ],
            "a request for each paragraph, 16 clients": lambda texts: list(
                clients.map(lambda text: server.detect(text=text), texts)
            ),
        }
        rates, ratios = defaultdict(list), defaultdict(list)
        reference.surprisal(fresh(1)[1][0])
        for _ in range(ROUNDS):
            for name, way in ways.items():
                texts, windows = fresh()
                theirs = sum(seconds(partial(reference.surprisal, each)) for each in windows)
                ours = seconds(partial(way, texts))
                rates["PyTorch"].append(sum(map(len, windows)) / theirs)
                rates[name].append(sum(map(len, windows)) / ours)
                ratios[name].append(theirs / ours)
        yield "One PyTorch pass", f"{median(rates['PyTorch']):,.0f} tokens/s"
        for name, own in ratios.items():
            spread = f"{median(own):.1f}x ({min(own):.1f} to {max(own):.1f})"
            yield f"HTTP, {name}", f"{median(rates[name]):,.0f} tokens/s, {spread}"

        paper = threading.Thread(target=partial(server.detect, paragraphs=fresh(400)[0]))
        paper.start()
        waits = [seconds(partial(server.detect, paragraphs=fresh(1)[0])) for _ in range(20)]
        paper.join()
        yield "One paragraph while 400 are being judged", f"{1000 * median(waits):.0f} ms"
        resident = psutil.Process(server.process.pid).memory_info().rss
        yield "Resident memory after all that", f"{resident / 1e6:.0f} MB"

        texts, windows = fresh()
        together = server.detect(paragraphs=texts)["paragraphs"]
    with Server() as server:
        apart = [server.detect(text=text)["paragraphs"][0] for text in texts]
    moves = [
        abs(one["features"]["mean"] - other["features"]["mean"])
        for one, other in zip(together, apart, strict=True)
    ]
    yield "Largest move of a passage's mean surprisal with neighbours", f"{max(moves):.4f} nats"
    errors = [scorer.score(each).signals[:, 0] - reference.surprisal(each) for each in windows]
    yield "Mean surprisal error", f"{np.abs(np.concatenate(errors)).mean():.3f} nats"
