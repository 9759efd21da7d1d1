"""The `tellmark` command."""

import os
import sys

from tellmark.cli.arguments import parser
from tellmark.errors import TellmarkError, describe


def main() -> None:
    arguments = parser().parse_args()
    # Before NumPy loads: its idle threads would spin on the cores that the scorer needs.
    if arguments.command != "train":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Started at login on Windows, there is no console to write to.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or sys.stdout
    try:
        sys.exit(arguments.run(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (TellmarkError, OSError) as error:
        sys.exit(f"tellmark: {describe(error)}")
    except KeyboardInterrupt:
        # An ordinary exit would wait for every thread, and one may be waiting for a rewriter.
        sys.stdout.flush()
        os._exit(130)
