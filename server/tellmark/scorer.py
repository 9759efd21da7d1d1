"""The language model's forward pass."""

import threading
from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from tellmark.bundle import GRAPH, TOKENIZER, Bundle
from tellmark.devices import open_session, usable_cores
from tellmark.errors import TellmarkError
from tellmark.signals import Scored

GPU_BATCH = 32
# A second session holds a second copy of the weights, which only a small model can afford.
_MOST_BYTES_TO_DOUBLE = 1 << 30


class Scorer:
    """Safe to call from several threads."""

    def __init__(self, bundle: Bundle) -> None:
        self.manifest = bundle.manifest
        self.tokenizer = Tokenizer.from_file(str(bundle.folder / TOKENIZER))
        # Text that spells out "<|endoftext|>" is text, not an instruction to the model.
        self.tokenizer.encode_special_tokens = True
        self.cores = usable_cores()
        device, graph = self.manifest.device, str(bundle.folder / GRAPH)
        self.batch = GPU_BATCH if device == "cuda" else 1
        """How many windows are worth running at once."""
        # One run on each core scores most in a second; one run on all of them answers soonest.
        self._one_core = self._all_cores = open_session(graph, self.cores, device)
        # Until the second session is open the first one serves, so no start waits for it.
        self.opening = threading.Thread(target=self._open_one_core, args=[graph])
        self.opening.start()
        # A GPU has the memory for one batch; the other threads classify the last ones meanwhile.
        self._places = threading.Semaphore(1 if device == "cuda" else self.cores)

    @property
    def provider(self) -> str:
        return str(self._one_core.get_providers()[0])

    def score(self, tokens: Sequence[int], alone: bool = False) -> Scored:
        return self.score_batch([tokens], alone)[0]

    def score_batch(self, windows: Sequence[Sequence[int]], alone: bool = False) -> list[Scored]:
        """`alone` says that no other run wants a core now. It changes only the speed."""
        # Padding comes last, where a causal model cannot see it, so no mask is needed.
        shape = (len(windows), 1 + max(map(len, windows)))
        tokens = np.full(shape, self.manifest.start_token, np.int64)
        for row, window in zip(tokens, windows, strict=True):
            row[1 : 1 + len(window)] = window
        with self._places:
            signals, states = self._run(self._all_cores if alone else self._one_core, tokens)
        scored = [
            Scored(signals[row, : len(window)], states[row, : len(window)])
            for row, window in enumerate(windows)
        ]
        if not all(np.isfinite(each.signals).all() for each in scored):
            raise TellmarkError(
                "overflow",
                f"{self.manifest.name} overflowed on this text, so it cannot be judged. Run "
                f"`tellmark export {self.manifest.name} --precision float32`.",
            )
        return scored

    def _open_one_core(self, graph: str) -> None:
        small = sum(self.manifest.sizes.values()) < _MOST_BYTES_TO_DOUBLE
        if self.manifest.device == "cpu" and self.cores > 1 and small:
            self._one_core = open_session(graph)

    def _run(self, session: onnxruntime.InferenceSession, tokens: np.ndarray) -> list[np.ndarray]:
        device, binding = self.manifest.device, session.io_binding()
        on_device = onnxruntime.OrtValue.ortvalue_from_numpy(tokens, device)
        binding.bind_ortvalue_input("tokens", on_device)
        for name in ("signals", "states"):
            binding.bind_output(name, device)
        session.run_with_iobinding(binding)
        return list(binding.copy_outputs_to_cpu())
