"""`tellmark evaluate`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tellmark.classifier.card import Level
from tellmark.classifier.locate import find_classifier
from tellmark.deep.card import DeepCard, find_deep_card
from tellmark.deep.check import DeepSettings
from tellmark.deep.placing import Place, Placer
from tellmark.defaults import DEFAULT_CLASSIFIER, DeviceChoice
from tellmark.errors import TellmarkError
from tellmark.terminal import console
from tellmark_export.data.labelled import Labelled, Sources, read_labelled
from tellmark_export.data.restatements import CachedRewriter, place_all
from tellmark_export.data.sampling import (
    MEASURED_WORDS,
    Sample,
    balanced,
    one_passage_each,
    whole_texts,
)
from tellmark_export.evaluation.detectors import DEEP, NAMES, TRAINED, Detectors
from tellmark_export.evaluation.documents import spliced_figures, whole_figures
from tellmark_export.evaluation.fitted import ablation
from tellmark_export.evaluation.passages import Passages
from tellmark_export.evaluation.tables import tables
from tellmark_export.evaluation.traps import trap_figures


@dataclass(frozen=True)
class EvaluateOptions(Sources):
    cache: Path | None
    model: str
    device: DeviceChoice
    classifier: str
    deep: DeepSettings | None
    level: Level
    detectors: str
    scores: str | None
    domain: str | None
    sample: int | None
    whole: bool
    raw: bool
    each_generator: bool
    ablate: bool
    documents: list[str]
    traps: bool
    json: bool
    plots: Path | None


def evaluate(options: EvaluateOptions) -> None:
    if options.plots:
        # Now, so that a missing library is found before the long part.
        from tellmark_export.evaluation.plots import draw_plots
    names = _names(options)
    texts = _texts(options, names)
    whole = [text for text in texts if {text.domain, "all"} & set(options.documents)]
    if options.documents and not whole:
        raise TellmarkError(
            "usage", f"No text has the domain {options.documents[0]!r}. Try --documents all."
        )
    samples = _samples(options, texts)
    detectors = Detectors(options.model, options.classifier, options.device, options.cache)
    card, places = None, dict[Sample, Place]()
    if options.deep and set(names) & set(DEEP):
        card, places = _restate(options, options.deep, samples, detectors)
        samples = list(places)

    figures: dict[str, Any] = {}
    for suffix, some in _subsets(samples, options.each_generator).items():
        passages = Passages(some, options.level)
        outcomes = {
            name: detectors.deep(name, passages, card, places)
            if card and name in DEEP
            else detectors.outcomes(name, passages)
            for name in names
        }
        if options.scores:
            outcomes |= detectors.given(options.scores, passages)
        figures |= {name + suffix: passages.figures(own) for name, own in outcomes.items()}
        if options.ablate:
            found = ablation(detectors.nine(some), passages.positive, passages.groups)
            figures[f"diveye-cv{suffix}"]["features"] = found

    first = next(iter(figures.values()))
    has_verdicts = names[0] in TRAINED
    if (whole or options.traps) and not has_verdicts:
        console.print("--documents and --traps apply only if tellmark or diveye is named first.")
    if whole and has_verdicts:
        first["documents"] = whole_figures(detectors.runner(names[0]), whole)
        first["spliced"] = spliced_figures(detectors.runner(names[0]), whole)
    if options.traps and has_verdicts:
        first["traps"] = trap_figures(detectors.runner(names[0]), samples)
    print(json.dumps(figures, indent=1) if options.json else "\n".join(tables(figures)))
    if options.plots:
        draw_plots(options.plots, passages, outcomes)


def _names(options: EvaluateOptions) -> list[str]:
    names = [name.strip().lower() for name in options.detectors.split(",")]
    names = list(dict.fromkeys(names + ["diveye-cv"] * options.ablate))
    if unknown := [name for name in names if name not in NAMES]:
        fault = f"There is no detector {unknown[0]!r}. Choose from: {', '.join(NAMES)}."
    elif set(names) & set(DEEP) and not (options.deep and not _whole(options)):
        fault = "2d and tellmark+content need --rewriter, and passages rather than whole texts."
    elif options.raw and set(names) & set(TRAINED):
        fault = "tellmark and diveye always normalise. With --raw, try --detectors diveye-cv."
    elif options.each_generator and options.plots:
        fault = "--plots draws one set of texts. Leave --each-generator out."
    else:
        return names
    raise TellmarkError("usage", fault)


def _whole(options: EvaluateOptions) -> bool:
    # Another detector's score is for the whole text, so the features must be too.
    return options.whole or options.raw or bool(options.scores)


def _texts(options: EvaluateOptions, names: list[str]) -> list[Labelled]:
    # The metrics need no classifier, and another scorer may have none.
    judged = options.classifier != DEFAULT_CLASSIFIER or {"tellmark", "tellmark+content"} & {*names}
    languages = (
        find_classifier(options.model, options.classifier)[1].languages if judged else ["en"]
    )
    texts = read_labelled(options, languages, scores=options.scores)
    return [text for text in texts if options.domain in (None, text.domain)]


def _samples(options: EvaluateOptions, texts: list[Labelled]) -> list[Sample]:
    def cut(some: list[Labelled]) -> list[Sample]:
        return whole_texts(some, options.raw) if _whole(options) else one_passage_each(some)

    samples = balanced(texts, options.sample, cut) if options.sample else cut(texts)
    fewest = MEASURED_WORDS[0]
    if not samples:
        kind = f"text in the domain {options.domain!r}" if options.domain else "text"
        raise TellmarkError("too_few_texts", f"No labelled {kind} has {fewest} words or more.")
    if not options.sample and (left_out := len(texts) - len(samples)):
        console.print(f"Leaving out {left_out:,} texts that are repeats or under {fewest} words.")
    return samples


def _restate(
    options: EvaluateOptions, deep: DeepSettings, samples: list[Sample], detectors: Detectors
) -> tuple[DeepCard, dict[Sample, Place]]:
    card = find_deep_card(options.model, deep.classifier)
    rewriter = CachedRewriter(
        deep.rewriter, card.rewriter, deep.send_text_off_this_machine, options.cache
    )
    placer = Placer(detectors.scorer, rewriter, card.restatement, card.metric)
    if not (places := place_all(samples, placer)):
        raise TellmarkError("too_few_texts", "Every restatement was rejected.")
    return card, places


def _subsets(samples: list[Sample], each_generator: bool) -> dict[str, list[Sample]]:
    """By the suffix of their detectors' names."""
    if not each_generator:
        return {"": samples}
    human = [each for each in samples if each.origin.label == "human"]
    generated = [each for each in samples if each.origin.label == "generated"]
    if not (generators := sorted({each.origin.generator for each in generated} - {""})):
        raise TellmarkError("usage", '--each-generator needs a column called "generator".')
    return {
        f", {name}": human + [each for each in generated if each.origin.generator == name]
        for name in generators
    }
