"""What each command does. Each imports what it needs, so that the others start quickly."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from tellmark.errors import TellmarkError


def serve(arguments: Namespace) -> None:
    """run the local server that the extension talks to"""
    from tellmark.http import serving

    serving.serve(arguments.port, arguments.model, arguments.classifier)


def scan(arguments: Namespace) -> int:
    """judge files and folders, without a server"""
    from tellmark.scan import running

    if arguments.json and str(arguments.csv) == "-":
        raise TellmarkError("usage", "--json and --csv - both print. Give --csv a file name.")
    return 1 if running.scan(_options(running.ScanOptions, arguments)) else 0


def extension(arguments: Namespace) -> None:
    """put the browser extension in place, and say how to add it"""
    from tellmark import extension_files

    extension_files.keep_extension_current()
    zips = extension_files.write_zips(arguments.zips or extension_files.installed_folder().parent)
    print(extension_files.loading_steps())
    print("For the stores, or for signing so that Firefox keeps it:", *zips, sep="\n  ")


def autostart(arguments: Namespace) -> None:
    """start the server at login, or stop doing so"""
    from tellmark import autostart as login
    from tellmark.classifier.locate import SHIPPED, find_classifier

    if arguments.state == "on":
        folder, _ = find_classifier(arguments.model, arguments.classifier)
        classifier = arguments.classifier if SHIPPED in folder.parents else str(folder.resolve())
        options = [
            "--port",
            str(arguments.port),
            "--model",
            arguments.model,
            "--classifier",
            classifier,
        ]
        print(f"Wrote {login.turn_on(['serve', *options])}")
    elif arguments.state == "off":
        login.turn_off()
    print("Tellmark starts at login." if login.is_on() else "Tellmark does not start at login.")


def export(arguments: Namespace) -> None:
    """download a scorer, build its graph and check it"""
    from tellmark import preparation
    from tellmark.devices import choose_device

    order = preparation.ExportOrder(
        model=arguments.name,
        device=choose_device(arguments.device),
        precision=arguments.precision,
        install_optimum=arguments.install_optimum,
    )
    print(preparation.export(order).folder)


def train(arguments: Namespace) -> None:
    """make a classifier from your own labelled texts, or recalibrate one"""
    with _needs_extra():
        from tellmark_export.training import command

        command.train(_options(command.TrainOptions, arguments))
    folder = Path(arguments.out).resolve()
    print(f"Use it with: tellmark serve --model {arguments.model} --classifier {folder}")


def evaluate(arguments: Namespace) -> None:
    """measure detectors on labelled texts"""
    with _needs_extra():
        from tellmark_export.evaluation import command

        command.evaluate(_options(command.EvaluateOptions, arguments))


def _options(kind: Any, arguments: Namespace) -> Any:
    return kind(**{field.name: getattr(arguments, field.name) for field in fields(kind)})


@contextmanager
def _needs_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise TellmarkError(
            "missing_extra",
            f"This needs {error.name}, from the `train` extra. In Tellmark's folder, run: "
            'uv tool install --force ".[train]"',
        ) from error
