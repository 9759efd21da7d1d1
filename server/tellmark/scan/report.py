"""One self-contained HTML file, with all that an author needs to contest a result."""

import tempfile
from datetime import date
from pathlib import Path
from typing import TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from tellmark.classifier.card import Level
from tellmark.scan.inputs import Failure
from tellmark.scan.judging import Judged
from tellmark.scan.outputs import Summary, chance, percent
from tellmark.status import Status

POLICIES = {1: "No AI help", 2: "Polishing allowed", 3: "Only raw AI output"}


class HtmlReport:
    def __init__(self, file: TextIO, folder: Path, status: Status, level: Level) -> None:
        self._file = file
        self._templates = Environment(
            loader=PackageLoader("tellmark.scan"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.filters.update(percent=percent, chance=chance)
        self._templates.globals.update(
            status=status, level=level, policy=POLICIES[level], date=date.today()
        )
        self._rows: list[tuple[int, Summary]] = []
        # The table comes first but is known last, so the texts wait in a nameless file.
        self._sections = tempfile.TemporaryFile("w+", encoding="utf-8", dir=folder)  # noqa: SIM115

    def add(self, outcome: Judged | Failure) -> None:
        number, row = len(self._rows), Summary.of(outcome)
        self._rows.append((number, row))
        if isinstance(outcome, Judged):
            section = self._templates.get_template("document.html")
            self._sections.writelines(section.generate(number=number, row=row, judged=outcome))

    def finish(self) -> None:
        with self._sections:
            self._sections.seek(0)
            rows = sorted(self._rows, key=lambda entry: entry[1].concern)
            page = self._templates.get_template("report.html")
            self._file.writelines(page.generate(rows=rows, sections=self._sections))
