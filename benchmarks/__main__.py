"""Prints each part's figures as a Markdown table."""

import sys
from importlib import import_module

PARTS = ("scoring", "files", "extension")

for part in sys.argv[1:] or PARTS:
    if part not in PARTS:
        sys.exit(f"There is no part {part!r}. Choose from: {', '.join(PARTS)}.")
    print(f"\n| {part} | |\n|---|---|")
    for name, figure in import_module(f"benchmarks.{part}").measure():
        print(f"| {name} | {figure} |", flush=True)
