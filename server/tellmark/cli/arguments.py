"""The commands' names, options and help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import get_args

from tellmark.cli import commands, options
from tellmark.defaults import (
    DEFAULT_CLASSIFIER,
    DEFAULT_MODEL,
    DeepMetric,
    Precision,
    Restatement,
)


def parser() -> ArgumentParser:
    root = ArgumentParser(
        "tellmark", description="Judges, on this computer, whether an AI wrote a text."
    )
    root.add_argument("--version", action="version", version=f"tellmark {version('tellmark')}")
    subparsers = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        run: Callable[[Namespace], int | None], *shared: Callable[[ArgumentParser], None]
    ) -> ArgumentParser:
        sub = subparsers.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        sub.set_defaults(run=run)
        for add_options in shared:
            add_options(sub)
        return sub

    command(
        commands.serve, options.port, options.served_model, options.classifier, options.deep
    ).add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s; others need TELLMARK_TOKEN"
    )
    _scan(
        command(
            commands.scan,
            options.model,
            options.classifier,
            options.level,
            options.column,
            options.deep,
        )
    )
    command(commands.extension).add_argument(
        "--zips",
        type=Path,
        metavar="FOLDER",
        help="where the store zips go (default: beside the extension)",
    )
    command(
        commands.autostart, options.port, options.served_model, options.classifier, options.deep
    ).add_argument("state", nargs="?", choices=["on", "off"], help="leave out to see which it is")
    _export(command(commands.export, options.device))
    _train(
        command(
            commands.train, options.labelled_files, options.model, options.column, options.rewriter
        )
    )
    _evaluate(
        command(
            commands.evaluate,
            options.labelled_files,
            options.model,
            options.classifier,
            options.level,
            options.column,
            options.deep,
        )
    )
    command(commands.doctor, options.port, options.served_model, options.classifier)
    return root


def _export(sub: ArgumentParser) -> None:
    sub.add_argument("name", nargs="?", default=DEFAULT_MODEL, help=options.MODELS)
    sub.add_argument(
        "--precision",
        choices=get_args(Precision),
        help="default: the fastest that agrees with the source model",
    )
    sub.add_argument(
        "--install-optimum",
        action="store_true",
        help="if Optimum is needed and absent, set it up in an environment of its own",
    )


def _scan(sub: ArgumentParser) -> None:
    sub.add_argument(
        "paths", nargs="+", metavar="PATH", help="files, folders, or - for standard input"
    )
    sub.add_argument("--deep", action="store_true", help="add the deep check; needs --rewriter")
    sub.add_argument("--json", action="store_true", help="print a JSON line for each document")
    sub.add_argument(
        "--csv", type=Path, metavar="FILE", help="write a row for each document (- prints them)"
    )
    sub.add_argument(
        "--html", type=Path, metavar="FILE", help="write a report with the highlighted text"
    )
    sub.add_argument(
        "--template", metavar="FILE", help="leave out the wording of this assignment or form"
    )


def _train(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--out", type=Path, required=True, metavar="FOLDER", help="where the classifier goes"
    )
    sub.add_argument(
        "--kind", choices=["boosted", "diveye", "deep"], default="boosted", help="default: boosted"
    )
    sub.add_argument("--rewriter-model", metavar="NAME", help="for deep: the rewriter's model")
    sub.add_argument(
        "--restatement", choices=get_args(Restatement), default="C2", help="for deep (default: C2)"
    )
    sub.add_argument(
        "--metric",
        choices=get_args(DeepMetric),
        default="fast-detectgpt",
        help="for deep (default: %(default)s)",
    )
    sub.add_argument(
        "--passages",
        type=options.between(100, 10**7),
        metavar="N",
        help="score at most N (default: 40,000, or 400 for deep)",
    )
    sub.add_argument(
        "--language", action="append", metavar="CODE", help="a language it may judge (default: en)"
    )
    sub.add_argument(
        "--without", action="append", default=[], metavar="GENERATOR", help="leave a generator out"
    )
    sub.add_argument(
        "--recalibrate",
        nargs="?",
        const=DEFAULT_CLASSIFIER,
        metavar="CLASSIFIER",
        help="fit nothing; set this classifier's thresholds on the files' human texts",
    )


def _evaluate(sub: ArgumentParser) -> None:
    sub.add_argument(
        "--detectors",
        default="tellmark",
        metavar="A,B",
        help="tellmark (the default), diveye; the metrics fast-detectgpt, binoculars, "
        "log-perplexity, log-rank, entropy, lrr, length; diveye-cv and biscope, which are "
        "cross-validated on the files; 2d and tellmark+content, which need --rewriter",
    )
    sub.add_argument(
        "--scores",
        metavar="COLUMN",
        help="another detector's scores, higher for AI: report it alone and boosted",
    )
    sub.add_argument("--domain", help="use only this domain's texts")
    sub.add_argument(
        "--sample",
        type=options.between(8, 10**7),
        metavar="N",
        help="use N texts, as many of each type",
    )
    sub.add_argument(
        "--whole", action="store_true", help="use each text's first 1,024 tokens, not one passage"
    )
    sub.add_argument("--raw", action="store_true", help="like --whole, and without normalising")
    sub.add_argument(
        "--each-generator", action="store_true", help="cross-validate on one generator at a time"
    )
    sub.add_argument(
        "--ablate", action="store_true", help="report what each of diveye-cv's features is worth"
    )
    sub.add_argument(
        "--documents",
        action="append",
        default=[],
        metavar="DOMAIN",
        help="also judge this domain's texts whole and spliced (all: every domain)",
    )
    sub.add_argument(
        "--traps", action="store_true", help="judge passages again after common disguises"
    )
    sub.add_argument("--json", action="store_true", help="print each detector's figures as JSON")
    sub.add_argument(
        "--plots", type=Path, metavar="FOLDER", help="draw roc.png and calibration.png"
    )
