"""Exports a model, checks the result against it, and puts the bundle in place."""

import math
import shutil
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from filelock import FileLock

from tellmark.bundle import (
    GRAPH,
    MANIFEST,
    TOKENIZER,
    Bundle,
    Manifest,
    bundles_folder,
    find_bundle,
)
from tellmark.defaults import Device, Precision
from tellmark.errors import TellmarkError
from tellmark.optimum import DOWNLOAD_SIZE, optimum_python
from tellmark.preparation import ExportOrder
from tellmark.scorer import Scorer
from tellmark.sources import DIRECT, Source, canonical
from tellmark_export import fetching, tracing
from tellmark_export.graph.finish import finish
from tellmark_export.origin import Origin, open_origin

MAX_ERROR = 0.2
_PRECISIONS: dict[Device, list[Precision]] = {
    "cpu": ["int8", "mixed", "float32"],
    "cuda": ["float16", "float32"],
}
# The traced graph, its observed copy and the result, in float32, from weights that may be half so.
_SCRATCH_PER_BYTE = {True: 2.5, False: 6}

Say = Callable[[str, float], None]
"""Takes a step's description, and the share of the work that is done."""


def export_bundle(order: ExportOrder, say: Say) -> None:
    model = canonical(order.model)
    source = fetching.identify(model)
    home = bundles_folder(model)
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home.with_name(f".{home.name}.lock")):
        if order.unless_present and find_bundle(model, order.device):
            return
        if model not in DIRECT:
            if order.install_optimum and not optimum_python():
                say(f"Setting up Optimum ({DOWNLOAD_SIZE})", 0.02)
                tracing.install_optimum()
            tracing.check_optimum(model)
        say(f"Fetching {source.repository}", 0.1)
        folder = fetching.fetch(model, source)
        # One that a killed export left behind is not in use, since the lock is free.
        shutil.rmtree(scratch := home / ".scratch", ignore_errors=True)
        _check_room(model, folder, home)
        (draft := scratch / "bundle").mkdir(parents=True)
        try:
            say("Reading its layers" if model in DIRECT else "Tracing it with Optimum", 0.3)
            _write(draft, open_origin(model, folder, scratch), order, source, say)
            placed = draft.rename(home / f"{order.device}-{time.time_ns()}")
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        _remove_others(placed, order.device)


def _write(draft: Path, origin: Origin, order: ExportOrder, source: Source, say: Say) -> None:
    origin.tokenizer.save(str(draft / TOKENIZER), pretty=False)
    model = canonical(order.model)
    precisions = [order.precision] if order.precision else _PRECISIONS[order.device]
    failure = ""
    for attempt, precision in enumerate(precisions):
        say(f"{failure}Writing the {precision} graph", 0.6 + 0.12 * attempt)
        finish(origin.new_trunk(), origin.observe, precision, order.device, draft / GRAPH)
        manifest = Manifest(
            name=source.repository if Path(model).is_absolute() else model,
            source=source,
            device=order.device,
            precision=precision,
            start_token=origin.start_token,
            error=0,
            tokens_per_second=0,
            sizes={path.name: path.stat().st_size for path in draft.iterdir()},
        )
        error, speed = _measure(Bundle(draft, manifest), origin)
        if error <= MAX_ERROR:
            measured = {"error": round(error, 4), "tokens_per_second": round(speed)}
            (draft / MANIFEST).write_text(manifest.model_copy(update=measured).model_dump_json())
            say(f"Surprisal error {error:.3f} nats, {speed:,.0f} tokens/s ({precision})", 1)
            return
        failure = f"In {precision}, surprisal is off by {error:.2f} nats, over {MAX_ERROR}. "
    if order.precision:
        raise TellmarkError("inexact_export", f"{failure}Leave --precision out.")
    raise fetching.unsuitable(model, failure.strip())


def _measure(bundle: Bundle, origin: Origin) -> tuple[float, float]:
    """The mean error in surprisal, and tokens a second with every core or the GPU busy."""
    scorer, texts = Scorer(bundle), origin.check_texts
    scorer.opening.join()
    try:
        found = np.concatenate([each.signals[:, 0] for each in scorer.score_batch(texts)])
    except TellmarkError:
        return math.inf, 0
    batches = [[text] * scorer.batch for text in texts] * math.ceil(scorer.cores / 2)
    with ThreadPoolExecutor(scorer.cores) as pool:
        began = time.perf_counter()
        tokens = sum(
            len(each.signals) for run in pool.map(scorer.score_batch, batches) for each in run
        )
        speed = tokens / (time.perf_counter() - began)
    return float(np.abs(found - origin.check_surprisal).mean()), speed


def _check_room(model: str, folder: Path, home: Path) -> None:
    if not (weights := fetching.weight_files(folder)):
        raise fetching.unsuitable(model, "It has no weights in safetensors or PyTorch format.")
    needed = sum(path.stat().st_size for path in weights) * _SCRATCH_PER_BYTE[model in DIRECT]
    if (free := shutil.disk_usage(home).free) < needed:
        raise TellmarkError(
            "disk_full",
            f"The export needs {needed / 1e9:.1f} GB in {home.parent}, and {free / 1e9:.1f} GB is "
            "free. Make room, or set TELLMARK_HOME to a folder on another disk.",
        )


def _remove_others(placed: Path, device: Device) -> None:
    """The other device's bundle stays. Files that Windows holds open go with the next export."""
    others = tuple(f"{each}-" for each in _PRECISIONS if each != device)
    for path in placed.parent.iterdir():
        if path.is_file():
            path.unlink()
        elif path != placed and not path.name.startswith(others):
            shutil.rmtree(path, ignore_errors=True)
