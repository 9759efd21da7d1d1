"""Chooses between the CPU and an NVIDIA GPU, and opens ONNX Runtime sessions on them."""

import contextlib
import ctypes
import io
import os
import sys
import threading
from functools import cache
from pathlib import Path
from typing import get_args

import numpy as np
import onnxruntime

from tellmark.defaults import Device, DeviceChoice
from tellmark.errors import TellmarkError
from tellmark.terminal import console

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
# Past this, more threads only fight over memory bandwidth.
_MAX_CORES = 8
_ARENA_BYTES = 256 << 20
_given_up = threading.Event()


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MAX_CORES)


def choose_device(choice: DeviceChoice) -> Device:
    if choice not in get_args(DeviceChoice):
        raise TellmarkError("usage", f"There is no device {choice!r}. Choose auto, cpu or cuda.")
    if choice == "cpu" or (choice == "auto" and not has_gpu()):
        return "cpu"
    if not _given_up.is_set() and (fault := cuda_fault()):
        give_up_cuda(fault)
    return "cpu" if _given_up.is_set() else "cuda"


def give_up_cuda(cause: str) -> None:
    """For the rest of this process."""
    _given_up.set()
    console.print(f"Using the CPU, because CUDA did not load. {cause}")


def has_gpu() -> bool:
    """Asks the driver, which is quick, before any of CUDA's large libraries is loaded."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return bool(driver.cuInit(0) == 0)


@cache
def cuda_fault() -> str | None:
    """Why CUDA cannot be used, and what to do. A listed provider can still fail to load."""
    if CUDA not in onnxruntime.get_available_providers():
        return "ONNX Runtime has no CUDA build for this platform."
    if not has_gpu():
        return "No NVIDIA GPU was found. Check that `nvidia-smi` lists one."
    # Its own log would repeat the error, in red.
    onnxruntime.set_default_logger_severity(4)
    try:
        # It prints each library that it misses, and the session's error says that better.
        with contextlib.redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
            open_session(_one_product(), device="cuda").run(None, {"x": np.eye(8, dtype="f4")})
    except Exception as error:
        return (
            f"{' '.join(str(error).split())[:300]} For NVIDIA's libraries, run this in "
            'Tellmark\'s folder: uv tool install --force ".[cuda]"'
        )
    return None


def _one_product() -> bytes:
    import onnx_ir as ir

    x = ir.val("x", ir.DataType.FLOAT, [8, 8])
    node = ir.node("MatMul", [x, x])
    graph = ir.Graph([x], node.outputs, nodes=[node], opset_imports={"": 21}, name="probe")
    return bytes(ir.to_proto(ir.Model(graph, ir_version=10)).SerializeToString())


@cache
def _share_one_arena() -> None:
    """One block for all sessions: an arena that grows in pieces keeps several times as much."""
    kind, place = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo("Cpu", kind, 0, place),
        onnxruntime.OrtArenaCfg({"initial_chunk_size_bytes": _ARENA_BYTES}),
    )


def open_session(
    graph: str | bytes, threads: int = 1, device: Device = "cpu", weights: Path | None = None
) -> onnxruntime.InferenceSession:
    """`weights` is the folder of the external data of a graph that is given as bytes."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    # Threads may spin between operators but not between runs, so an idle server uses no CPU.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A memory plan is kept for each input length, and would grow with every new one.
    options.enable_mem_pattern = False
    # In the graph's own order, each slice of logits is reduced and freed before the next is made.
    options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
    _share_one_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    if weights:
        key = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(key, str(weights))
    # TF32 would round the products that are kept in float32 for their exactness.
    providers = [(CUDA, {"use_tf32": "0"}), CPU] if device == "cuda" else [CPU]
    session = onnxruntime.InferenceSession(graph, options, providers, enable_fallback=False)
    if device == "cuda" and CUDA not in session.get_providers():
        raise RuntimeError("ONNX Runtime could not load its CUDA provider.")
    return session
