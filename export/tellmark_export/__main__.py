"""The first run's heavy steps, which the server runs as a child process."""

import sys
from pathlib import Path

from tellmark.errors import TellmarkError, describe


def main() -> None:
    step, argument = sys.argv[1:]
    try:
        if step == "bundle":
            from tellmark_export.bundling import export_bundle

            export_bundle(argument)
        else:
            from tellmark_export.compiling import compile_trees

            compile_trees(Path(argument))
    except (TellmarkError, OSError) as error:
        print(describe(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


main()
