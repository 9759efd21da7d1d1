"""Firefox, with the parts of it outside the page reached through its privileged context."""

from typing import Any

from selenium import webdriver

from harness.browser import EXTENSION, Browser, program
from harness.waiting import until

_PRELUDE = """
const { ExtensionParent } = ChromeUtils.importESModule(
  "resource://gre/modules/ExtensionParent.sys.mjs");
const { extension } = WebExtensionPolicy.getByID("tellmark@tellmark.invalid");
"""


class Firefox(Browser):
    name = "firefox"
    driver: webdriver.Firefox

    def __init__(self) -> None:
        options = webdriver.FirefoxOptions()
        options.binary_location = program("firefox-esr", "firefox")
        options.add_argument("-headless")
        # Stands for the user's yes to a permission that was asked for during a click.
        options.set_preference("extensions.webextOptionalPermissionPrompts", False)
        # Tests stay on this machine: every other name resolves to it.
        options.set_preference("network.dns.forceResolve", "127.0.0.1")
        service = webdriver.FirefoxService(
            program("geckodriver"), service_args=["--allow-system-access"]
        )
        super().__init__(webdriver.Firefox(options, service))
        self.driver.install_addon(str(EXTENSION), temporary=True)
        self.origin = self.privileged("return extension.baseURL").rstrip("/")
        until(lambda: len(self.driver.window_handles) > 1)

    def press_button(self) -> float:
        script = """const pressed = Date.now() / 1000;
        ExtensionParent.apiManager.global.browserActionFor(extension).triggerAction(window);
        return pressed;"""
        return float(self.privileged(script))

    def stop_background(self) -> None:
        self.privileged("return extension.terminateBackground({ disableResetIdleForTest: true })")

    def zoom(self, factor: float) -> None:
        self.privileged(f"ZoomManager.zoom = {factor}")

    def privileged(self, script: str) -> Any:
        with self.driver.context(self.driver.CONTEXT_CHROME):
            return self.run(_PRELUDE + script)
