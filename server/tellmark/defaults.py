"""Apart from the rest, so that `tellmark --help` imports nothing heavy."""

from typing import Literal

DEFAULT_MODEL = "gpt2"
DEFAULT_CLASSIFIER = "boosted"
DEFAULT_PORT = 8717

Device = Literal["cpu", "cuda"]
DeviceChoice = Literal["auto", Device]
Precision = Literal["int8", "mixed", "float16", "float32"]
Restatement = Literal["C1", "C2", "E1", "E2"]
DeepMetric = Literal["fast-detectgpt", "binoculars"]
