"""Prose of known origin that needs no download."""

import random
import re
from pydoc_data.topics import topics

_PROSE_WORDS = 55


def _prose(text: str) -> list[str]:
    blocks = [block for block in text.split("\n\n") if block[:1].isalpha() or block[:2] == "*O"]
    lines = [" ".join(re.sub(r'[*"]', "", block).split()) for block in blocks]
    return [line for line in lines if len(line.split()) >= _PROSE_WORDS and line.endswith(".")]


MANUAL = list(dict.fromkeys(_prose("\n\n".join(topics[name] for name in sorted(topics)))))
"""The Python Language Reference, by its human authors, read from the standard library."""
HUMAN = _prose(topics["objects"])
"""Its section on objects, which has hardly changed between Python's releases."""

AI = [
    "This paper presents a novel and well-motivated framework for improving the robustness of "
    "graph neural networks under distribution shift. The authors provide a comprehensive "
    "evaluation across multiple benchmarks, demonstrating consistent improvements over strong "
    "baselines. Overall, the work addresses an important and timely problem, and the proposed "
    "approach offers valuable insights that could significantly benefit the broader research "
    "community.",
    "However, several aspects of the manuscript would benefit from further clarification. While "
    "the empirical results are promising, the paper lacks a thorough analysis of computational "
    "overhead, which raises concerns about scalability in real-world applications. Additionally, "
    "a more detailed ablation study would help to elucidate the individual contributions of each "
    "component, thereby strengthening the overall impact of the work.",
    "Urban green spaces play a crucial role in enhancing the quality of life in modern cities. "
    "Not only do they provide essential opportunities for recreation and relaxation, but they "
    "also foster a sense of community and promote environmental sustainability. By investing in "
    "parks and gardens, policymakers can create more resilient, inclusive, and vibrant "
    "environments that benefit both current and future generations.",
    "As the sun dipped below the horizon, casting a warm golden glow over the quiet village, "
    "Elara felt a profound sense of peace wash over her. The journey had been long and fraught "
    "with challenges, but each obstacle had only strengthened her resolve. With a deep breath "
    "and a heart full of hope, she stepped forward, ready to embrace whatever the future might "
    "hold.",
]
"""Model-written, in the manner of a chat assistant."""

FRENCH = (
    "Le conseil municipal a décidé hier soir de reporter les travaux du pont, faute d'accord "
    "sur le financement. Les habitants du quartier, qui attendent cette réparation depuis trois "
    "ans, ont quitté la salle avant la fin de la séance. Le maire a promis une nouvelle réunion "
    "au printemps, sans préciser si la région accepterait de payer sa part."
)
"""Model-written."""


def unseen_paragraphs(count: int, seed: int = 0) -> list[str]:
    """As many different paragraphs as wanted, so that no cache can answer for them."""
    chance = random.Random(seed)
    return [f"Note {chance.randrange(10**6)} says: {chance.choice(MANUAL)}" for _ in range(count)]


def generated(count: int) -> list[str]:
    """The model-written sentences, shuffled into different paragraphs."""
    chance = random.Random(0)
    sentences = [sentence for text in AI for sentence in text.rstrip(".").split(". ")]
    return [". ".join(chance.sample(sentences, 4)) + "." for _ in range(count)]
