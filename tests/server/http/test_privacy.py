import json
import sys

from harness.documents import two_column_pdf
from harness.server import Server, free_port
from harness.texts import AI
from tellmark.http.routes import OPERATIONS

MARKER = "Zanzibar"
TEXT = f"{MARKER}. {AI[0]}"
# Reports, in the server and in its workers, each connection, name lookup and file written.
WATCHER = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("NETWORK", [each for each in arguments if type(each) in (tuple, str)], file=log)
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and type(arguments[0]) is str:
        print("WRITE", arguments[0], file=log)

log = open(os.environ["WATCHED"], "a", buffering=1)
sys.addaudithook(watch)
"""


def test_a_marker_sent_through_every_route_reaches_no_disk_log_or_network(home, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    (tmp_path / "temporary").mkdir()
    watched, rewriter = tmp_path / "watched.log", free_port()
    own = {"PYTHONPATH": tmp_path, "WATCHED": watched, "TMPDIR": tmp_path / "temporary"}
    environment = home | {name: str(path) for name, path in own.items()}
    bodies = [
        json.dumps({"text": TEXT, "explain": True}),
        json.dumps({"texts": [TEXT]}),
        json.dumps({"text": [TEXT]}),
        json.dumps({"model": TEXT}),
        two_column_pdf([TEXT]),
        f"%PDF-{TEXT}",
        f"PK\x03\x04{TEXT}",
        f"<html>{TEXT}",
        f"\\documentclass{{a}}\\begin{{x}}{TEXT}}}$",
    ]
    options = ["--rewriter", f"http://127.0.0.1:{rewriter}"]
    command = [sys.executable, "-B", "-m", "tellmark"]
    environment["PYTHONDONTWRITEBYTECODE"] = "1"
    with Server(*options, command=command, environment=environment) as server:
        for operation in OPERATIONS:
            for body in bodies:
                reply = server.http.request(operation.method, operation.path, content=body)
                assert reply.status_code < 500
                assert reply.is_success or MARKER not in reply.text
        server.http.post(f"/v1/file?name={MARKER}.md", content=TEXT).raise_for_status()
        assert "NETWORK" not in watched.read_text()
        assert server.http.post("/v1/detect", json={"text": TEXT, "deep": True}).status_code == 502
        assert MARKER not in server.output
    events = [line.split(" ", 1) for line in watched.read_text().splitlines()]
    reached = [place for kind, place in events if kind == "NETWORK"]
    assert reached and all("'127.0.0.1'" in place for place in reached)
    written = {place for kind, place in events if kind == "WRITE"} - {"/dev/null"}
    assert all(place.startswith(str(tmp_path)) for place in written), written
    for path in filter(lambda each: each.is_file(), tmp_path.rglob("*")):
        # GPT-2's vocabulary holds ordinary words, and not this one.
        assert MARKER.encode() not in path.read_bytes(), path
