"""The GPU's graph against batched PyTorch in float16, on the same batches."""

from collections.abc import Iterator
from statistics import median

import torch

from benchmarks import Row, seconds
from benchmarks.race import Race, fresh
from tellmark import Detector
from tellmark.devices import cuda_fault
from tellmark.preparation import ensure_bundle
from tellmark.scorer import GPU_BATCH, Scorer


def measure() -> Iterator[Row]:
    fault = cuda_fault() or (None if torch.cuda.is_available() else "PyTorch has no CUDA.")
    if fault:
        yield "Not run", fault
        return
    race, scorer = Race(), Scorer(ensure_bundle("gpt2", "cuda"))
    model, start = race.reference.model.half().cuda(), scorer.manifest.start_token
    windows = sorted(race.windows(fresh(1024)), key=len)
    batches = [windows[at : at + GPU_BATCH] for at in range(0, len(windows), GPU_BATCH)]

    def theirs() -> None:
        for batch in batches:
            rows = [[start, *each] + [start] * (len(batch[-1]) - len(each)) for each in batch]
            with torch.inference_mode():
                ids = torch.tensor(rows).cuda()
                logs = model(ids, use_cache=False).logits[:, :-1].float().log_softmax(-1)
                logs.gather(-1, ids[:, 1:, None]).cpu()

    def ours() -> None:
        for batch in batches:
            scorer.score_batch(batch)

    tokens = sum(map(len, windows))
    rounds = [(seconds(theirs), seconds(ours)) for _ in range(4)][1:]
    base, own = (tokens / median(times) for times in zip(*rounds, strict=True))
    yield "Batched PyTorch, float16", f"{base:,.0f} tokens/s"
    yield "Tellmark's forward pass", f"{own:,.0f} tokens/s, {own / base:.1f}x"
    detector, texts = Detector(device="cuda"), fresh(1024)
    whole = sum(map(len, race.windows(texts))) / seconds(lambda: detector.detect(texts))
    yield "Python, up to the verdicts", f"{whole:,.0f} tokens/s, {whole / base:.1f}x"
