"""Re-exporting and switching the scorer with a click."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from selenium.webdriver.support.select import Select

from harness.server import Server
from harness.texts import unseen_paragraphs
from harness.waiting import until


def part(browser, name):
    return browser.driver.find_element("id", f"scorer-{name}")


def open_panel(browser, server):
    """Chromium takes the extension's options, and Firefox the server's own page."""
    browser.configure(port=server.port)
    browser.open("options.html" if browser.name == "chromium" else server.address)
    until(lambda: browser.run("return document.getElementById('scorer-facts')?.textContent"))


@contextmanager
def kept_busy(server):
    """Gives the models that answered. Any failed request raises."""
    stop, models = threading.Event(), []

    def ask():
        while not stop.wait(0.2):
            models.append(server.detect(paragraphs=unseen_paragraphs(1, len(models)))["model"])

    with ThreadPoolExecutor() as pool:
        asking = pool.submit(ask)
        try:
            yield models
        finally:
            stop.set()
        asking.result()


def test_a_click_exports_again_while_requests_are_answered(browser, home, tmp_path):
    before = list(tmp_path.glob("home/cache/bundles/gpt2/*"))
    with Server(environment=home) as server, kept_busy(server) as answers:
        open_panel(browser, server)
        assert "GPT-2 on the" in part(browser, "facts").text
        Select(part(browser, "choice")).select_by_value("smollm2-135m")
        part(browser, "go").click()
        assert "a download of about" in part(browser, "consent").text
        assert server.http.get("/v1/export").json()["state"] == "idle"

        Select(part(browser, "choice")).select_by_value("gpt2")
        part(browser, "go").click()
        until(lambda: "Writing the" in part(browser, "news").text, 120)
        assert not part(browser, "go").is_enabled()
        until(lambda: part(browser, "news").text == "Now using gpt2.", 120)
    assert len(answers) > 3
    assert list(tmp_path.glob("home/cache/bundles/gpt2/*")) != before


@pytest.mark.slow
def test_a_click_sets_optimum_up_and_the_choice_survives_a_restart(browser, home):
    if browser.name != "chromium":
        pytest.skip("one download of PyTorch is enough")
    with Server(environment=home) as server, kept_busy(server) as answers:
        open_panel(browser, server)
        Select(part(browser, "choice")).select_by_value("smollm2-135m")
        part(browser, "go").click()
        part(browser, "consent").find_element("tag name", "button").click()
        until(lambda: "SmolLM2 135M on the" in part(browser, "facts").text, 1800)
        until(lambda: answers[-1] == "smollm2-135m")
        until(lambda: part(browser, "go").is_enabled())
    assert answers[0] == "gpt2"
    with Server(environment=home) as again:
        assert again.settled()["model"] == "smollm2-135m"
