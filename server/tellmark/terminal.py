"""Messages and progress bars. They go to standard error: standard output is for results."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)


def progress_bars(transient: bool = False) -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        transient=transient,
        disable=transient and not console.is_terminal,
        redirect_stdout=False,
    )


def printable(text: str) -> str:
    """A file's name may hold control codes, or bytes that are not text."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
