"""`tellmark export`, and all that can go wrong with it. The hub is a stand-in only for faults."""

import json
import resource
import shutil
import subprocess
import threading
from types import SimpleNamespace

import psutil
import pytest

from harness.server import TELLMARK
from harness.site import Resource
from harness.texts import AI
from harness.waiting import until
from tellmark import TellmarkError
from tellmark.preparation import ExportOrder
from tellmark.sources import BUILT_IN
from tellmark_export.bundling import export_bundle


def bundles(tmp_path):
    return sorted(path.name for path in tmp_path.glob("home/cache/bundles/gpt2/*"))


def hub(site, tmp_path):
    return {"HF_ENDPOINT": f"http://127.0.0.1:{site.port}", "HF_HOME": str(tmp_path / "hub")}


def kill(process):
    for each in [*psutil.Process(process.pid).children(recursive=True), process]:
        each.kill()
    process.wait()


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [(403, "GatedRepo", "Accept its terms"), (404, "RepoNotFound", "no such model")],
)
def test_a_gated_or_missing_model(status, code, cause, tellmark, home, site, tmp_path):
    refusal = Resource("", status=status, headers={"X-Error-Code": code})
    site.add(refusal, "/some/model/resolve/main/config.json")
    done = tellmark("export", "some/model", status=1, env=home | hub(site, tmp_path))
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (None, "no readable config.json"),
        ({"architectures": ["BertForMaskedLM"]}, "does not predict the next token"),
        ({"architectures": ["LlamaForCausalLM"]}, "--install-optimum"),
    ],
)
def test_an_unsuitable_folder_or_a_missing_extra(config, cause, tellmark, home, tmp_path):
    (tmp_path / "model").mkdir()
    if config:
        (tmp_path / "model/config.json").write_text(json.dumps(config))
    (line,) = tellmark("export", "model", status=1, env=home).stderr.splitlines()
    assert cause in line


def test_an_unknown_name_lists_the_known_ones(tellmark):
    assert "gpt2, smollm2-135m" in tellmark("export", "gpt3", status=1).stderr


def test_a_full_disk_is_found_before_the_work(home, monkeypatch):
    monkeypatch.setenv("TELLMARK_HOME", home["TELLMARK_HOME"])
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**8))
    with pytest.raises(TellmarkError, match=r"needs 1\.4 GB .* 0\.1 GB is free"):
        export_bundle(ExportOrder(model="gpt2"), lambda *_: None)


def test_a_write_that_fails_midway_leaves_the_working_bundle(tellmark, home, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, 10**7))

    before = bundles(tmp_path)
    assert "could not be written" in tellmark("export", status=1, env=home, preexec_fn=limit).stderr
    assert bundles(tmp_path) == before


def test_a_cache_that_cannot_be_written_is_named(tellmark, home, tmp_path):
    # Permissions do not stop root, who often runs the tests.
    (tmp_path / "file").touch()
    blocked = home | {"TELLMARK_HOME": str(tmp_path / "file")}
    (line,) = tellmark("scan", "-", input=AI[0], status=1, env=blocked).stderr.splitlines()
    assert str(tmp_path / "file") in line and "TELLMARK_HOME" in line


def test_killed_while_downloading_or_exporting_nothing_is_lost(tellmark, home, site, tmp_path):
    before, source = bundles(tmp_path), BUILT_IN["gpt2"]
    stalled = Resource("", gate=threading.Event())
    site.add(stalled, f"/{source.repository}/resolve/{source.revision}/config.json")
    downloading = subprocess.Popen([*TELLMARK, "export"], env=home | hub(site, tmp_path))
    until(lambda: any("config.json" in request for request in site.requests), 60)
    kill(downloading)
    exporting = subprocess.Popen([*TELLMARK, "export"], env=home)
    until(lambda: any(tmp_path.glob("home/cache/bundles/gpt2/.scratch/*.weights")), 60)
    kill(exporting)
    assert "Fetching" not in tellmark("scan", "-", input=AI[0], env=home).stderr

    again = tellmark("export", env=home)
    assert "nats" in again.stderr and "tokens/s" in again.stderr
    assert len(bundles(tmp_path)) == 1 and bundles(tmp_path) != before


def test_two_first_runs_at_once_share_one_export(home, tmp_path):
    shutil.rmtree(tmp_path / "home/cache")
    (text := tmp_path / "a.txt").write_text(AI[0])
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": home}
    runs = [subprocess.Popen([*TELLMARK, "scan", text, "--json"], **pipes) for _ in range(2)]
    results, messages = zip(*(run.communicate() for run in runs), strict=True)
    assert [json.loads(each)["document"]["verdict"] for each in results] == ["ai", "ai"]
    assert "".join(messages).count("Surprisal error") == 1
