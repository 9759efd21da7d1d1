"""What a user does with the extension, in either browser."""

import io
import shutil
from abc import ABC, abstractmethod
from typing import Any

from PIL import Image
from selenium.common.exceptions import NoSuchElementException, StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement

from harness import ROOT
from harness.waiting import until

EXTENSION = ROOT / "extension"
WINDOW = (1280, 900)
_UNFINISHED = ("", "Checking…", "Tellmark is waiting")
_TINTS = """
const found = {};
const read = (view) => {
  for (const [name, highlight] of view.CSS.highlights) {
    for (const range of highlight) {
      const text = range.startContainer.data.slice(range.startOffset, range.endOffset);
      (found[name.replace("tellmark-", "")] ??= []).push(text);
    }
  }
  for (const frame of view.document.querySelectorAll("iframe")) {
    if (frame.contentDocument) read(frame.contentWindow);
  }
};
read(window);
return found;
"""


def program(*names: str) -> str:
    for name in names:
        if path := shutil.which(name):
            return path
    raise FileNotFoundError(f"{names[0]} is not on PATH. scripts/test installs it.")


class Browser(ABC):
    name: str
    origin: str
    """Of the extension's own pages."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver
        self.driver.set_window_size(*WINDOW)
        self._home = driver.current_window_handle

    @abstractmethod
    def press_button(self) -> float:
        """The toolbar's, which grants access to the tab as a real click does. Gives the time."""

    @abstractmethod
    def stop_background(self) -> None: ...

    @abstractmethod
    def zoom(self, factor: float) -> None: ...

    def command(self, name: str) -> None:
        """What a keyboard shortcut or the context menu does, on a page that is already allowed."""
        self.as_extension(
            """const { inEveryFrame } = await import(chrome.runtime.getURL("background/tabs.js"));
            await inEveryFrame((await chrome.tabs.query({}))[0].id, arguments[0]);""",
            name,
        )

    def open(self, address: str) -> None:
        self.driver.get(address if "://" in address else f"{self.origin}/{address}")

    def run(self, script: str, *arguments: object) -> Any:
        return self.driver.execute_script(script, *arguments)

    def close_other_tabs(self) -> None:
        for handle in set(self.driver.window_handles) - {self._home}:
            self.driver.switch_to.window(handle)
            self.driver.close()
        self.driver.switch_to.window(self._home)

    def follow_new_tab(self) -> None:
        (handle,) = until(lambda: set(self.driver.window_handles) - {self._home})
        self.driver.switch_to.window(handle)
        until(lambda: self.run("return document.readyState == 'complete' && document.title"))

    def as_extension(self, body: str, *arguments: object) -> Any:
        """Runs an async function's body in a new tab of the extension's, then comes back."""
        before = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        try:
            self.open("welcome.html")
            return self.run(f"return (async () => {{ {body} }})()", *arguments)
        finally:
            self.driver.close()
            self.driver.switch_to.window(before)

    def configure(self, **settings: object) -> None:
        self.as_extension("await chrome.storage.local.set(arguments[0])", settings)

    def find_all(self, selector: str) -> list[WebElement]:
        """In the overlay's closed shadow root, which WebDriver can enter and a page cannot."""
        try:
            host = self.driver.find_element(By.TAG_NAME, "tellmark-overlay")
            return host.shadow_root.find_elements(By.CSS_SELECTOR, selector)
        except (NoSuchElementException, StaleElementReferenceException):
            return []

    def find(self, selector: str) -> WebElement:
        return until(lambda: self.find_all(selector))[0]

    def text(self, selector: str) -> str:
        """Empty if it is absent or hidden."""
        script = "return arguments[0].map((e) => e.checkVisibility() ? e.innerText : '').join(' ')"
        try:
            return str(self.run(script, self.find_all(selector))).strip()
        except StaleElementReferenceException:
            return ""

    def control(self, label: str) -> WebElement:
        def labelled() -> list[WebElement]:
            try:
                return [each for each in self.find_all("button") if each.text == label]
            # Any of the buttons may be redrawn while the others are read.
            except StaleElementReferenceException:
                return []

        return until(labelled)[0]

    def chips(self) -> list[WebElement]:
        return self.find_all(".chip:not([hidden])")

    def tints(self) -> dict[str, list[str]]:
        """The stretches of text under each highlight."""
        return dict(self.run(_TINTS))

    def tinted(self, *names: str) -> str:
        return " ".join(
            text for name, own in self.tints().items() if name in (names or [name]) for text in own
        )

    def finished(self, seconds: float = 25) -> str:
        """The summary's headline, once there is a verdict."""

        def headline() -> str:
            text = self.text(".summary h2")
            return "" if text in _UNFINISHED else text

        return until(headline, seconds)

    def check(self, address: str) -> str:
        self.open(address)
        self.press_button()
        return self.finished()

    def screenshot(self) -> Image.Image:
        return Image.open(io.BytesIO(self.driver.get_screenshot_as_png())).convert("RGB")
