"""What a reader waits for, timed by the page's own clock in both browsers."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from statistics import median

from benchmarks import Row
from benchmarks.files import PAPER_PARAGRAPHS
from harness.browser import Browser
from harness.chromium import Chromium
from harness.documents import p, page, two_column_pdf
from harness.firefox import Firefox
from harness.server import Server
from harness.site import Site
from harness.texts import unseen_paragraphs

ROUNDS = 3
_SEEDS = count()
# Resolves with the times of the first tint and of the last in view.
_WATCH = """
window.marks = new Promise((resolve) => {
  const wanted = [...document.querySelectorAll("p")].filter((p) => {
    const { top, bottom } = p.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  let first;
  const timer = setInterval(() => {
    const ranges = [...CSS.highlights.values()].flatMap((highlight) => [...highlight]);
    const marked = new Set(ranges.map((range) => range.startContainer.parentNode));
    if (wanted.some((p) => marked.has(p))) first ??= Date.now();
    if (!wanted.every((p) => marked.has(p))) return;
    clearInterval(timer);
    resolve([first, Date.now()]);
  }, 10);
});
"""
# Firefox does not report long tasks, so both are measured by how late a timer runs.
_WATCH_STALLS = """
let last = performance.now();
window.stall = 0;
setInterval(() => {
  window.stall = Math.max(window.stall, performance.now() - last - 4);
  last = performance.now();
}, 4);
"""
_OPEN_PDF = """
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([new Uint8Array(arguments[0])], "paper.pdf"));
const began = Date.now();
dispatchEvent(new DragEvent("drop", { dataTransfer }));
return new Promise((resolve) => {
  setInterval(() => CSS.highlights.size && resolve(Date.now() - began), 10);
});
"""


def measure() -> Iterator[Row]:
    with Server() as server, Site() as site:
        for kind in (Chromium, Firefox):
            browser = kind()
            try:
                browser.close_other_tabs()
                browser.configure(port=server.port)
                waits = defaultdict(list)
                for _ in range(ROUNDS):
                    for name, milliseconds in _round(browser, site):
                        waits[name].append(milliseconds)
                for name, own in waits.items():
                    yield f"{kind.__name__}: {name}", f"{median(own):.0f} ms (worst {max(own):.0f})"
            finally:
                browser.driver.quit()


def _round(browser: Browser, site: Site) -> Iterator[tuple[str, float]]:
    def fresh(paragraphs: int) -> list[str]:
        return unseen_paragraphs(paragraphs, next(_SEEDS))

    def click(address: str) -> list[float]:
        browser.open(address)
        time.sleep(1)
        browser.run(_WATCH)
        began = browser.press_button()
        return [at - 1000 * began for at in browser.run("return marks")]

    article = site.add(page(p(*fresh(30))))
    yield from zip(("first mark", "viewport marked"), click(article), strict=True)
    browser.finished()
    yield "viewport of a revisited page", click(article)[1]

    huge = site.add(page(p(*fresh(3000))))
    yield "first mark on 3,000 paragraphs", click(huge)[0]
    began = browser.run(f"scrollTo(0, 200000); {_WATCH}; return Date.now()")
    yield "first mark after scrolling far down them", browser.run("return marks")[0] - began
    browser.open(huge)
    time.sleep(1)
    browser.run(_WATCH_STALLS)
    browser.press_button()
    time.sleep(3)
    yield "longest stall of that page", browser.run("return stall")

    browser.open("reader.html")
    time.sleep(1)
    pdf = two_column_pdf(fresh(PAPER_PARAGRAPHS))
    yield "first mark on a 12-page PDF", browser.run(_OPEN_PDF, list(pdf))
