"""Compiles a classifier's forests into native libraries."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tellmark.classifier.trees import STAGES, compiled_folder, library_path, load_forest, toolchain
from tellmark.devices import usable_cores
from tellmark.storage import replacing
from tellmark.terminal import console, progress_bars


def compile_trees(classifier: Path) -> None:
    """A compiler that fails leaves the folder without libraries, so it is not tried every start."""
    import tl2cgen  # It has no wheel for some platforms.

    with progress_bars() as bars, replacing(compiled_folder(classifier)) as draft:
        try:
            for stage in bars.track(range(STAGES), description="Compiling the trees"):
                bars.refresh()
                with _native_warnings_hidden():
                    tl2cgen.export_lib(
                        load_forest(classifier, stage),
                        toolchain=str(toolchain()),
                        libpath=library_path(draft, stage),
                        params={"parallel_comp": usable_cores()},
                    )
        except (tl2cgen.TL2cgenError, ValueError):
            console.print("The C compiler did not work, so the same trees will be interpreted.")


@contextmanager
def _native_warnings_hidden() -> Iterator[None]:
    """tl2cgen's own copy of Treelite says that it is older. The tests compare their results."""
    with open(os.devnull, "w") as nowhere, open(os.dup(2), "w") as saved:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved.fileno(), 2)
