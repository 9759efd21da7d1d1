"""Waits for a condition rather than for a time."""

import time
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")


def until(probe: Callable[[], Value | None], seconds: float = 20) -> Value:
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still {value!r} after {seconds} s")
        time.sleep(0.04)
    return value
