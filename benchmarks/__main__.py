"""Prints every part's figures as one Markdown table."""

import sys
from importlib import import_module

PARTS = ("peers", "interfaces", "server", "files", "extension", "limits", "smollm2", "gpu")

parts = sys.argv[1:] or PARTS
if unknown := set(parts) - set(PARTS):
    sys.exit(f"There is no part {min(unknown)!r}. Choose from: {', '.join(PARTS)}.")
print("| Part | Measured | Figure |\n|---|---|---|")
for part in parts:
    for name, figure in import_module(f"benchmarks.{part}").measure():
        print(f"| {part} | {name} | {figure} |", flush=True)
