"""Tints and chips: where they are, how they look, and that the page is unharmed."""

import numpy as np
import pytest

from harness.browser import WINDOW
from harness.documents import p, page
from harness.site import Resource
from harness.texts import AI, HUMAN
from harness.waiting import until

MIXED = [HUMAN[0], AI[0], HUMAN[1], AI[1]]
TEXT_RECTS = """
const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), rects = [];
while (walker.nextNode()) {
  const range = document.createRange();
  range.selectNode(walker.currentNode);
  rects.push(...[...range.getClientRects()].map((rect) => rect.toJSON()));
}
return rects;
"""


def box(browser, element):
    return browser.run("return arguments[0].getBoundingClientRect().toJSON()", element)


def is_beside(browser, selector):
    chips = browser.find_all(".chip.ai:not([hidden])")
    text = box(browser, browser.driver.find_element("css selector", selector))
    return any(text["top"] - 2 <= box(browser, chip)["top"] <= text["bottom"] for chip in chips)


def test_a_click_marks_paragraphs_as_the_api_judges_them(browser, site, server):
    assert browser.check(site.add(page(p(*MIXED)))) == "Partly AI"
    results = server.detect(paragraphs=MIXED)["paragraphs"]
    for verdict, texts in browser.tints().items():
        assert sorted(texts) == sorted(
            MIXED[r["index"]] for r in results if r["verdict"] == verdict
        )
    assert sorted(browser.tints()["ai"]) == sorted(AI[:2])
    until(lambda: len(browser.chips()) == 4)
    labels = [chip.get_attribute("aria-label") for chip in browser.chips()]
    assert labels[0].startswith("No sign of AI") and labels[1].startswith("Likely AI")
    assert all(label.endswith("%") for label in labels)
    badges = """const tabs = await chrome.tabs.query({});
    return Promise.all(tabs.map(({id}) => chrome.action.getBadgeText({tabId: id})))"""
    assert "2" in browser.as_extension(badges)


def test_a_second_click_removes_every_trace(browser, site):
    state = """return [document.documentElement.outerHTML, CSS.highlights.size,
        document.adoptedStyleSheets.length]"""
    browser.open(site.add(page(p(*MIXED))))
    before = browser.run(state)
    browser.press_button()
    browser.finished()
    assert browser.run(state) != before
    browser.press_button()
    until(lambda: browser.run(state) == before)


def test_the_page_s_nodes_are_never_touched_so_a_framework_can_replace_them(browser, site):
    browser.open(site.add(page(f"<main>{p(AI[0], HUMAN[0])}</main>")))
    browser.run(
        """window.changes = 0;
        new MutationObserver((records) => { window.changes += records.length }).observe(
          document.body, {subtree: true, childList: true, attributes: true, characterData: true});
        window.held = document.querySelector("p").firstChild;"""
    )
    browser.press_button()
    browser.finished()
    assert browser.run("return window.changes") == 0
    browser.run("held.data = arguments[0]; document.querySelectorAll('p')[1].remove()", AI[2])
    until(lambda: browser.tints().get("ai") == [AI[2]] and not browser.tinted("human"))
    browser.run("document.querySelector('p').removeChild(held)")
    until(lambda: not browser.tinted() and not browser.chips())


@pytest.mark.parametrize(
    "css", ["", "body { width: auto; margin: 8px }", "body { width: 1000px; columns: 2 }"]
)
def test_chips_cover_no_text(browser, site, css):
    cited = "".join(f"<p>{text}<sup><a href='#'>[12]</a></sup></p>" for text in MIXED)
    browser.check(site.add(page(cited, css)))
    until(lambda: len(browser.chips()) == 4)
    for chip in (box(browser, each) for each in browser.chips()):
        for text in browser.run(TEXT_RECTS):
            across = min(chip["right"], text["right"]) - max(chip["left"], text["left"])
            down = min(chip["bottom"], text["bottom"]) - max(chip["top"], text["top"])
            assert min(across, down) <= 0.5


def test_marks_follow_nested_scrolling_zoom_and_resizing(browser, site):
    body = f"<div id=pane>{p(HUMAN[0])}<p id=flag>{AI[0]}</p>{p(*HUMAN[1:])}</div>"
    browser.check(site.add(page(body, "body {width: 50%} #pane {height: 400px; overflow: auto}")))
    until(lambda: is_beside(browser, "#flag"))
    browser.run("pane.scrollTop = 130")
    until(lambda: is_beside(browser, "#flag"))
    try:
        browser.driver.set_window_size(900, 700)
        until(lambda: is_beside(browser, "#flag"))
        browser.zoom(1.5)
        until(lambda: browser.run("return devicePixelRatio") == 1.5)
        browser.run("flag.scrollIntoView()")
        until(lambda: is_beside(browser, "#flag"))
    finally:
        browser.zoom(1)
        browser.driver.set_window_size(*WINDOW)
    browser.run("pane.scrollTop = 9000")
    until(lambda: not browser.find_all(".chip.ai:not([hidden])"))


HOSTILE = """* { color: #111 !important; font-size: 17px !important; position: static !important }
html > :not(body), button, div, section { display: none !important; opacity: 0 !important }"""


@pytest.mark.parametrize(
    "resource",
    [
        Resource(page(p(AI[0]), HOSTILE)),
        Resource(page(p(AI[0])), headers={"Content-Security-Policy": "default-src 'none'"}),
        Resource(page(p(AI[0]), "html { background: #111; color: #ddd }")),
    ],
    ids=["aggressive-css", "strict-policy", "dark"],
)
def test_marks_show_in_the_pixels(browser, site, resource):
    def redness(rect):
        area = [rect[side] for side in ("left", "top", "right", "bottom")]
        red, _, blue = np.asarray(browser.screenshot().crop(area), float).mean(axis=(0, 1))
        return red - blue

    browser.open(site.add(resource))
    line = browser.run(TEXT_RECTS)[0]
    assert abs(redness(line)) < 5
    browser.press_button()
    browser.finished()
    until(lambda: redness(line) > 25)
    assert redness(box(browser, until(browser.chips)[0])) > 60
    assert browser.run(TEXT_RECTS)[0] == line
