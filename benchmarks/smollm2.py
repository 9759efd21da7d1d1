"""The Llama scorer against one PyTorch pass of the same model."""

from collections.abc import Iterator

from benchmarks import Row
from benchmarks.race import Race, fresh, timed
from harness.server import Server
from tellmark.preparation import ExportOrder, export

MODEL = "smollm2-135m"


def measure() -> Iterator[Row]:
    export(ExportOrder(model=MODEL, install_optimum=True, unless_present=True))
    race = Race(MODEL)
    with Server("--model", MODEL, "--device", "cpu") as server:
        whole = timed(lambda texts: server.detect(paragraphs=texts))
        yield "HTTP, a paragraph", race.run(whole, (fresh(1) for _ in range(9)))
        yield "HTTP, 32 paragraphs", race.run(whole, (fresh(32) for _ in range(3)))
