"""The package as users install it, away from the checkout."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from harness import ROOT
from harness.browser import program
from harness.server import Server
from harness.texts import AI, MANUAL, generated


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def clone(tmp_path):
    """The working tree, committed."""
    folder = tmp_path / "clone"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "All"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_serves_and_hands_out_its_extension(source, clone, tmp_path):
    uv, environment = program("uv"), tmp_path / "environment"
    package = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--out-dir", tmp_path, cwd=clone)
        (package,) = tmp_path.glob("*.whl")
    run(uv, "venv", "--python", sys.executable, environment)
    run(uv, "pip", "install", "--python", environment, package, cwd=tmp_path)
    shutil.rmtree(clone)
    installed = run(uv, "pip", "list", "--python", environment)
    assert "torch" not in installed and "xgboost" not in installed

    tellmark = environment / "bin/tellmark"
    with Server(command=[tellmark]) as server:
        assert server.detect(text=AI[0])["document"]["verdict"] == "ai"
        assert server.http.get("/reader/main.js").status_code == 200
    rows = [{"text": t, "label": "ai"} for t in generated(6)] + [
        {"text": t, "label": 0} for t in MANUAL[:6]
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "| lrr " in run(
        tellmark, "evaluate", tmp_path / "a.jsonl", "--detectors", "tellmark,lrr"
    )
    steps = run(tellmark, "extension", env={"TELLMARK_HOME": str(tmp_path)})
    assert str(tmp_path / "data/extension/manifest.json") in steps
    assert (tmp_path / "data/extension/page/main.js").exists()
    for browser, key in (("chrome", "service_worker"), ("firefox", "scripts")):
        with zipfile.ZipFile(tmp_path / f"data/tellmark-{browser}.zip") as archive:
            assert set(json.loads(archive.read("manifest.json"))["background"]) == {key, "type"}


def test_the_start_script_installs_and_serves(clone):
    # The script supplies "serve" itself.
    start = ["sh", "-c", 'shift; exec "$0" "$@"', clone / "scripts/start"]
    with Server(command=start) as server:
        assert server.detect(text=AI[0])["document"]["verdict"] == "ai"
