import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eyeweb.cli import terminal
from eyeweb.cli.terminal import DatasetPath, EyesOption, OriginOption, SidesOption

if TYPE_CHECKING:
    from eyeweb.vision.scoring.summary import Scores


def evaluate(
    path: DatasetPath,
    method: Annotated[list[str] | None, typer.Option(help="A method to run. May be repeated.")] = None,
    predictions: Annotated[list[Path] | None, typer.Option(help="A file of predictions. May be repeated.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print every score, as a JSON list.")] = False,
    eyes: EyesOption = "",
    sides: SidesOption = "auto",
    origin: OriginOption = "corner",
) -> None:
    """Score methods and files of predictions against a dataset's labels."""
    from eyeweb.vision import evaluation
    from eyeweb.vision.pipeline import parse_method
    from eyeweb.vision.registry import DEFAULT_METHOD

    with terminal.wrong_usage("--method"):
        methods = [parse_method(text).name for text in method or ([] if predictions else [DEFAULT_METHOD])]
    dataset = terminal.open_dataset(path, eyes, sides, origin)
    of_files = [evaluation.evaluate_predictions(dataset, file) for file in predictions or []]
    scores = []
    for name in methods:
        with terminal.progress_bar(name) as progress:
            scores.append(evaluation.evaluate(dataset, name, progress))
    scores += of_files
    if excluded := sum(sample.label.excluded for sample in dataset):
        dataset.report.note(f"Excluded images, which are not scored: {excluded:,}.")
    terminal.print_report(dataset.report)
    terminal.print_data([json.dumps(scores, indent=2) if as_json else _table(scores), "\n"])


def _table(all_scores: list["Scores"]) -> str:
    thresholds = [f"e<={threshold}" for threshold in all_scores[0]["accuracy"]["worst"]]
    rows = [["method", "images", "missed", "ms", "eye", *thresholds]]
    for scores in all_scores:
        time = scores["time_ms"]["total"]
        start = [scores["method"], str(scores["images"]), str(scores["missed"]), "" if time is None else f"{time:.2f}"]
        for measure, accuracies in scores["accuracy"].items():
            rows.append([*start, measure, *(f"{share:.1%}" for share in accuracies.values())])
            start = [""] * len(start)
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows)
