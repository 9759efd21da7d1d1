"""What Tellmark is up against: PyTorch, a plain Optimum export, and the hardware."""

import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

import numpy as np
import onnx_ir as ir
import onnxruntime
import torch

from benchmarks import Row, seconds
from benchmarks.race import Race, fresh, timed
from tellmark.devices import CPU, open_session, usable_cores
from tellmark.optimum import optimum_python
from tellmark.preparation import ensure_bundle
from tellmark.scorer import Scorer
from tellmark.sources import BUILT_IN
from tellmark_export.fetching import fetch
from tellmark_export.graph.builder import CONTRIB, OPSETS, Builder
from tellmark_export.tracing import install_optimum

# GPT-2's multiplications for one token: twelve layers, and the vocabulary.
_PRODUCTS_A_TOKEN = 12 * 12 * 768**2 + 50_257 * 768
# Optimum's command would need ONNX Runtime in its environment, only to relabel the axes.
_PLAIN_EXPORT = """
import pathlib, sys, transformers
from optimum.exporters.onnx import export, model_configs
model = transformers.AutoModelForCausalLM.from_pretrained(sys.argv[1], use_cache=False)
config = model_configs.GPT2OnnxConfig(model.config, "text-generation")
export(model, config, pathlib.Path(sys.argv[2]), disable_dynamic_axes_fix=True)
"""


def measure() -> Iterator[Row]:
    race = Race()
    speed = median(race.their_speed(race.windows(fresh(8))) for _ in range(3))
    yield "One PyTorch pass of GPT-2", f"{speed:,.0f} tokens/s"
    with tempfile.TemporaryDirectory() as folder:
        session = _plain_export(Path(folder))

        def plain(texts: list[str]) -> None:
            for window in race.windows(texts):
                ids = np.array([[50_256, *window]])
                others = {"attention_mask": ids * 0 + 1, "position_ids": np.arange(ids.size)[None]}
                torch.from_numpy(session.run(None, {"input_ids": ids, **others})[0]).log_softmax(-1)

        yield "A plain Optimum export", race.run(timed(plain), (fresh(8) for _ in range(3)))
    for name, integers in (("float32", False), ("int8", True)):
        ceiling = _products_a_second(integers) / _PRODUCTS_A_TOKEN
        yield (
            f"The ceiling of {name} matrix products",
            f"{ceiling:,.0f} tokens/s, {ceiling / speed:.1f}x",
        )

    scorer, windows = Scorer(ensure_bundle("gpt2")), race.windows(fresh(24))
    errors = [scorer.score(each).signals[:, 0] - race.reference.surprisal(each) for each in windows]
    yield "Tellmark's mean error in surprisal", f"{np.abs(np.concatenate(errors)).mean():.3f} nats"


def _plain_export(folder: Path) -> onnxruntime.InferenceSession:
    if not optimum_python():
        install_optimum()
    paths = [str(fetch("gpt2", BUILT_IN["gpt2"])), str(folder / "model.onnx")]
    command = [str(optimum_python()), "-c", _PLAIN_EXPORT, *paths]
    subprocess.run(command, check=True, capture_output=True)
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(folder / "model.onnx", options, [CPU])


def _products_a_second(integers: bool) -> float:
    """One feed-forward layer's product, over and over, on every core."""
    rows, inputs, outputs, runs = 256, 768, 3072, 60
    x = ir.val("x", ir.DataType.UINT8 if integers else ir.DataType.FLOAT, [rows, inputs])
    op = Builder(ir.Graph([x], [], nodes=[], opset_imports=OPSETS, name="ceiling"))
    weights, one = np.ones((inputs, outputs), "i1" if integers else "f4"), np.float32(1)
    operator, scales = (
        (f"{CONTRIB}:MatMulIntegerToFloat", [one, one]) if integers else ("MatMul", [])
    )
    op.output("y", op(operator, x, weights, *scales))
    session = open_session(ir.to_proto(ir.Model(op.graph, ir_version=10)).SerializeToString())
    feeds = [{"x": np.ones((rows, inputs), "u1" if integers else "f4")}] * runs
    with ThreadPoolExecutor(usable_cores()) as pool:
        took = min(
            seconds(lambda: all(pool.map(lambda feed: session.run(None, feed), feeds)))
            for _ in range(5)
        )
    return rows * inputs * outputs * runs / took
