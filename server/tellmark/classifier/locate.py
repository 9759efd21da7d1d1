"""Finds a classifier's folder, and checks that it suits the scorer."""

import hashlib
from pathlib import Path

from pydantic import ValidationError

from tellmark.bundle import source_of
from tellmark.classifier.card import CARD, Card
from tellmark.errors import TellmarkError
from tellmark.sources import BUILT_IN, canonical
from tellmark.text import normalise

SHIPPED = Path(__file__).parent / "shipped"


def find_classifier(model: str, classifier: str | Path) -> tuple[Path, Card]:
    """`classifier` is a shipped one's name, or a folder that `tellmark train` wrote."""
    model, source = canonical(model), source_of(model)
    cards = (SHIPPED / model).glob(f"*/{CARD}") if model in BUILT_IN else []
    shipped = {path.parent.name: path.parent for path in cards}
    folder = shipped.get(str(classifier), Path(classifier))
    retrain = f"Run `tellmark train FILE... --model {model} --out FOLDER` to make one."
    try:
        card = Card.model_validate_json((folder / CARD).read_bytes())
    except OSError:
        choices = f"{', '.join(sorted(shipped))} or " if shipped else ""
        raise TellmarkError(
            "unknown_classifier",
            f"There is no classifier {str(classifier)!r} for {model}. Give --classifier "
            f"{choices}a trained classifier's folder. {retrain}",
        ) from None
    except ValidationError:
        raise TellmarkError(
            "bad_classifier", f"{folder / CARD} is damaged, or from a newer Tellmark. {retrain}"
        ) from None
    if card.scorer != source or card.normaliser != normalise.VERSION:
        raise TellmarkError(
            "classifier_mismatch",
            f"{folder} was trained on {card.scorer.repository} at {card.scorer.revision[:10]} with "
            f"normaliser {card.normaliser}, not {source.repository} at {source.revision[:10]} with "
            f"normaliser {normalise.VERSION}, so its verdicts would be wrong. {retrain}",
        )
    return folder, card


def is_shipped(classifier: str) -> bool:
    return any(path.parent.name == classifier for path in SHIPPED.glob(f"*/*/{CARD}"))


def version_of(card: Card) -> str:
    """Changes with any retraining, since the thresholds do."""
    return f"{card.name}-{hashlib.sha256(card.model_dump_json().encode()).hexdigest()[:8]}"
