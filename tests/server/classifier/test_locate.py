import shutil

import pytest

from tellmark import Detector, TellmarkError
from tellmark.classifier.locate import SHIPPED


@pytest.mark.parametrize(
    ("old", "new"),
    [("openai-community/gpt2", "someone/else"), ('"normaliser": ', '"normaliser": 9')],
)
def test_a_classifier_refuses_another_scorer_or_normaliser(tmp_path, old, new):
    folder = shutil.copytree(SHIPPED / "gpt2/diveye", tmp_path / "own")
    card = folder / "classifier.json"
    card.write_text(card.read_text().replace(old, new))
    with pytest.raises(TellmarkError, match="Run `tellmark train"):
        Detector(classifier=folder)


def test_unknown_names_list_the_known_ones():
    with pytest.raises(TellmarkError, match="boosted, diveye"):
        Detector(classifier="best")
    with pytest.raises(TellmarkError, match="gpt2"):
        Detector(model="gpt9")


def test_the_shipped_classifiers_are_small_and_name_no_folder():
    files = [path for path in SHIPPED.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 25e6
    assert not any(b"site-packages" in path.read_bytes() for path in files)
