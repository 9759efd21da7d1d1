"""`tellmark train`."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from tellmark.bundle import Bundle
from tellmark.classifier.card import CARD, Card
from tellmark.classifier.locate import find_classifier
from tellmark.deep import prompts
from tellmark.deep.card import DEEP_CARD, DeepCard
from tellmark.deep.placing import Placer
from tellmark.defaults import DeepMetric, DeviceChoice, Restatement
from tellmark.devices import choose_device
from tellmark.errors import TellmarkError
from tellmark.preparation import ensure_bundle
from tellmark.scorer import Scorer
from tellmark.storage import replacing
from tellmark.terminal import console, progress_bars
from tellmark.text import normalise
from tellmark_export.data.cache import CachedScorer
from tellmark_export.data.labelled import Labelled, Sources, read_labelled
from tellmark_export.data.restatements import CachedRewriter, place_all
from tellmark_export.data.sampling import Sample, all_passages, balanced, choose, one_passage_each
from tellmark_export.training.examples import FOLDS, fold_of

_FEWEST_OF_A_SIDE = 50
_PASSAGES = 40_000
_DEEP_PASSAGES = 400


@dataclass(frozen=True)
class TrainOptions(Sources):
    out: Path
    cache: Path | None
    model: str
    device: DeviceChoice
    kind: str
    passages: int | None
    rewriter: str | None
    rewriter_model: str | None
    send_text_off_this_machine: bool
    restatement: Restatement
    metric: DeepMetric
    language: list[str] | None
    without: list[str]
    recalibrate: str | None


def train(options: TrainOptions) -> None:
    out = options.out.resolve()
    cache = (options.cache or out.with_name(f"{out.name}.features")).resolve()
    if out.exists() and any(out.iterdir()) and not _is_classifier(out, options.kind == "deep"):
        raise TellmarkError("would_overwrite", f"{out} holds other files. Give --out a new folder.")
    if out in (cache, *cache.parents):
        raise TellmarkError("usage", "--cache must lie outside --out, which is replaced whole.")
    if options.kind == "deep":
        for level, line in _fit_deep(options, out, cache).levels.items():
            console.print(f"Level {level}: AUROC {line.auroc:.3f} on groups left out")
        console.print(f"{cache} holds restatements of the texts. Delete it when you are done.")
        return
    card = (_recalibrate if options.recalibrate else _fit)(options, out, cache)
    for name, rates in card.levels[1].rates.items():
        console.print(f"{name:>10}: {rates.ai:6.1%} of {rates.count:,} passages flagged at level 1")
    console.print(f"{cache} holds features derived from the texts. Delete it when you are done.")


def _fit(options: TrainOptions, out: Path, cache: Path) -> Card:
    from tellmark_export.training.fitting import fit_classifier

    languages = options.language or ["en"]
    samples = _passages(read_labelled(options, languages, ai_spans=True), languages)
    generators = {sample.origin.generator for sample in samples}
    if unknown := set(options.without) - generators:
        raise TellmarkError(
            "usage", f"No text has the generator {min(unknown)!r}. Check --without."
        )
    # Chosen first, so that leaving a generator out changes nothing else.
    chosen, samples = (
        [sample for sample in some if sample.origin.generator not in options.without]
        for some in (choose(samples, options.passages or _PASSAGES), samples)
    )
    _check_enough(chosen)
    scorer = CachedScorer(_bundle(options), cache)
    with replacing(out) as draft:
        return fit_classifier(draft, options.kind, samples, chosen, scorer, languages)


def _fit_deep(options: TrainOptions, out: Path, cache: Path) -> DeepCard:
    from tellmark_export.training.deep import fit_plane

    if not options.rewriter or not options.rewriter_model:
        raise TellmarkError("usage", "--kind deep needs --rewriter and --rewriter-model.")
    rewriter = CachedRewriter(
        options.rewriter, options.rewriter_model, options.send_text_off_this_machine, cache
    )
    texts = read_labelled(options, options.language or ["en"])
    texts = [text for text in texts if text.generator not in options.without]
    samples = balanced(texts, options.passages or _DEEP_PASSAGES, one_passage_each)
    scorer = Scorer(_bundle(options))
    places = place_all(samples, Placer(scorer, rewriter, options.restatement, options.metric))
    card = DeepCard(
        scorer=scorer.manifest.source,
        normaliser=normalise.VERSION,
        prompts=prompts.VERSION,
        rewriter=rewriter.model,
        restatement=options.restatement,
        metric=options.metric,
        **fit_plane(places),
    )
    with replacing(out) as draft:
        (draft / DEEP_CARD).write_text(card.model_dump_json() + "\n", "utf-8")
    return card


def _bundle(options: TrainOptions) -> Bundle:
    return ensure_bundle(options.model, choose_device(options.device))


def _recalibrate(options: TrainOptions, out: Path, cache: Path) -> Card:
    from tellmark_export.training.recalibrating import recalibrate

    base, card = find_classifier(options.model, options.recalibrate or "")
    texts = read_labelled(options, card.languages, unlabelled="human")
    samples = _passages([text for text in texts if text.label == "human"], card.languages)
    scorer = CachedScorer(_bundle(options), cache)
    with replacing(out) as draft:
        return recalibrate(
            draft, base, card, choose(samples, options.passages or _PASSAGES), scorer
        )


def _passages(texts: list[Labelled], languages: Collection[str]) -> list[Sample]:
    with progress_bars() as bars:
        return all_passages(
            bars.track(texts, description=f"Reading {len(texts):,} texts"), languages
        )


def _is_classifier(folder: Path, deep: bool) -> bool:
    """Of the kind being made: one kind must not replace the other."""
    if deep:
        return [path.name for path in folder.iterdir()] == [DEEP_CARD]
    own = (".ubj.gz", ".onnx", ".npz", CARD)
    return (folder / CARD).exists() and all(path.name.endswith(own) for path in folder.iterdir())


def _check_enough(samples: list[Sample]) -> None:
    for side in ("human", "AI"):
        own = [each for each in samples if (each.origin.label == "human") == (side == "human")]
        if len(own) < _FEWEST_OF_A_SIDE or len(set(map(fold_of, own))) < FOLDS:
            raise TellmarkError(
                "too_few_texts",
                f"The files give {len(own)} {side} passages of 50 words or more, from "
                f"{len({each.origin.group for each in own})} groups. Training needs at least "
                f"{_FEWEST_OF_A_SIDE}, from 25 groups or so; thousands are better.",
            )
