"""What the commands share: options, progress bars and reports. Data goes to stdout, and all else to stderr."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from eyeweb.vision.errors import BadInput

if TYPE_CHECKING:
    from eyeweb.vision.reading.dataset import Dataset
    from eyeweb.vision.reading.report import Report

DatasetPath = Annotated[Path, typer.Argument(help="A folder, or a zip or tar archive.", metavar="DATASET")]
EyesOption = Annotated[
    str, typer.Option(help="Which two points are the eyes, counted from 0, where names do not say.", metavar="I,J")
]
SidesOption = Annotated[
    Literal["auto", "as-named", "swapped"],
    typer.Option(help="Whether the first or 'left' point is the person's left eye. By default geometry decides."),
]
OriginOption = Annotated[
    Literal["corner", "pixel", "matlab"],
    typer.Option(help="The labels put the first pixel's centre at 0.5 (corner), 0 (pixel) or 1 (matlab)."),
]


def open_dataset(path: Path, eyes: str = "", sides: str = "auto", origin: str = "corner") -> "Dataset":
    """Load with a progress bar, and print the report."""
    from eyeweb.vision.reading.dataset import load_dataset
    from eyeweb.vision.reading.pairs import parse_eyes

    with wrong_usage("--eyes"):
        pair = parse_eyes(eyes)
    with progress_bar("Reading") as progress:
        dataset = load_dataset(path, pair, sides, origin, progress)
    print_report(dataset.report)
    return dataset


@contextmanager
def wrong_usage(option: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise typer.BadParameter(str(error), param_hint=option) from error


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], object]]:
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=1)
        yield lambda share: bar.update(task, completed=share)


def print_report(report: "Report") -> None:
    """Print what has not been printed yet. A file's name cannot send control codes to the terminal."""
    for line in map(str, (*report.problems, *report.notes)):
        print("".join(char if char.isprintable() else "?" for char in line), file=sys.stderr)
    report.problems.clear()
    report.notes.clear()


def print_data(pieces: Iterable[str]) -> None:
    """As UTF-8, whatever the terminal's encoding."""
    sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    sys.stdout.buffer.flush()
