"""Figures for whole texts, and for human texts with AI paragraphs set into them."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tellmark.arrays import Integers
from tellmark.classifier.card import LEVELS, TYPES, Level
from tellmark.schema import DetectRequest, Report
from tellmark.text.split import split_paragraphs
from tellmark_export.data.labelled import Labelled
from tellmark_export.data.sampling import stable_hash, without_repeats
from tellmark_export.evaluation import metrics
from tellmark_export.evaluation.runner import Runner

_SPLICED_PARAGRAPHS = 2
_PARAGRAPH_WORDS = 50


def whole_figures(runner: Runner, texts: Sequence[Labelled]) -> dict[str, Any]:
    """For each type, the share whose verdict is `ai` or `mixed` at each level."""
    texts = [text for text, _ in without_repeats((text, text.text) for text in texts)]
    reports = runner.run([DetectRequest(text=each.text) for each in texts], "Judging whole texts")
    flags = np.array([[_is_flagged(report, level) for level in LEVELS] for report in reports])
    labels, groups = np.array([(each.label, each.group) for each in texts]).T

    def of_type(own: metrics.Flags) -> dict[str, Any]:
        def measure(rows: Integers) -> dict[str, float]:
            return {f"level_{level}": float(flags[own][rows, level - 1].mean()) for level in LEVELS}

        return {"count": int(own.sum())} | metrics.with_intervals(measure, groups[own])

    return {name: of_type(labels == name) for name in TYPES if name in labels}


def spliced_figures(runner: Runner, texts: Sequence[Labelled]) -> dict[str, Any] | None:
    """Each human text, with two paragraphs of a generated text of its group at random places."""
    donors = defaultdict(list)
    for text in texts:
        if text.label == "generated":
            long = [each for each in _paragraphs(text) if len(each.split()) >= _PARAGRAPH_WORDS]
            if len(long) >= _SPLICED_PARAGRAPHS:
                donors[text.group].append(long)
    spliced, groups = [], []
    for host, _ in without_repeats((text, text.text) for text in texts):
        if host.label == "human" and donors[host.group]:
            chance = random.Random(stable_hash(host.text))
            parts = [(paragraph, False) for paragraph in _paragraphs(host)]
            for paragraph in chance.sample(chance.choice(donors[host.group]), _SPLICED_PARAGRAPHS):
                parts.insert(chance.randint(0, len(parts)), (paragraph, True))
            spliced.append(parts)
            groups.append(host.group)
    if not spliced:
        return None
    requests = [
        DetectRequest(paragraphs=[paragraph for paragraph, _ in parts]) for parts in spliced
    ]
    reports = runner.run(requests, "Judging spliced texts")
    truths = [np.array([is_ai for _, is_ai in parts]) for parts in spliced]
    flags = [np.array([each.verdict == "ai" for each in report.paragraphs]) for report in reports]
    found = np.array([_is_flagged(report, 1) for report in reports])

    def measure(rows: Integers) -> dict[str, float]:
        flagged, truth = (np.concatenate([each[row] for row in rows]) for each in (flags, truths))
        return {"paragraph_f1": metrics.f1(flagged, truth), "flagged": float(found[rows].mean())}

    return {"count": len(spliced)} | metrics.with_intervals(measure, np.array(groups))


def _paragraphs(text: Labelled) -> list[str]:
    return [text.text[start:end] for start, end in split_paragraphs(text.text)]


def _is_flagged(report: Report, level: Level) -> bool:
    return bool(report.document and report.document.levels[level].verdict in ("ai", "mixed"))
