"""Prints human and generated passages as JSON Lines, with OpenAI's RoBERTa detector's score.

Usage: python -m harness.roberta_scores COUNT FILE...
"""

import json
import sys
from pathlib import Path
from typing import Any

import transformers

from tellmark_export.data.labelled import Sources, read_labelled
from tellmark_export.data.sampling import balanced, one_passage_each

library: Any = transformers
classify = library.pipeline("text-classification", "openai-community/roberta-base-openai-detector")
texts = read_labelled(Sources(list(map(Path, sys.argv[2:])), "text", True), ["en"])
kept = [text for text in texts if text.label in ("human", "generated")]
for sample in balanced(kept, int(sys.argv[1]), one_passage_each):
    found = classify(sample.text, top_k=None, truncation=True, function_to_apply="none")
    logits = {each["label"]: each["score"] for each in found}
    row = {"text": sample.text, "label": sample.origin.label, "group": sample.origin.group}
    print(json.dumps(row | {"roberta": logits["Fake"] - logits["Real"]}))
