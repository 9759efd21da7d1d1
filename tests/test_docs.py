"""The documents' examples run, and their links lead somewhere."""

import os
import re
import subprocess
import sys

import pytest

from harness import ROOT
from harness.documents import two_column_pdf
from harness.texts import AI

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
EXAMPLES = [
    (language, code)
    for page in PAGES
    for language, code in re.findall(r"(?s)```(sh|python)\n(.*?)```", page.read_text("utf-8"))
    if language == "python" or code.startswith("curl")
]


@pytest.mark.parametrize(("language", "code"), EXAMPLES, ids=lambda value: value[:20])
def test_an_example_runs(language, code, server, tmp_path):
    (tmp_path / "paper.pdf").write_bytes(two_column_pdf(AI))
    (tmp_path / "review.txt").write_text("\n\n".join(AI))
    done = subprocess.run(
        [
            sys.executable if language == "python" else "sh",
            "-c",
            code.replace("8717", str(server.port)),
        ],
        capture_output=True,
        text=True,
        cwd=tmp_path,
        env={**os.environ, "no_proxy": "*"},
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout and '"error"' not in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
