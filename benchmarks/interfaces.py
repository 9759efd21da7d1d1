"""Every interface on every size of text, up to the verdicts."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks import Row, seconds
from benchmarks.race import Race, Way, fresh, timed
from harness.browser import Browser
from harness.chromium import Chromium
from harness.documents import p, page
from harness.server import TELLMARK, Server
from harness.site import Site
from tellmark import Detector

SIZES = {"a paragraph": (1, 9), "a review": (8, 5), "a paper": (70, 2), "ten papers": (700, 1)}
"""Paragraphs, and rounds."""


def measure() -> Iterator[Row]:
    race = Race()

    def at_each_size(interface: str, way: Way, *names: str) -> Iterator[Row]:
        for name in names or SIZES:
            size, rounds = SIZES[name]
            yield f"{interface}, {name}", race.run(way, (fresh(size) for _ in range(rounds)))

    yield from at_each_size("Python", timed(Detector().detect))
    starting = min(_scan([""]) for _ in range(3))
    yield "`scan`, an empty file", f"{starting:.1f} s"
    yield from at_each_size("`scan`", _scan, "a paragraph", "a review")
    after_start = "`scan`, after its start"
    yield from at_each_size(
        after_start, lambda texts: _scan(texts) - starting, "a paper", "ten papers"
    )

    with Server() as server, ThreadPoolExecutor(16) as clients:
        whole = timed(lambda texts: server.detect(paragraphs=texts))
        yield from at_each_size("HTTP", whole)
        short = ([" ".join(text.split()[:46]) for text in fresh(40)] for _ in range(3))
        yield "HTTP, 40 paragraphs of 46 words", race.run(whole, short)
        long = ([" ".join(fresh(6)) for _ in range(5)] for _ in range(3))
        yield "HTTP, 5 paragraphs of 500 words", race.run(whole, long)
        each = timed(lambda texts: list(clients.map(lambda text: server.detect(text=text), texts)))
        yield (
            "HTTP, a paragraph each from 16 clients",
            race.run(each, (fresh(32) for _ in range(3))),
        )

        browser = Chromium()
        try:
            with Site() as site:
                browser.close_other_tabs()
                browser.configure(port=server.port)
                yield from at_each_size("The extension", partial(_mark, browser, site))
        finally:
            browser.driver.quit()


def _scan(texts: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text.txt")).write_text("\n\n".join(texts), "utf-8")
        command = [*TELLMARK, "scan", str(path), "--json"]
        return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def _mark(browser: Browser, site: Site, texts: list[str]) -> float:
    """From the click to the page's verdict."""
    browser.open(site.add(page(p(*texts))))
    time.sleep(0.5)
    began = browser.press_button()
    # Asking the browser costs a core much, so the last paragraph's tint is awaited in the page.
    browser.driver.set_script_timeout(900)
    browser.run(
        """const last = document.body.querySelector("p:last-of-type");
        const tinted = () => [...CSS.highlights.values()].some((highlight) =>
          [...highlight].some((range) => range.startContainer.parentNode === last));
        return new Promise((done) => setInterval(() => tinted() && done(), arguments[0]));""",
        10 + len(texts) // 2,
    )
    browser.finished()
    return time.time() - began
