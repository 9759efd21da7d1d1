"""Restatements kept on disk, since each takes a rewriter seconds, and the places they give."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from tellmark.deep.check import AT_ONCE
from tellmark.deep.placing import Place, Placer
from tellmark.deep.prompts import messages
from tellmark.deep.rewriter import Reply, Rewriter
from tellmark.defaults import Restatement
from tellmark.terminal import console, progress_bars
from tellmark_export.data.sampling import Sample


class CachedRewriter(Rewriter):
    def __init__(self, address: str, model: str, allow_remote: bool, cache: Path | None) -> None:
        super().__init__(address, model, allow_remote)
        self._folder = cache and cache / "restatements"

    def restate(self, text: str, restatement: Restatement) -> Reply:
        if not self._folder:
            return super().restate(text, restatement)
        asked = json.dumps([self.model, messages(text, restatement)])
        path = self._folder / f"{hashlib.sha256(asked.encode()).hexdigest()[:24]}.json"
        try:
            return Reply(**json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            reply = super().restate(text, restatement)
        self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.write_text(json.dumps(asdict(reply)))
        return reply


def place_all(samples: Sequence[Sample], placer: Placer) -> dict[Sample, Place]:
    """Without the samples whose restatement is rejected."""
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        with progress_bars() as bars:
            places = pool.map(placer, [sample.text for sample in samples])
            outcomes = list(bars.track(places, len(samples), description="Restating passages"))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    pairs = zip(samples, outcomes, strict=True)
    placed = {sample: place for sample, place in pairs if isinstance(place, Place)}
    if rejected := len(samples) - len(placed):
        console.print(f"Leaving out {rejected:,} passages whose restatement was rejected.")
    return placed
