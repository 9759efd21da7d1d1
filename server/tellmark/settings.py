"""What the user has chosen on a page, kept across restarts."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from tellmark.classifier.locate import is_shipped
from tellmark.defaults import DEFAULT_MODEL
from tellmark.errors import TellmarkError
from tellmark.storage import data_folder

_FILE = "settings.json"


class Settings(BaseModel):
    format: Literal[1] = 1
    model: str = DEFAULT_MODEL


def served_model(asked: str | None, classifier: str) -> str:
    """A user's own classifier suits one scorer, so the page's choice does not apply to it."""
    if asked or not is_shipped(classifier):
        return asked or DEFAULT_MODEL
    path = data_folder() / _FILE
    try:
        return Settings.model_validate_json(path.read_bytes()).model
    except FileNotFoundError:
        return DEFAULT_MODEL
    except ValidationError:
        raise TellmarkError(
            "bad_settings", f"{path} is damaged, or from a newer Tellmark. Delete it."
        ) from None


def save_model(model: str) -> None:
    data_folder().mkdir(parents=True, exist_ok=True)
    draft = data_folder() / f".{_FILE}.draft"
    draft.write_text(Settings(model=model).model_dump_json(indent=1), "utf-8")
    draft.replace(data_folder() / _FILE)
