"""Real servers, browsers and sites, for the tests and the benchmarks to share."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
