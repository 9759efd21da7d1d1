"""The heavy steps, which the server runs as a child process. It prints a `Progress` a line."""

import signal
import sys
from pathlib import Path

from tellmark.errors import TellmarkError, describe
from tellmark.preparation import ExportOrder, Progress


def say(message: str, done: float, code: str | None = None) -> None:
    print(Progress(message=message, done=done, code=code).model_dump_json(), flush=True)


def main() -> None:
    step, argument = sys.argv[1:]
    # As for Ctrl-C, so that drafts are removed and Optimum is stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if step == "bundle":
            from tellmark_export.bundling import export_bundle

            export_bundle(ExportOrder.model_validate_json(argument), say)
        else:
            from tellmark_export.compiling import compile_trees

            compile_trees(Path(argument))
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(130)
    except TellmarkError as error:
        say(error.message, 0, error.code)
        sys.exit(1)
    except OSError as error:
        advice = "Make room, or set TELLMARK_HOME to a folder that can be written."
        say(
            f"The export could not be written: {describe(error).rstrip('.')}. {advice}",
            0,
            "export_failed",
        )
        sys.exit(1)
    # ONNX Runtime's errors have no common base. No user's text passes through here.
    except Exception as error:
        say(f"The export failed: {' '.join(str(error).split())[:400]}", 0, "export_failed")
        sys.exit(1)


main()
