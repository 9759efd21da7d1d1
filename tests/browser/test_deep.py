import pytest

from harness.documents import p, page
from harness.rewriter import borrowed_classifier
from harness.server import Server, free_port
from harness.texts import AI
from harness.waiting import until


def press_deep_check(browser, server, site):
    browser.configure(port=server.port)
    browser.check(site.add(page(p(AI[0]))))
    until(browser.chips)[0].click()
    browser.find(".card input")
    browser.control("Deep check").click()


def test_an_absent_rewriter_is_explained_on_the_card(browser, site):
    with Server("--rewriter", f"http://127.0.0.1:{free_port()}") as server:
        press_deep_check(browser, server, site)
        until(lambda: "Check that it is running" in browser.text(".deep"))
        assert browser.text(".card h2") == "Likely AI"


@pytest.mark.slow
def test_the_card_shows_the_restatement_and_the_plot(browser, site, rewriter, tmp_path):
    options = ["--rewriter", rewriter, "--deep-classifier", str(borrowed_classifier(tmp_path))]
    with Server(*options) as server:
        press_deep_check(browser, server, site)
        restated = until(lambda: browser.text(".deep blockquote"), 200)
        (paragraph,) = server.detect(text=AI[0], deep=True)["paragraphs"]
        assert restated == paragraph["deep"]["restatement"]
        assert browser.find_all(".plane .own") and len(browser.find_all(".plane circle")) > 200
