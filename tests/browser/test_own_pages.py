"""The welcome and options pages, and the accessibility of every view."""

import json

import pytest
from selenium.webdriver import Keys

from harness import ROOT
from harness.browser import EXTENSION
from harness.documents import p, page
from harness.server import free_port
from harness.site import Resource
from harness.texts import AI, HUMAN
from harness.waiting import until

AXE = ROOT / "node_modules/axe-core/axe.min.js"


def shown(browser, name):
    return browser.driver.find_element("id", name).text


def test_it_asks_for_no_site_at_install():
    manifest = json.loads((EXTENSION / "manifest.json").read_text())
    assert manifest["host_permissions"] == ["http://127.0.0.1/*"]
    assert "content_scripts" not in manifest and "externally_connectable" not in manifest


def test_the_welcome_page_finds_the_server_or_says_how_to_start_it(browser):
    browser.open("welcome.html")
    until(lambda: "The server is running" in shown(browser, "ready"))
    browser.configure(port=free_port())
    until(lambda: "tellmark serve" in shown(browser, "trouble"))


def test_a_site_added_in_the_options_is_checked_until_removed(browser, site):
    # Headless Chromium cannot answer a permission prompt, so it gets the host that needs none.
    address = site.add(
        page(p(AI[0])), host="localhost" if browser.name == "firefox" else "127.0.0.1"
    )
    browser.open("options.html")
    browser.driver.find_element("id", "site").send_keys(address, Keys.ENTER)
    registered = "return chrome.scripting.getRegisteredContentScripts()"
    until(lambda: browser.run(registered))
    browser.open(address)
    assert browser.finished() == "Likely AI"

    browser.open("options.html")
    until(lambda: browser.driver.find_elements("css selector", "#sites button"))[0].click()
    until(lambda: not browser.run(registered))


def test_the_port_is_saved(browser):
    browser.open("options.html")
    field = browser.driver.find_element("id", "port")
    until(lambda: field.get_property("value"))
    port = free_port()
    field.send_keys(Keys.CONTROL, "a")
    field.send_keys(str(port), Keys.TAB)
    until(lambda: f"--port {port}" in shown(browser, "trouble"))


def serious_faults(browser):
    script = (
        ";return axe.run().then((r) => r.violations.map((v) => [v.impact, v.id, v.nodes[0].html]))"
    )
    found = browser.run(AXE.read_text() + script)
    return [fault for fault in found if fault[0] in ("serious", "critical")]


@pytest.mark.parametrize("view", ["welcome.html", "options.html", "reader.html"])
def test_axe_finds_no_serious_fault_in_the_pages(browser, site, view):
    # As copies on a site, since an extension's policy may refuse the checker.
    for path in (*EXTENSION.glob("styles/*.css"), EXTENSION / view):
        kind = "text/css" if path.suffix == ".css" else "text/html"
        address = site.add(Resource(path.read_text(), kind), f"/{path.relative_to(EXTENSION)}")
    browser.open(address)
    assert serious_faults(browser) == []


def test_axe_finds_no_serious_fault_in_the_overlay(browser, server):
    browser.open(server.address)
    # The checker cannot enter a closed shadow root.
    browser.run(
        """const attach = Element.prototype.attachShadow;
        Element.prototype.attachShadow = function () { return attach.call(this, {mode: "open"}) };
        text.value = arguments[0];""",
        f"{AI[0]}\n\n{HUMAN[0]}",
    )
    until(lambda: browser.run("paste.requestSubmit(); return start.hidden"))
    browser.finished()
    until(browser.chips)[0].click()
    browser.find(".card input").click()
    assert browser.run("return !!document.querySelector('tellmark-overlay').shadowRoot")
    assert serious_faults(browser) == []
