"""How long a refusal takes, and how time and memory grow below the limits."""

import threading
from collections.abc import Callable, Iterator
from functools import partial

import psutil

from benchmarks import Row, seconds
from harness.oversized import PAST_LIMITS
from harness.server import Server

_SHAPES: dict[str, Callable[[int], str]] = {
    "100,000 characters without a space": lambda times: "x" * 100_000 * times,
    "10,000 one-word lines": lambda times: "word\n" * 10_000 * times,
    "10,000 one-word paragraphs": lambda times: "word\n\n" * 10_000 * times,
}


def measure() -> Iterator[Row]:
    with Server() as server:
        server.http.post("/v1/read", content=b"The parser's process is started.")
        for name, (path, body) in PAST_LIMITS.items():
            yield f"Refusing {name}", _cost(server, partial(server.http.post, path, **body()))
    for name, shape in _SHAPES.items():
        with Server() as server:
            costs = [_cost(server, partial(server.detect, text=shape(times))) for times in (1, 10)]
        yield name, "; ten times that, ".join(costs)


def _cost(server: Server, action: Callable[[], object]) -> str:
    """Seconds, and the growth of the server's and its workers' memory at its peak."""
    own = psutil.Process(server.process.pid)
    processes, done = [own, *own.children()], threading.Event()

    def resident() -> int:
        return sum(each.memory_info().rss for each in processes)

    def watch() -> None:
        while not done.wait(0.01):
            sizes.append(resident())

    sizes = [resident()]
    threading.Thread(target=watch, daemon=True).start()
    took = seconds(action)
    done.set()
    return f"{took:.2f} s and {(max(sizes) - sizes[0]) / 1e6:.0f} MB"
