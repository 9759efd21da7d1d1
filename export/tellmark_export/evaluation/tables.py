"""Prints figures as Markdown tables."""

from collections.abc import Iterator, Mapping
from typing import Any

_COLUMNS = {
    "positives": "AI",
    "negatives": "Not AI",
    "count": "Texts",
    "auroc": "AUROC",
    "caught_at_1": "Caught at 1%",
    "caught_at_5": "Caught at 5%",
    "flagged": "Flagged",
    "false_flags": "Falsely flagged",
    "changed": "Verdicts changed",
    "f1": "F1",
    "ai_accuracy": "Right on AI",
    "other_accuracy": "Right on not AI",
    "importance": "Importance",
    "auroc_without": "AUROC without it",
    "paragraph_f1": "Paragraph F1",
    "calibration_error": "Calibration error",
    "level_1": "Flagged at level 1",
    "level_2": "Level 2",
    "level_3": "Level 3",
}
_DECIMAL = ("auroc", "auroc_without", "f1", "paragraph_f1", "calibration_error")
_BREAKDOWNS = {
    "domains": "Domain",
    "sources": "Source",
    "generators": "Generator",
    "lengths": "Length",
    "documents": "Whole texts",
    "traps": "The same passages",
}


def tables(figures: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    """Every detector overall and by type, and the first one broken down."""
    yield _table("Detector", figures)
    by_type = {
        f"{name}, {kind}": row
        for name, own in figures.items()
        for kind, row in own["types"].items()
    }
    yield _table("Against human text", by_type)
    first = next(iter(figures.values()))
    yield from (_table(title, first[key]) for key, title in _BREAKDOWNS.items() if first.get(key))
    for name, own in figures.items():
        if "features" in own:
            yield _table(f"Feature of {name}", own["features"])
    if first.get("spliced"):
        yield _table("Spliced texts", {"two AI paragraphs": first["spliced"]})


def _table(title: str, rows: Mapping[str, Mapping[str, Any]]) -> str:
    keys = [key for key in _COLUMNS if any(key in row for row in rows.values())]
    lines = [[title, *(_COLUMNS[key] for key in keys)]]
    lines += [[name, *(_cell(row, key) for key in keys)] for name, row in rows.items()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)


def _cell(row: Mapping[str, Any], key: str) -> str:
    if not isinstance(value := row.get(key, ""), float):
        return f"{value:,}" if value != "" else ""
    scale, digits, unit = (1, 3, "") if key in _DECIMAL else (100, 1, "%")
    ends = row.get("intervals", {}).get(key, [])
    interval = "–".join(f"{scale * end:.{digits}f}" for end in ends)
    return f"{scale * value:.{digits}f}{unit}" + (f" ({interval})" if interval else "")
