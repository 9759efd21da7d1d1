import csv
import hashlib
import json
import subprocess
from datetime import date

from bs4 import BeautifulSoup

from harness.documents import two_column_pdf
from harness.server import TELLMARK
from harness.texts import AI, HUMAN, unseen_paragraphs


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_folder_is_sorted_by_concern_and_a_bad_file_does_not_stop_it(tellmark, tmp_path):
    (tmp_path / "in/deep").mkdir(parents=True)
    (tmp_path / "in/a-human.txt").write_text("\n\n".join(HUMAN))
    (tmp_path / "in/b-broken.pdf").write_bytes(b"%PDF-1.4")
    (tmp_path / "in/deep/c-ai.pdf").write_bytes(two_column_pdf(AI))
    done = tellmark("scan", "in", "absent.txt", status=1)
    rows = [line.split() for line in done.stdout.splitlines()[1:5]]
    assert [row[0] for row in rows] == ["ai", "error", "error", "human"]
    assert rows[0][-1] == "in/deep/c-ai.pdf"
    assert "b-broken.pdf" in done.stderr and "absent.txt: No such file" in done.stderr


def test_json_is_the_server_s_reply_plus_the_path(tellmark, tmp_path, server):
    (tmp_path / "rows.csv").write_text(f'ID;Essay\ns1;"{AI[1]}"\n')
    piped, row = lines(
        tellmark("scan", "-", "rows.csv", "--column", "essay", "--json", input=AI[0])
    )
    assert piped.items() >= (server.detect(text=AI[0]) | {"path": "-"}).items()
    assert row.items() >= (server.detect(text=AI[1]) | {"line": 2, "id": "s1"}).items()


def test_reports_can_be_contested_and_text_stays_text(tellmark, tmp_path, detector):
    text = f"<script>alert(1)</script> {AI[0]}"
    (tmp_path / "=1+1<b>.txt").write_text(text)
    tellmark("scan", "=1+1<b>.txt", "--csv", "out.csv", "--html", "out.html", "--level", 2)
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert (row["path"], row["verdict"]) == ("'=1+1<b>.txt", "ai")
    report = BeautifulSoup((tmp_path / "out.html").read_text(), "lxml")
    assert not report.select("script, b, link, img")
    assert text in report.select_one("p.ai").text
    facts = hashlib.sha256(text.encode()).hexdigest(), detector.status().classifier
    for fact in (*facts, str(date.today()), "Polishing allowed", "Error rates"):
        assert fact in report.text


def test_an_input_is_not_overwritten_by_a_slip(tellmark, tmp_path):
    (tmp_path / "essays.csv").write_text("text\nMine\n")
    assert "exists" in tellmark("scan", ".", "--csv", "essays.csv", status=1).stderr
    assert (tmp_path / "essays.csv").read_text() == "text\nMine\n"


def test_a_template_s_wording_is_left_out(tellmark, tmp_path, detector):
    (tmp_path / "form.txt").write_text(f"{AI[0]}\n\n{AI[1]}")
    (tmp_path / "answer.txt").write_text(f"{AI[0]}\n\n{AI[1]} {HUMAN[0]}")
    (reply,) = lines(tellmark("scan", "answer.txt", "--template", "form.txt", "--json"))
    question, answer = reply["paragraphs"]
    assert question["reason"] == "template"
    assert answer["probability"] == detector.detect(HUMAN[0]).paragraphs[0].probability


def test_a_killed_run_resumes_from_a_record_without_text(tellmark, tmp_path, home):
    cache, environment = tmp_path / "home/cache", home
    rows = [json.dumps({"text": f"Zanzibar {text}"}) for text in unseen_paragraphs(60)]
    (tmp_path / "rows.jsonl").write_text("\n".join(rows))
    command = ["scan", "rows.jsonl", "--json"]
    with subprocess.Popen(
        [*TELLMARK, *command], stdout=subprocess.PIPE, cwd=tmp_path, env=environment
    ) as first:
        before = [json.loads(first.stdout.readline()) for _ in range(5)]
        first.kill()
    kept = b"".join(path.read_bytes() for path in cache.glob("scans/*"))
    assert before[0]["sha256"].encode() in kept and b"Zanzibar" not in kept

    second = tellmark(*command, env=environment)
    assert "Resuming" in second.stderr
    assert [each["line"] for each in lines(second)] == list(range(1, 61))
    assert lines(second)[:5] == before
    assert not list(cache.glob("scans/*"))
