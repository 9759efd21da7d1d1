"""The options that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import get_args

from tellmark.defaults import (
    DEFAULT_CLASSIFIER,
    DEFAULT_MODEL,
    DEFAULT_PORT,
    DeviceChoice,
)

MODELS = "gpt2 (the default), smollm2-135m, a Hugging Face id or a folder"


def between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise ArgumentTypeError(f"must be from {low} to {high}")
        return int(text)

    return number


def port(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--port", type=between(0, 65535), default=DEFAULT_PORT, help="default: %(default)s"
    )


def model(sub: ArgumentParser) -> None:
    sub.add_argument("--model", default=DEFAULT_MODEL, metavar="NAME", help=f"the scorer: {MODELS}")
    device(sub)


def served_model(sub: ArgumentParser) -> None:
    model(sub)
    # Left out, it is the one last chosen on the options page.
    sub.set_defaults(model=None)


def rewriter(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--rewriter", metavar="ADDRESS", help="an OpenAI-compatible server, for the deep check"
    )
    sub.add_argument(
        "--send-text-off-this-machine",
        action="store_true",
        help="allow a rewriter on another computer, which then sees the texts",
    )


def deep(sub: ArgumentParser) -> None:
    rewriter(sub)
    sub.add_argument(
        "--deep-classifier",
        type=Path,
        metavar="FOLDER",
        help="from `tellmark train --kind deep` (default: the one for smollm2-1.7b-q4)",
    )


def device(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--device",
        choices=get_args(DeviceChoice),
        default="auto",
        help="default: auto, which is cuda where it works",
    )


def classifier(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--classifier",
        default=DEFAULT_CLASSIFIER,
        metavar="NAME",
        help="boosted (the default), diveye, or a folder from `tellmark train`",
    )


def level(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--level",
        type=int,
        choices=[1, 2, 3],
        default=1,
        help="1: no AI help (the default); 2: polishing allowed; 3: only raw AI output counts",
    )


def column(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--column", default="text", metavar="NAME", help="a table's column of texts (default: text)"
    )


def labelled_files(sub: ArgumentParser) -> None:
    sub.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="CSV or JSON Lines, with text and label"
    )
    sub.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keep forward passes here, to resume or rerun"
    )
    sub.add_argument(
        "--clean-corpus", action="store_true", help="remove the public corpus's known artefacts"
    )
