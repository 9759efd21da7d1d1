"""The reader, in the extension and as the server's own page."""

from harness.documents import RUNNING_HEAD, two_column_pdf
from harness.site import Resource
from harness.texts import AI, HUMAN
from harness.waiting import until

PAPER = two_column_pdf([HUMAN[0], AI[0], HUMAN[1], AI[1]])
GOOGLE_DOC = "/document/d/1AbCdEfGhIjKlMnOpQrStUvWxYz0123456789"
SIGN_IN = Resource("Signed in", headers={"Set-Cookie": "session=1; Path=/; SameSite=Lax"})


def element(browser, name):
    return browser.driver.find_element("id", name)


def open_in_reader(browser):
    browser.press_button()
    browser.follow_new_tab()
    if browser.name == "firefox":
        # Its click gives access to the tab, but not leave to fetch from the tab's site.
        until(lambda: browser.driver.find_elements("css selector", "#fault button"))[0].click()


def shows_the_paper(browser):
    assert browser.finished() == "Partly AI"
    assert sorted(browser.tinted("ai").split()) == sorted(f"{AI[0]} {AI[1]}".split())
    assert RUNNING_HEAD not in browser.tinted()
    until(lambda: len(browser.chips()) == 4)
    until(lambda: "blob:" in browser.run("return document.querySelector('.page').style.cssText"))
    return True


def test_a_pdf_behind_a_login_opens_whatever_its_address(browser, site):
    browser.open(site.add(SIGN_IN))
    browser.open(site.add(Resource(PAPER, "application/pdf", cookie="session=1"), "/paper/17"))
    open_in_reader(browser)
    assert shows_the_paper(browser)


def test_a_local_pdf_opens_or_can_be_picked(browser, tmp_path):
    (path := tmp_path / "paper.pdf").write_bytes(PAPER)
    browser.open(path.as_uri())
    browser.press_button()
    browser.follow_new_tab()
    until(lambda: browser.tints() or element(browser, "fault").is_displayed())
    if not browser.tints():
        assert "choose the file" in element(browser, "fault").text
        element(browser, "file").send_keys(str(path))
    assert shows_the_paper(browser)


def test_a_google_doc_opens_through_its_text_export(browser, site):
    export = f"\ufeff{AI[0]}\r\n{AI[1]}\r\n"
    site.add(Resource(export, "text/plain", cookie="session=1"), f"{GOOGLE_DOC}/export")
    browser.open(site.add(SIGN_IN))
    browser.open(site.add("<title>An essay</title><canvas></canvas>", f"{GOOGLE_DOC}/edit"))
    open_in_reader(browser)
    assert browser.finished() == "Likely AI"
    assert sorted(browser.tints()["ai"]) == sorted(AI[:2])


def test_the_server_s_page_takes_pasted_text_and_files(browser, server, tmp_path):
    browser.open(server.address)
    text = f"😀 <img src=x> {AI[0]}"
    browser.run("text.value = arguments[0]", text)
    until(lambda: browser.run("paste.requestSubmit(); return start.hidden"))
    assert browser.finished() == "Likely AI"
    assert browser.tinted() == text

    element(browser, "another").click()
    (path := tmp_path / "locked.pdf").write_bytes(two_column_pdf(AI, password="secret"))
    element(browser, "file").send_keys(str(path))
    until(lambda: "encrypted" in element(browser, "fault").text)

    drop = """const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(arguments[0])], "paper.pdf"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));"""
    browser.run(drop, list(PAPER))
    assert shows_the_paper(browser)
