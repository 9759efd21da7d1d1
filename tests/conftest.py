import os
import shutil
import subprocess

import pytest
from hypothesis import settings

from harness import SHARED
from harness.rewriter import real_rewriter
from harness.server import TELLMARK, Server
from harness.site import Site
from tellmark import Detector
from tellmark.storage import cache_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--minutes", type=float, default=1, help="for each fuzzing and soak test")


@pytest.fixture(scope="session")
def detector():
    return Detector()


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the folder ../shared, which holds real pages, papers and the corpus")
    return SHARED


@pytest.fixture(scope="session")
def minutes(request):
    return request.config.getoption("--minutes")


@pytest.fixture(scope="session")
def rewriter():
    with real_rewriter() as address:
        yield address


@pytest.fixture
def home(tmp_path, detector):
    """The variables of a second installation, which begins with GPT-2 ready."""
    cache = tmp_path / "home/cache"
    for name in ("bundles/gpt2", "trees"):
        shutil.copytree(cache_folder() / name, cache / name)
    yield {**os.environ, "TELLMARK_HOME": str(cache.parent)}
    shutil.rmtree(cache.parent)


@pytest.fixture
def site():
    with Site() as running:
        yield running


@pytest.fixture
def tellmark(tmp_path):
    """Runs the command in a scratch folder."""

    def run(*arguments, status=0, **options):
        done = subprocess.run(
            [*TELLMARK, *map(str, arguments)],
            capture_output=True,
            text=True,
            cwd=tmp_path,
            **options,
        )
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
