"""A scan's results as JSON Lines, CSV, or a table for the terminal."""

import csv
import json
import re
import sys
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any, Protocol, TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from tellmark.errors import TellmarkError, describe
from tellmark.scan.inputs import Failure, Name
from tellmark.scan.judging import Judged
from tellmark.terminal import printable

_CONCERN = ("ai", "mixed", "uncertain", "error", "skipped", "human")
_COLOURS = {"ai": "bold red", "mixed": "red", "uncertain": "yellow", "error": "magenta"}
_FORMULA_START = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[=+@-])")
_CSV_COLUMNS = (
    "path line id verdict probability ai_share judged_share words warnings error sha256 level "
    "classifier date"
).split()


class Output(Protocol):
    def add(self, outcome: Judged | Failure) -> None: ...

    def finish(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Summary:
    """The little that is held of each result until the end."""

    name: str
    verdict: str
    probability: float | None = None
    ai_share: float | None = None
    judged_share: float | None = None
    words: int | None = None
    note: str = ""

    @classmethod
    def of(cls, outcome: Judged | Failure) -> "Summary":
        if isinstance(outcome, Failure):
            return cls(
                printable(str(outcome.name)), "error", note=printable(describe(outcome.error))
            )
        found = outcome.summary
        notes = [str(sign) for sign in found.warnings]
        if found.judged_share < 0.5 and outcome.report.paragraphs:
            skipped = [each for each in outcome.report.paragraphs if each.reason]
            notes.append(f"skipped: {max(skipped, key=lambda each: each.words).reason}")
        if found.deep:
            notes.append(f"deep check: {chance(outcome.deep_probability) or 'rejected'}")
        return cls(
            printable(str(outcome.submission.name)),
            found.verdict,
            found.probability,
            found.ai_share,
            found.judged_share,
            found.words,
            ", ".join(notes).replace("_", " "),
        )

    @property
    def concern(self) -> tuple[int, float, float]:
        """Sorts the most worrying first."""
        return _CONCERN.index(self.verdict), -(self.ai_share or 0), -(self.probability or 0)


def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


def chance(probability: float | None) -> str:
    """Never 0% or 100%: the classifier is not certain of anything."""
    if probability is None or 0.01 <= probability <= 0.99:
        return percent(probability)
    return "<1%" if probability < 0.01 else ">99%"


def as_fields(outcome: Judged | Failure) -> dict[str, Any]:
    if isinstance(outcome, Failure):
        code = outcome.error.code if isinstance(outcome.error, TellmarkError) else "unreadable"
        return _named(outcome.name) | {"error": {"code": code, "message": describe(outcome.error)}}
    found = {"sha256": outcome.submission.sha256, "date": date.today().isoformat()}
    return _named(outcome.submission.name) | found | outcome.report.model_dump(mode="json")


def _named(name: Name) -> dict[str, Any]:
    return {key: value for key, value in asdict(name).items() if value is not None}


class JsonLines:
    def add(self, outcome: Judged | Failure) -> None:
        sys.stdout.write(json.dumps(as_fields(outcome), separators=(",", ":")) + "\n")
        sys.stdout.flush()

    def finish(self) -> None:
        pass


class Csv:
    def __init__(self, file: TextIO, deep: bool) -> None:
        self._columns = _CSV_COLUMNS + ["deep_probability"] * deep
        self._writer = csv.DictWriter(file, self._columns)
        self._writer.writeheader()

    def add(self, outcome: Judged | Failure) -> None:
        fields = as_fields(outcome)
        if isinstance(outcome, Failure):
            fields |= {"verdict": "error", "error": fields["error"]["message"]}
        else:
            fields |= fields["document"] | {"warnings": " ".join(outcome.summary.warnings)}
            fields["deep_probability"] = outcome.deep_probability
        self._writer.writerow({key: _as_text(fields.get(key)) for key in self._columns})

    def finish(self) -> None:
        pass


def _as_text(cell: object) -> object:
    """A spreadsheet runs a cell that begins like a formula, and may split cells at semicolons."""
    if not isinstance(cell, str):
        return cell
    return _FORMULA_START.sub("'", printable(cell))


class TerminalTable:
    def __init__(self, footer: str) -> None:
        self._footer = footer
        self._rows: list[Summary] = []

    def add(self, outcome: Judged | Failure) -> None:
        self._rows.append(Summary.of(outcome))

    def finish(self) -> None:
        table = Table(box=None, pad_edge=False)
        table.add_column("Verdict", no_wrap=True)
        for heading in ("Probability", "AI share", "Judged", "Words"):
            table.add_column(heading, justify="right", no_wrap=True)
        table.add_column("Document", overflow="fold")
        for row in sorted(self._rows, key=lambda row: row.concern):
            name = Text(row.name)
            if row.note and row.verdict != "error":
                name.append(f"  {row.note}", "dim")
            table.add_row(
                Text(row.verdict, _COLOURS.get(row.verdict, "")),
                chance(row.probability),
                percent(row.ai_share if row.probability is not None else None),
                percent(row.judged_share),
                "" if row.words is None else f"{row.words:,}",
                name,
            )
        # In a pipe, a path stays on one line so that it can be searched for.
        console = Console(
            markup=False, highlight=False, width=None if sys.stdout.isatty() else 4000
        )
        with console.capture() as captured:
            console.print(table)
            console.print(f"\n{self._footer}", style="dim")
        sys.stdout.writelines(f"{line.rstrip()}\n" for line in captured.get().splitlines())
