"""Speed, measured through the interfaces that users call. Run `scripts/benchmark`."""

from collections.abc import Callable
from time import perf_counter

Row = tuple[str, str]
"""What was measured, and its figure."""


def seconds(action: Callable[[], object]) -> float:
    began = perf_counter()
    action()
    return perf_counter() - began
