"""A server that is absent, slow, foreign or restarted, and a background that is stopped."""

import json

import pytest

from harness.documents import p, page
from harness.server import Server, free_port
from harness.site import Resource, Site
from harness.texts import AI, HUMAN
from harness.waiting import until


def status(**fields):
    return Resource(json.dumps({"version": "0.1.0", **fields}), "application/json")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (status(state="loading"), "The server is loading"),
        (status(state="failed", message="The disk is full."), "The disk is full."),
        (status(state="ready", version="7.0.0"), "another version"),
        (Resource("Forbidden", status=403), "The server refused"),
    ],
    ids=["loading", "failed", "version", "refuses"],
)
def test_each_trouble_has_its_message_and_work_resumes(browser, site, server, answer, message):
    with Site() as faulty:
        faulty.add(answer, "/v1/status")
        browser.configure(port=faulty.port)
        browser.open(site.add(page(p(AI[0]))))
        browser.press_button()
        until(lambda: message in browser.text(".notice"))
        assert set(faulty.requests) == {"GET /v1/status"}
        browser.configure(port=server.port)
        assert browser.finished() == "Likely AI"


def test_work_resumes_when_the_server_starts_and_restarts(browser, site):
    port = free_port()
    browser.configure(port=port)
    browser.open(site.add(page(p(AI[0]))))
    browser.press_button()
    until(lambda: f"tellmark serve --port {port}" in browser.text(".notice"))
    with Server(port=port):
        assert browser.finished() == "Likely AI"
    browser.run("document.body.insertAdjacentHTML('beforeend', arguments[0])", p(HUMAN[0]))
    until(lambda: "not running" in browser.text(".notice"))
    with Server(port=port):
        until(lambda: browser.tinted("human") == HUMAN[0])


def test_work_goes_on_after_the_background_is_stopped(browser, site):
    browser.check(site.add(page(p(HUMAN[0]))))
    browser.stop_background()
    browser.run("document.body.insertAdjacentHTML('beforeend', arguments[0])", p(AI[0]))
    until(lambda: browser.tinted("ai") == AI[0])


def test_a_redirect_is_not_followed(browser, site):
    with Site() as faulty, Site() as elsewhere:
        onwards = {"Location": elsewhere.add("", host="127.0.0.1")}
        faulty.add(status(state="ready"), "/v1/status")
        faulty.add(Resource("", status=307, headers=onwards), "/v1/detect")
        browser.configure(port=faulty.port)
        browser.open(site.add(page(p(AI[0]))))
        browser.press_button()
        until(lambda: faulty.requests.count("POST /v1/detect") > 1)
        assert elsewhere.requests == []
