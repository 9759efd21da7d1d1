"""Shares the cores fairly among requests, a window at a time."""

import heapq
import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Scheduler(Generic[Item, Result]):
    """A request's nth item runs n turns from now, so a short request overtakes a long one.

    `work` is also told whether its item is the only one about.
    """

    def __init__(self, work: Callable[[Item, bool], Result], workers: int) -> None:
        self._work = work
        self._pool = ThreadPoolExecutor(workers, "tellmark-scorer")
        self._lock = threading.Lock()
        self._queue: list[tuple[int, int, Item, Future[Result]]] = []
        self._arrivals = itertools.count()
        self._turn = 0
        self._running = 0

    def submit(self, items: Sequence[Item]) -> list[Future[Result]]:
        """Cancelling a future drops its item."""
        futures: list[Future[Result]] = [Future() for _ in items]
        with self._lock:
            for turn, (item, future) in enumerate(zip(items, futures, strict=True), self._turn):
                heapq.heappush(self._queue, (turn, next(self._arrivals), item, future))
        # The pool is first come, first served, so it is given turns rather than items.
        for _ in items:
            self._pool.submit(self._take_turn)
        return futures

    def _take_turn(self) -> None:
        with self._lock:
            self._turn, _, item, future = heapq.heappop(self._queue)
            if not future.set_running_or_notify_cancel():
                return
            alone = not self._running and not self._queue
            self._running += 1
        try:
            try:
                result = self._work(item, alone)
            finally:
                with self._lock:
                    self._running -= 1
        except Exception as error:
            future.set_exception(error)
        else:
            future.set_result(result)
