"""Compiles a classifier's forests into native libraries."""

import warnings
from contextlib import redirect_stdout
from pathlib import Path

from tellmark.classifier.trees import STAGES, compiled_folder, library_path, load_forest, toolchain
from tellmark.scorer import usable_cores
from tellmark.storage import replacing
from tellmark.terminal import console, progress_bars


def compile_trees(classifier: Path) -> None:
    """A compiler that fails leaves the folder without libraries, so it is not tried every start."""
    import tl2cgen  # It has no wheel for some platforms.

    with (
        progress_bars() as bars,
        replacing(compiled_folder(classifier)) as draft,
        # tl2cgen warns that its own Treelite is older; the tests compare its results.
        warnings.catch_warnings(action="ignore"),
        redirect_stdout(None),
    ):
        try:
            for stage in bars.track(range(STAGES), description="Compiling the trees"):
                tl2cgen.export_lib(
                    load_forest(classifier, stage),
                    toolchain=str(toolchain()),
                    libpath=library_path(draft, stage),
                    params={"parallel_comp": usable_cores()},
                )
        except (tl2cgen.TL2cgenError, ValueError):
            console.print("The C compiler did not work, so the same trees will be interpreted.")
