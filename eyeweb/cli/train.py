from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from eyeweb.cli import terminal
from eyeweb.cli.terminal import DatasetPath, EyesOption, OriginOption, SidesOption
from eyeweb.vision.errors import BadInput

if TYPE_CHECKING:
    from eyeweb.vision.reading.dataset import Dataset
    from eyeweb.vision.training.outcome import Outcome
    from eyeweb.vision.training.reproduction import Figure, Table
    from eyeweb.vision.training.settings import Settings

SLICE_SECONDS = 5


def train(
    path: DatasetPath,
    out: Annotated[Path, typer.Option(help="The folder for the model. Run again to resume.")] = Path("training"),
    stage: Annotated[str | None, typer.Option(help="cnn (the default), or patch-net to fine-tune it.")] = None,
    protocol: Annotated[
        Literal["subjects", "folders", "images", "paper"] | None,
        typer.Option(help="k-fold by subject, folder or image, or the CNN paper's. By subject if any are known."),
    ] = None,
    suite: Annotated[
        Literal["cnn-paper"] | None, typer.Option(help="Repeat the paper, and compare its tables.")
    ] = None,
    subjects: Annotated[Path | None, typer.Option(help="A table with the columns image and subject.")] = None,
    epochs: Annotated[int | None, typer.Option(help="For the model that is kept. 0 keeps none.")] = None,
    fold_epochs: Annotated[int | None, typer.Option(help="For each fold. By default, the same.")] = None,
    folds: Annotated[int | None, typer.Option(help="By default 5, or the paper's 10.")] = None,
    batch_size: int | None = None,
    learning_rate: float | None = None,
    seed: int | None = None,
    eyes: EyesOption = "",
    sides: SidesOption = "auto",
    origin: OriginOption = "corner",
) -> None:
    """Train a stage, and score it on images that it never saw."""
    from eyeweb.vision.training.reproduction import compare, out_of_fold, read_suite
    from eyeweb.vision.training.settings import choose_settings, default_protocol

    if suite and (stage or protocol):
        raise typer.BadParameter("A suite sets its own stage and protocols.", param_hint="--suite")
    chosen = {"epochs": epochs, "fold_epochs": fold_epochs, "folds": folds}
    chosen |= {"batch_size": batch_size, "learning_rate": learning_rate, "seed": seed}  # type: ignore[dict-item]
    with terminal.wrong_usage("settings"):  # before the dataset is read, which may take a while
        choose_settings(stage or "cnn", "paper" if suite else protocol or "images", **chosen)
    dataset = terminal.open_dataset(path, eyes, sides, origin)
    if subjects:
        _add_subjects(dataset, subjects)
    has_subjects = any(sample.label.subject for sample in dataset.scored)
    if suite:
        trainings = read_suite(has_subjects, **chosen).trainings
        tables = compare({name: _train(dataset, settings, out / name) for name, settings in trainings.items()})
    else:
        settings = choose_settings(stage or "cnn", protocol or default_protocol(has_subjects), **chosen)
        tables = [out_of_fold(_train(dataset, settings, out))]
    terminal.print_data("\n".join(map(_written, tables)))


def _add_subjects(dataset: "Dataset", file: Path) -> None:
    from eyeweb.vision.reading.archives import naming_damage
    from eyeweb.vision.reading.collection import Collection
    from eyeweb.vision.reading.pairs import Choices
    from eyeweb.vision.reading.settling import settle

    table = Collection()
    with naming_damage(str(file)):
        data = file.read_bytes()
    table.add(file.name, data)
    known = {path: label.subject for path, label in settle(table, dataset.sizes, Choices()).items() if label.subject}
    terminal.print_report(table.report)
    if not known:
        raise BadInput(f"{file}: It gives no subject for these images. It needs the columns image and subject.")
    for sample in dataset:
        sample.label.subject = known.get(sample.path, sample.label.subject)


def _train(dataset: "Dataset", settings: "Settings", folder: Path) -> "Outcome":
    from eyeweb.vision.reading.dataset import eyes_of
    from eyeweb.vision.training.outcome import MODEL, PLAN, make_plan, read_outcome
    from eyeweb.vision.training.session import Session
    from eyeweb.vision.training.store import FolderStore

    samples, store = dataset.scored, FolderStore(folder)
    labels = [sample.label for sample in samples]
    plan = make_plan(
        settings, [sample.path for sample in samples], eyes_of(labels), [label.subject for label in labels]
    )
    try:
        if store and PLAN not in store:
            raise BadInput("This folder holds other files. Choose another with --out.")
        session = Session(plan, store, lambda index: dataset.grey(samples[index]), SLICE_SECONDS)
    except (BadInput, OSError) as error:
        raise BadInput(f"{folder}: {getattr(error, 'strerror', None) or error}") from error
    with terminal.progress_bar(f"Training {settings.stage}") as show:
        for progress in session.slices():
            show(progress.share)
    outcome = read_outcome(store)
    _save_predictions(outcome, folder)
    if settings.epochs:
        typer.echo(f'The trained stage is {settings.stage}(weights="{(folder / MODEL).as_posix()}")', err=True)
    return outcome


def _save_predictions(outcome: "Outcome", folder: Path) -> None:
    from eyeweb.vision.formats.spreadsheet import csv_lines
    from eyeweb.vision.labels import COORDINATES

    for method, found in outcome.predictions.items():
        columns = zip(outcome.plan.images, found.eyes.reshape(-1, 4).tolist(), found.times.tolist(), strict=True)
        rows = ((image, *eyes, *times) for image, eyes, times in columns)
        lines = csv_lines(("image", *COORDINATES, "coarse_ms", "refine_ms"), rows)
        (folder / f"{method}.csv").write_text("".join(lines), encoding="utf-8")


def _written(table: "Table") -> str:
    rows = [["", *table.columns]]
    rows += [[name, *(_cell(figure, table.decimals) for figure in figures)] for name, figures in table.rows.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([table.title, *lines, table.note, ""])


def _cell(figure: "Figure", decimals: int) -> str:
    text = f"{figure.value:.{decimals}f}"
    if figure.interval:
        text += " [{:.{n}f}, {:.{n}f}]".format(*figure.interval, n=decimals)
    if figure.paper is not None:
        text += f" paper {figure.paper:.{decimals}f}" + {True: " ✓", False: " ✗", None: ""}[figure.reproduced]
    return text
