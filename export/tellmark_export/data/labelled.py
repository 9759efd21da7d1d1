"""Reads labelled texts from CSV or JSON Lines."""

import math
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from tellmark.classifier.card import TYPES
from tellmark.errors import TellmarkError
from tellmark.files.tables import Row, read_rows
from tellmark_export.data.corpus import without_traps

_LABELS = {
    **{name: name for name in (*TYPES, "mixed")},
    **dict.fromkeys(("0", "0.0", "false"), "human"),
    **dict.fromkeys(("1", "1.0", "true", "ai", "machine"), "generated"),
}


@dataclass(frozen=True)
class Labelled:
    text: str
    label: str
    group: str
    """Texts from one prompt or original, which must stay on one side of every split."""
    source: str
    domain: str
    generator: str
    score: float = 0
    """Another detector's."""


@dataclass(frozen=True)
class Sources:
    """The options that say which texts to read."""

    files: list[Path]
    column: str
    clean_corpus: bool


def read_labelled(
    sources: Sources,
    languages: Collection[str],
    unlabelled: str | None = None,
    ai_spans: bool = False,
    scores: str | None = None,
) -> list[Labelled]:
    """A `mixed` text is left out, or with `ai_spans` gives its AI part as a generated text."""
    texts = []
    for path in sources.files:
        try:
            found = [
                _labelled(row, path, unlabelled, ai_spans, scores)
                for row in read_rows(path, sources.column)
                if _cell(row, "lang") in ("", *languages)
            ]
        except TellmarkError as error:
            raise TellmarkError(error.code, f"{path}: {error}") from error
        texts += [each for each in found if each.label != "mixed"]
    if sources.clean_corpus:
        return [
            replace(each, text=without_traps(each.text, each.label, each.source)) for each in texts
        ]
    return texts


def _cell(row: Row, name: str) -> str:
    value = row.cells.get(name)
    return "" if value is None else str(value).strip()


def _labelled(
    row: Row, path: Path, unlabelled: str | None, ai_spans: bool, scores: str | None
) -> Labelled:
    if row.fault:
        raise TellmarkError("bad_row", f"Line {row.line} cannot be used: {row.fault}.")
    written = _cell(row, "label")
    label = _LABELS.get(written.lower()) if written else unlabelled
    if label is None:
        found = f"the label {written[:30]!r}" if written else 'no "label"'
        raise TellmarkError(
            "bad_label", f"Line {row.line} has {found}. Use one of {', '.join(TYPES)}."
        )
    text = row.text
    if label == "mixed" and ai_spans and isinstance(spans := row.cells.get("ai_spans"), list):
        label, text = "generated", " ".join(text[start:end] for start, end in spans)
    return Labelled(
        text,
        label,
        group=_cell(row, "group") or " ".join(text.lower().split())[:200],
        source=_cell(row, "source") or path.stem,
        domain=_cell(row, "domain"),
        generator=_cell(row, "generator"),
        score=_score(row, scores) if scores else 0,
    )


def _score(row: Row, column: str) -> float:
    # A spreadsheet may write a decimal comma. One that could separate thousands is refused.
    written = _cell(row, column.strip().lower())
    with suppress(ValueError):
        if not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", written) and math.isfinite(
            score := float(written.replace(",", "."))
        ):
            return score
    found = repr(written[:30]) if written else "nothing"
    raise TellmarkError(
        "bad_score", f"Line {row.line} has {found} under {column!r}. Use a number such as 0.73."
    )
