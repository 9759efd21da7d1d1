"""Apart from the rest, so that `tellmark --help` imports nothing heavy."""

DEFAULT_MODEL = "gpt2"
DEFAULT_CLASSIFIER = "boosted"
DEFAULT_PORT = 8717
