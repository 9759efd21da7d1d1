"""Where Tellmark keeps files, and how it replaces them without leaving half of one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock


def cache_folder() -> Path:
    """For what can be made again."""
    home = os.environ.get("TELLMARK_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path("tellmark", False)


def data_folder() -> Path:
    """For what must stay, such as the extension that a browser has loaded."""
    home = os.environ.get("TELLMARK_HOME")
    return Path(home, "data") if home else platformdirs.user_data_path("tellmark", False)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yields an empty folder, which becomes `target` only if the block finishes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft, old = (target.with_name(f".{target.name}.{suffix}") for suffix in ("draft", "old"))
    with FileLock(target.with_name(f".{target.name}.lock")):
        if old.exists() and not target.exists():
            old.rename(target)
        for leftover in (draft, old):
            shutil.rmtree(leftover, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
            if target.exists():
                target.rename(old)
            draft.rename(target)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(old, ignore_errors=True)
