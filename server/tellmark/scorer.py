"""The language model's forward pass."""

import os
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from tellmark.bundle import GRAPH, TOKENIZER, Bundle
from tellmark.signals import SIGNALS, Scored

# Past this, more threads only fight over memory bandwidth.
_MAX_CORES = 8
_ARENA_BYTES = 256 << 20


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return min(len(affinity(0)) if affinity else os.cpu_count() or 1, _MAX_CORES)


@cache
def _share_one_arena() -> None:
    """One block for all sessions: an arena that grows in pieces keeps several times as much."""
    kind, place = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo("Cpu", kind, 0, place),
        onnxruntime.OrtArenaCfg({"initial_chunk_size_bytes": _ARENA_BYTES}),
    )


def open_session(graph: str | bytes, threads: int = 1) -> onnxruntime.InferenceSession:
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
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


class Scorer:
    """Safe to call from several threads."""

    def __init__(self, bundle: Bundle) -> None:
        self.manifest = bundle.manifest
        self.tokenizer = Tokenizer.from_file(str(bundle.folder / TOKENIZER))
        # Text that spells out "<|endoftext|>" is text, not an instruction to the model.
        self.tokenizer.encode_special_tokens = True
        self.cores = usable_cores()
        # One run on each core scores most in a second; one run on all of them answers soonest.
        graph = str(bundle.folder / GRAPH)
        self._one_core = open_session(graph)
        self._all_cores = open_session(graph, self.cores) if self.cores > 1 else self._one_core

    @property
    def provider(self) -> str:
        return str(self._one_core.get_providers()[0])

    def score(self, tokens: Sequence[int], alone: bool = False) -> Scored:
        """`alone` says that no other run wants a core now. It changes only the speed."""
        session = self._all_cores if alone else self._one_core
        outputs = {
            "signals": np.empty((1, len(tokens), len(SIGNALS)), np.float32),
            "states": np.empty((1, len(tokens), self.manifest.state_width), np.float32),
        }
        binding = session.io_binding()
        binding.bind_cpu_input("tokens", np.array([[self.manifest.start_token, *tokens]], np.int64))
        for name, array in outputs.items():
            binding.bind_output(name, "cpu", 0, np.float32, array.shape, array.ctypes.data)
        session.run_with_iobinding(binding)
        return Scored(outputs["signals"][0], outputs["states"][0])
