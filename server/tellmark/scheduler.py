"""Shares the scorer fairly among requests, a window at a time."""

import heapq
import itertools
import threading
from collections.abc import Callable, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Sized)
Result = TypeVar("Result")

# A batch's fellows are sought among this many batches' worth of the queue's front.
_LOOKAHEAD = 4


class Scheduler(Generic[Item, Result]):
    """A request's nth item runs n turns from now, so a short request overtakes a long one.

    `work` gets the item whose turn it is with up to `batch - 1` others, from any request, that
    are nearest to it in length. It is also told whether they are the only ones about.
    """

    def __init__(
        self, work: Callable[[list[Item], bool], list[Result]], workers: int, batch: int = 1
    ) -> None:
        self._work = work
        self._batch = batch
        self._pool = ThreadPoolExecutor(workers, "tellmark-scorer")
        self._lock = threading.Lock()
        self._queue: list[tuple[int, bool, int, Item, Future[Result]]] = []
        self._arrivals = itertools.count()
        self._turn = 0
        self._running = 0

    def submit(self, items: Sequence[Item]) -> list[Future[Result]]:
        """Cancelling a future drops its item."""
        futures: list[Future[Result]] = [Future() for _ in items]
        with self._lock:
            # Newcomers lead the next turn. If they joined this one, a stream of short requests
            # would never let it end.
            for at, (item, future) in enumerate(zip(items, futures, strict=True)):
                place = (self._turn + 1 + at, at > 0, next(self._arrivals))
                heapq.heappush(self._queue, (*place, item, future))
        # The pool is first come, first served, so it is given turns rather than items.
        for _ in items:
            self._pool.submit(self._take_turn)
        return futures

    def _take_turn(self) -> None:
        with self._lock:
            if not (batch := self._next_batch()):
                return
            alone = not self._running and not self._queue
            self._running += 1
        try:
            try:
                results = self._work([item for item, _ in batch], alone)
            finally:
                with self._lock:
                    self._running -= 1
        except Exception as error:
            for _, future in batch:
                future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)

    def _next_batch(self) -> list[tuple[Item, Future[Result]]]:
        count = min(len(self._queue), 1 + _LOOKAHEAD * (self._batch - 1))
        front = [heapq.heappop(self._queue) for _ in range(count)]
        if not front:
            return []
        self._turn, length = front[0][0], len(front[0][3])
        front.sort(key=lambda entry: abs(len(entry[3]) - length))
        for entry in front[self._batch :]:
            heapq.heappush(self._queue, entry)
        return [
            (item, future)
            for _, _, _, item, future in front[: self._batch]
            if future.set_running_or_notify_cancel()
        ]
