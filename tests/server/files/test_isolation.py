import os
import sys
import time

import anyio
import pytest

from tellmark import TellmarkError
from tellmark.files import isolation


def test_a_parser_that_crashes_or_hangs_takes_only_its_worker(monkeypatch):
    async def faults():
        with pytest.raises(TellmarkError, match="crashed"):
            await isolation.isolated(os._exit, 1)
        if sys.platform == "linux":
            with pytest.raises(TellmarkError, match="crashed"):
                await isolation.isolated(bytes, isolation.MAX_PARSING_BYTES)
        assert (await isolation.read_isolated(b"Still here.", "")).text == "Still here."
        monkeypatch.setattr(isolation, "MAX_PARSING_SECONDS", 0.2)
        with pytest.raises(TellmarkError, match="took over"):
            await isolation.isolated(time.sleep, 60)

    anyio.run(faults)
