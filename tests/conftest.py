import subprocess

import pytest
from hypothesis import settings

from harness import SHARED
from harness.server import TELLMARK, Server
from tellmark import Detector

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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
