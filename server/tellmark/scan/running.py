"""Puts a scan together: inputs, progress, the record and the outputs."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from anyio.from_thread import start_blocking_portal

from tellmark.classifier.card import Level
from tellmark.deep.check import DeepSettings
from tellmark.defaults import DeviceChoice
from tellmark.detector import Detector
from tellmark.errors import TellmarkError, describe
from tellmark.files.document import Document
from tellmark.files.isolation import read_isolated
from tellmark.files.reading import binary_kind, read_document
from tellmark.scan import inputs
from tellmark.scan.judging import judge_all
from tellmark.scan.outputs import Csv, JsonLines, Output, TerminalTable
from tellmark.scan.record import open_record
from tellmark.scan.report import POLICIES, HtmlReport
from tellmark.scan.template import Template
from tellmark.status import Status
from tellmark.terminal import console, printable, progress_bars


@dataclass(frozen=True)
class ScanOptions:
    paths: list[str]
    model: str
    classifier: str
    device: DeviceChoice
    deep: DeepSettings | None
    level: Level
    column: str
    template: str | None
    json: bool
    csv: Path | None
    html: Path | None


def scan(options: ScanOptions) -> int:
    """The number of inputs that could not be judged."""
    targets = [path for path in (options.csv, options.html) if path and str(path) != "-"]
    for target in targets:
        _refuse_to_overwrite(target)
    files, passed_over = inputs.find_files(options.paths, targets)
    if passed_over:
        console.print(f"Passing over {passed_over:,} files of kinds that Tellmark does not read.")
    total = sum(inputs.count_submissions(file, options.column) for file in files)

    with ExitStack() as stack:
        read = stack.enter_context(_reader())
        template = None
        if options.template:
            template = Template(read(inputs.read_bytes(options.template), options.template))
        detector = Detector(options.model, options.classifier, options.device, options.deep)
        status = detector.status()
        run = (
            Path.cwd(),
            options,
            status.version,
            status.classifier,
            status.deep,
            template and template.digest,
        )
        record = stack.enter_context(open_record(run))
        if len(record):
            console.print(f"Resuming: {len(record):,} results are kept from the last run.")
        outputs = _outputs(options, status, stack)

        submissions = (
            each for file in files for each in inputs.submissions(file, options.column, read)
        )
        outcomes = judge_all(
            submissions, detector, options.level, bool(options.deep), template, record
        )
        stack.callback(outcomes.close)
        failures = 0
        with progress_bars(transient=True) as bars:
            for outcome in bars.track(outcomes, total, description=f"Judging {total:,} documents"):
                if isinstance(outcome, inputs.Failure):
                    failures += 1
                    cause = describe(outcome.error).removeprefix(f"{outcome.name}: ")
                    console.print(printable(f"tellmark: {outcome.name}: {cause}"))
                for output in outputs:
                    output.add(outcome)
        for output in outputs:
            output.finish()
    return failures


@contextmanager
def _reader() -> Iterator[Callable[[bytes, str], Document]]:
    with start_blocking_portal() as portal:
        # Only binary formats reach native parsers; text is not worth starting a worker for.
        yield (
            lambda data, name: (
                portal.call(read_isolated, data, name)
                if binary_kind(data)
                else read_document(data, name)
            )
        )


def _outputs(options: ScanOptions, status: Status, stack: ExitStack) -> list[Output]:
    outputs: list[Output] = []
    if options.json:
        outputs.append(JsonLines())
    elif str(options.csv) == "-":
        outputs.append(Csv(sys.stdout, bool(options.deep)))
    else:
        assert status.rates
        rate = status.rates[options.level].paragraph["human"].ai
        caution = f"Evidence, not proof: {rate:.1%} of human paragraphs get flagged."
        outputs.append(TerminalTable(f"Policy: {POLICIES[options.level]}. {caution}"))
    if options.csv and str(options.csv) != "-":
        # Excel reads UTF-8 only behind a byte-order mark.
        file = stack.enter_context(_written_whole(options.csv, "utf-8-sig"))
        outputs.append(Csv(file, bool(options.deep)))
    if options.html:
        file = stack.enter_context(_written_whole(options.html, "utf-8"))
        outputs.append(HtmlReport(file, options.html.parent, status, options.level))
    return outputs


def _refuse_to_overwrite(target: Path) -> None:
    """`--csv essays.csv` is an easy slip, and would destroy the input."""
    if not target.parent.is_dir():
        raise TellmarkError(
            "no_folder", f"There is no folder {target.parent} to write {target.name} in."
        )
    if target.exists():
        with target.open("rb") as file:
            opening = file.read(400)
        if opening and b"path,line,id,verdict" not in opening and b"Tellmark report" not in opening:
            raise TellmarkError(
                "would_overwrite",
                f"{target} exists and is not a Tellmark result. Name another file to write.",
            )


@contextmanager
def _written_whole(target: Path, encoding: str) -> Iterator[TextIO]:
    draft = target.with_name(f".{target.name}.draft")
    try:
        with draft.open("w", encoding=encoding, newline="") as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
