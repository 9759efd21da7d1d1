import threading
from concurrent.futures import wait

from tellmark.scheduler import Scheduler


def test_a_short_request_overtakes_a_long_one_and_cancelled_work_is_dropped():
    gate, done = threading.Event(), []
    scheduler = Scheduler(lambda item, _: gate.wait() and done.append(item), workers=1)
    long = scheduler.submit(range(50))
    short = scheduler.submit(["short"])
    long[40].cancel()
    gate.set()
    wait(long + short)
    assert done.index("short") <= 2
    assert len(done) == 50 and 40 not in done
