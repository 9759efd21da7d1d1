import threading
from concurrent.futures import wait

from tellmark.scheduler import Scheduler


def test_a_short_request_overtakes_a_long_one_and_cancelled_work_is_dropped():
    gate, done = threading.Event(), []
    scheduler = Scheduler(lambda items, _: [gate.wait() and done.append(items[0])], workers=1)
    long = scheduler.submit([str(n) for n in range(50)])
    short = scheduler.submit(["short"])
    long[40].cancel()
    gate.set()
    wait(long + short)
    assert done.index("short") <= 2
    assert len(done) == 50 and "40" not in done


def test_batches_are_of_like_length_and_cross_requests():
    started, gate, batches = threading.Event(), threading.Event(), []

    def work(items, _):
        started.set()
        gate.wait()
        batches.append(sorted(items))
        return [item.upper() for item in items]

    scheduler = Scheduler(work, workers=1, batch=2)
    scheduler.submit(["first"])
    started.wait()
    futures = scheduler.submit(["a", "bbbbbb"]) + scheduler.submit(["cccccc", "d"])
    gate.set()
    assert [future.result() for future in futures] == ["A", "BBBBBB", "CCCCCC", "D"]
    assert batches[1:] == [["a", "d"], ["bbbbbb", "cccccc"]]


def test_a_stream_of_short_requests_does_not_starve_a_long_one():
    gate, done = threading.Event(), []

    def work(items, _):
        gate.wait()
        done.extend(items)
        if items == ["short"] and len(done) < 100:
            scheduler.submit(["short"])
        return items

    scheduler = Scheduler(work, workers=1)
    scheduler.submit(["short"])
    long = scheduler.submit(["a", "b", "c"])
    gate.set()
    wait(long)
    assert done.index("c") < 8
