"""Chromium, with the parts of it outside the page reached through the DevTools protocol."""

import json
import os
import time
from typing import Any

import httpx
import websocket
from selenium import webdriver

from harness.browser import EXTENSION, Browser, program
from harness.waiting import until

_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --enable-unsafe-extension-debugging""".split()


class Chromium(Browser):
    name = "chromium"

    def __init__(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = program("chromium", "chromium-browser")
        as_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in (*_FLAGS, f"--load-extension={EXTENSION}", *["--no-sandbox"] * as_root):
            options.add_argument(flag)
        options.add_experimental_option("enableExtensionTargets", True)
        # Tests stay on this machine, whatever a saved page links to.
        options.add_argument(
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *localhost, EXCLUDE 127.0.0.1"
        )
        super().__init__(
            webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))
        )
        address = self.driver.capabilities["goog:chromeOptions"]["debuggerAddress"]
        version = httpx.get(f"http://{address}/json/version", trust_env=False).json()
        self._socket = websocket.create_connection(
            version["webSocketDebuggerUrl"], suppress_origin=True
        )
        welcome = until(lambda: self._targets("page", "/welcome.html"))[0]["url"]
        self.origin = welcome.rpartition("/")[0]

    def press_button(self) -> float:
        tab = self._targets("tab", self.driver.current_url)[0]["targetId"]
        self._call("Target.activateTarget", targetId=tab)
        pressed = time.time()
        self._call("Extensions.triggerAction", id=self.origin.rpartition("/")[2], targetId=tab)
        return pressed

    def stop_background(self) -> None:
        for worker in self._targets("service_worker", "/background/main.js"):
            self._call("Target.closeTarget", targetId=worker["targetId"])

    def zoom(self, factor: float) -> None:
        self.as_extension(
            """const tabs = await chrome.tabs.query({});
            await chrome.tabs.setZoom(tabs[0].id, arguments[0]);""",
            factor,
        )

    def _targets(self, kind: str, ending: str) -> list[Any]:
        targets = self._call("Target.getTargets", filter=[{"type": kind}])["targetInfos"]
        return [target for target in targets if target["url"].endswith(ending)]

    def _call(self, method: str, **parameters: object) -> Any:
        self._socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while "id" not in (reply := json.loads(self._socket.recv())):
            pass
        assert "error" not in reply, reply
        return reply["result"]
