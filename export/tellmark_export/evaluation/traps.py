"""Shows whether verdicts follow what a corpus's classes differ in by accident."""

import re
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tellmark.schema import DetectRequest
from tellmark_export.data.sampling import Sample, stable_hash
from tellmark_export.evaluation.runner import Runner

_PASSAGES_A_SIDE = 300


def _markdown(text: str) -> str:
    first, second, rest = text.split(" ", 2)
    return f" - **{first} {second}** {rest}".replace("'", "’").replace(' "', " “").replace('"', "”")


def _cut_off(text: str) -> str:
    return text.rsplit(" ", 4)[0].rstrip(".!?")


def _misspelled(text: str) -> str:
    """Two letters change places in every tenth word."""
    words = text.split()
    words[::10] = [word[:1] + word[2:3] + word[1:2] + word[3:] for word in words[::10]]
    return " ".join(words)


DRESSES: dict[str, Callable[[str], str]] = {
    "as they are": lambda text: text,
    "Markdown, curly quotes, a leading space": _markdown,
    "hard wraps, odd spaces": lambda text: textwrap.fill(
        text.replace(", ", " ,  "), 70, break_long_words=False, break_on_hyphens=False
    ),
    "look-alike letters": lambda text: text.replace("a", "а").replace("e", "е"),
    "zero-width spaces": lambda text: text.replace("t", "t\u200b"),
    "lower case": str.lower,
    "upper case": str.upper,
    "a misspelling in every tenth word": _misspelled,
    "articles dropped": lambda text: re.sub(r"\b(?:a|an|the) ", "", text),
    "cut off mid-sentence": _cut_off,
    'after "Here is the text:"': lambda text: f"Here is the text: {text}",
}


def trap_figures(runner: Runner, samples: Sequence[Sample]) -> dict[str, Any]:
    """The same human and generated passages in each dress, at level 1."""
    mixed = sorted(samples, key=lambda sample: stable_hash(sample.text))
    human, generated = (
        [each.text for each in mixed if each.origin.label == label][:_PASSAGES_A_SIDE]
        for label in ("human", "generated")
    )
    if not human or not generated:
        return {}
    verdicts = {}
    for name, dress in DRESSES.items():
        requests = [DetectRequest(paragraphs=[dress(text)]) for text in human + generated]
        reports = runner.run(requests, f"Judging passages: {name}")
        verdicts[name] = np.array([report.paragraphs[0].verdict for report in reports])
    return {
        name: {
            "flagged": float(np.mean(own[len(human) :] == "ai")),
            "false_flags": float(np.mean(own[: len(human)] == "ai")),
            "changed": float(np.mean(own != verdicts["as they are"])),
        }
        for name, own in verdicts.items()
    }
