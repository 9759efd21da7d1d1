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
    from tellmark.settings import served_model

    model = served_model(arguments.model, arguments.classifier)
    serving.serve(
        arguments.host,
        arguments.port,
        model,
        arguments.classifier,
        arguments.device,
        _deep_settings(arguments),
    )


def scan(arguments: Namespace) -> int:
    """judge files and folders, without a server"""
    from tellmark.scan import running

    if arguments.json and str(arguments.csv) == "-":
        raise TellmarkError("usage", "--json and --csv - both print. Give --csv a file name.")
    if arguments.deep != bool(arguments.rewriter):
        raise TellmarkError("usage", "--deep and --rewriter ADDRESS go together.")
    arguments.deep = _deep_settings(arguments)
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
    from tellmark.settings import served_model
    from tellmark.sources import canonical

    if arguments.state == "on":
        folder, _ = find_classifier(
            served_model(arguments.model, arguments.classifier), arguments.classifier
        )
        given = {
            "--port": arguments.port,
            "--model": arguments.model and canonical(arguments.model),
            "--device": arguments.device,
            "--classifier": arguments.classifier if SHIPPED in folder.parents else folder.resolve(),
            "--rewriter": arguments.rewriter,
            "--deep-classifier": arguments.deep_classifier and arguments.deep_classifier.resolve(),
        }
        options = [str(part) for pair in given.items() if pair[1] is not None for part in pair]
        options += ["--send-text-off-this-machine"] * arguments.send_text_off_this_machine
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
    deep = f"--rewriter {arguments.rewriter} --deep-" if arguments.kind == "deep" else "--"
    print(f"Use it with: tellmark serve --model {arguments.model} {deep}classifier {folder}")


def evaluate(arguments: Namespace) -> None:
    """measure detectors on labelled texts"""
    with _needs_extra():
        from tellmark_export.evaluation import command

        arguments.deep = _deep_settings(arguments)
        command.evaluate(_options(command.EvaluateOptions, arguments))


def doctor(arguments: Namespace) -> int:
    """check this installation, and say how to fix each fault"""
    from tellmark.doctor import examine
    from tellmark.settings import served_model

    model = served_model(arguments.model, arguments.classifier)
    findings = list(examine(model, arguments.classifier, arguments.device, arguments.port))
    print(*findings, sep="\n")
    return int(any(finding.fix for finding in findings))


def _deep_settings(arguments: Namespace) -> Any:
    from tellmark.deep.check import DeepSettings

    given = (arguments.rewriter, arguments.deep_classifier, arguments.send_text_off_this_machine)
    return DeepSettings(*given) if arguments.rewriter else None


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
