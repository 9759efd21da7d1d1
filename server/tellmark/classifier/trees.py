"""Runs XGBoost's forests without XGBoost: compiled by tl2cgen, or by Treelite's interpreter."""

import gzip
import hashlib
import importlib.metadata
import importlib.util
import platform
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tellmark.arrays import Doubles, Floats
from tellmark.storage import cache_folder

if TYPE_CHECKING:
    import treelite

STAGES = 3
_LIBRARY_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")


def forest_path(classifier: Path, stage: int) -> Path:
    return classifier / f"stage{stage + 1}.ubj.gz"


def library_path(compiled: Path, stage: int) -> Path:
    return compiled / f"stage{stage + 1}{_LIBRARY_SUFFIX}"


def load_forest(classifier: Path, stage: int) -> "treelite.Model":
    import treelite  # It brings SciPy, which can then load while the scorer does.

    forest = gzip.decompress(forest_path(classifier, stage).read_bytes())
    return treelite.frontend.from_xgboost_ubjson(forest)


def toolchain() -> str | None:
    """tl2cgen's name for a C compiler on this machine."""
    if importlib.util.find_spec("tl2cgen") is None:
        return None
    compilers = {"cl": "msvc"} if sys.platform == "win32" else {"gcc": "gcc", "clang": "clang"}
    return next((name for command, name in compilers.items() if shutil.which(command)), None)


def compiled_folder(classifier: Path) -> Path:
    """Named for the forests and the platform, so that no stale library is ever loaded."""
    digest = hashlib.sha256(platform.machine().encode())
    digest.update(importlib.metadata.version("treelite").encode())
    for stage in range(STAGES):
        digest.update(forest_path(classifier, stage).read_bytes())
    return cache_folder() / "trees" / digest.hexdigest()[:16]


class Trees:
    def __init__(self, classifier: Path) -> None:
        compiled = compiled_folder(classifier)
        libraries = [library_path(compiled, stage) for stage in range(STAGES)]
        self.compiled = toolchain() is not None and all(map(Path.exists, libraries))
        self._stages = [
            _native(libraries[stage]) if self.compiled else _interpreted(classifier, stage)
            for stage in range(STAGES)
        ]

    def margins(self, rows: Floats) -> Doubles:
        """[rows, features] to [rows, stages]."""
        return np.stack([stage(rows).ravel() for stage in self._stages], axis=1).astype(np.float64)


def _native(library: Path) -> Callable[[Floats], Floats]:
    import tl2cgen  # It has no wheel for some platforms.

    predictor = tl2cgen.Predictor(library, nthread=1)
    return lambda rows: predictor.predict(tl2cgen.DMatrix(rows), pred_margin=True)


def _interpreted(classifier: Path, stage: int) -> Callable[[Floats], Floats]:
    import treelite

    forest = load_forest(classifier, stage)
    return lambda rows: treelite.gtil.predict(forest, rows, nthread=1, pred_margin=True)
