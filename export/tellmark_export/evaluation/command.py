"""`tellmark evaluate`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tellmark.classifier.card import Level
from tellmark.classifier.locate import find_classifier
from tellmark.defaults import DEFAULT_CLASSIFIER, DeviceChoice
from tellmark.errors import TellmarkError
from tellmark.schema import DetectRequest, ParagraphResult
from tellmark.terminal import console
from tellmark_export.data.labelled import Sources, read_labelled
from tellmark_export.evaluation.documents import spliced_figures, whole_figures
from tellmark_export.evaluation.passages import METRICS, WORDS, Outcomes, Passages, one_passage_each
from tellmark_export.evaluation.runner import Runner
from tellmark_export.evaluation.tables import tables
from tellmark_export.evaluation.traps import trap_figures


@dataclass(frozen=True)
class EvaluateOptions(Sources):
    cache: Path | None
    model: str
    device: DeviceChoice
    classifier: str
    level: Level
    detectors: str
    documents: list[str]
    traps: bool
    json: bool
    plots: Path | None


def evaluate(options: EvaluateOptions) -> None:
    if options.plots:
        # Now, so that a missing library is found before the long part.
        from tellmark_export.evaluation.plots import draw_plots
    # The default classifier reports every statistic that the zero-shot metrics need.
    classifiers = {"tellmark": options.classifier, "diveye": "diveye"} | dict.fromkeys(
        METRICS, DEFAULT_CLASSIFIER
    )
    names = [name.strip().lower() for name in options.detectors.split(",")]
    if unknown := [name for name in names if name not in classifiers]:
        raise TellmarkError(
            "usage", f"There is no detector {unknown[0]!r}. Choose from: {', '.join(classifiers)}."
        )
    texts = read_labelled(options, find_classifier(options.model, options.classifier)[1].languages)
    whole = [text for text in texts if {text.domain, "all"} & set(options.documents)]
    if options.documents and not whole:
        raise TellmarkError(
            "usage", f"No text has the domain {options.documents[0]!r}. Try --documents all."
        )
    samples = one_passage_each(texts)
    if not samples:
        raise TellmarkError("too_few_texts", f"No labelled text has {WORDS[0]} words or more.")
    if left_out := len(texts) - len(samples):
        console.print(f"Leaving out {left_out:,} texts that are repeats or under {WORDS[0]} words.")
    requests = [DetectRequest(paragraphs=[each.text], level=options.level) for each in samples]

    @cache
    def runner(classifier: str) -> Runner:
        return Runner(options.model, classifier, options.device, options.cache)

    @cache
    def results(classifier: str) -> list[ParagraphResult]:
        return [
            report.paragraphs[0] for report in runner(classifier).run(requests, "Judging passages")
        ]

    outcomes = {
        name: Outcomes.of(results(classifiers[name]), name if name in METRICS else None)
        for name in names
    }
    passages = Passages(samples, options.level)
    figures = {name: passages.figures(own) for name, own in outcomes.items()}
    if whole and names[0] not in METRICS:
        figures[names[0]]["documents"] = whole_figures(runner(classifiers[names[0]]), whole)
        figures[names[0]]["spliced"] = spliced_figures(runner(classifiers[names[0]]), whole)
    if options.traps and names[0] not in METRICS:
        figures[names[0]]["traps"] = trap_figures(runner(classifiers[names[0]]), samples)
    print(json.dumps(figures, indent=1) if options.json else "\n".join(tables(figures)))
    if options.plots:
        draw_plots(options.plots, passages, outcomes)
