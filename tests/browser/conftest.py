import pytest

from harness.chromium import Chromium
from harness.firefox import Firefox


@pytest.fixture(scope="session", params=[Chromium, Firefox], ids=lambda kind: kind.name)
def running_browser(request):
    browser = request.param()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(running_browser, server):
    running_browser.close_other_tabs()
    running_browser.open("welcome.html")
    running_browser.run("return chrome.permissions.remove({origins: ['http://localhost/*']})")
    running_browser.run(
        "return chrome.storage.local.set({port: arguments[0], level: 1, sites: []})", server.port
    )
    return running_browser
