import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eyeweb.cli import terminal
from eyeweb.cli.terminal import DatasetPath, EyesOption, OriginOption, SidesOption
from eyeweb.vision.errors import BadInput

if TYPE_CHECKING:
    from concurrent.futures import Future

    from eyeweb.vision.crops import Crop, Format
    from eyeweb.vision.geometry import Eyes
    from eyeweb.vision.labels import Sample
    from eyeweb.vision.reading.dataset import Dataset

Centres = Callable[["Sample", bytes], "Eyes"]

FORMATS: dict[str, "Format"] = {".zip": "zip", ".h5": "hdf5", ".hdf5": "hdf5"}
THREADS = min(os.cpu_count() or 1, 4)


def crop(
    path: DatasetPath,
    out: Annotated[Path, typer.Option(help="A new .zip of PNG files, or a new .h5 file.")] = Path("crops.zip"),
    size: Annotated[int, typer.Option(help="The side of a crop, in pixels.")] = 400,
    method: Annotated[str, typer.Option(help="Crop about this method's eyes, and not the labels.")] = "",
    predictions: Annotated[Path | None, typer.Option(help="Crop about the eyes in this file.")] = None,
    eyes: EyesOption = "",
    sides: SidesOption = "auto",
    origin: OriginOption = "corner",
) -> None:
    """Cut a square about each eye, at full resolution. Without any labels, the default method finds the eyes."""
    from eyeweb.vision.crops import MAX_SIZE, MIN_SIZE, write_crops
    from eyeweb.vision.pipeline import parse_method

    if (to := FORMATS.get(out.suffix.lower())) is None:
        raise typer.BadParameter(f"It must end in one of {', '.join(FORMATS)}.", param_hint="--out")
    if not MIN_SIZE <= size <= MAX_SIZE:
        raise typer.BadParameter(f"It must be from {MIN_SIZE} to {MAX_SIZE}.", param_hint="--size")
    if method and predictions:
        raise typer.BadParameter("Give a method or a file of predictions, not both.")
    with terminal.wrong_usage("--method"):
        method = method and parse_method(method).name
    if out.exists():
        raise BadInput(f"{out} exists already. Choose another name with --out.")

    dataset = terminal.open_dataset(path, eyes, sides, origin)
    centres, source = _centres(dataset, method, predictions)
    found: dict[str, Eyes] = {}
    draft = out.with_name(f".{out.name}.{os.getpid()}")
    try:
        with draft.open("w+b") as file:
            count = write_crops(file, _crops(dataset, centres, size, to, found), size, to)
        if not count:
            raise BadInput(f"{path}: There is nothing to crop, as {source} has no eyes for it.")
        draft.replace(out)
    except OSError as error:
        raise BadInput(f"{out}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
    typer.echo(f"{out}: {count:,} crops from {len(found):,} images, centred by {source or 'the labels'}.", err=True)
    if source and dataset.scored:
        typer.echo(f"Crop success against the labels: {_success(dataset, found, size):.2%}", err=True)


def _centres(dataset: "Dataset", method: str, predictions: Path | None) -> tuple[Centres, str]:
    """How each image's eyes are had, and from what if not from the labels."""
    from eyeweb.vision import locate
    from eyeweb.vision.labels import Label
    from eyeweb.vision.reading.archives import naming_damage
    from eyeweb.vision.reading.single import read_predictions
    from eyeweb.vision.registry import DEFAULT_METHOD

    if predictions:
        with naming_damage(str(predictions)):
            data = predictions.read_bytes()
        labels, report = read_predictions(data, predictions.name, dataset.sizes)
        terminal.print_report(report)
        return lambda sample, _: labels.get(sample.path, Label()).eyes, predictions.name
    if dataset.scored and not method:
        return lambda sample, _: sample.label.eyes, ""
    method = method or DEFAULT_METHOD
    return lambda _, data: locate(data, method).eyes, method


def _crops(dataset: "Dataset", centres: Centres, size: int, to: "Format", found: dict[str, "Eyes"]) -> Iterator["Crop"]:
    """In the dataset's order, with only a few images in memory. `found` collects the centres."""
    from concurrent.futures import ThreadPoolExecutor

    from eyeweb.vision.crops import crop_eyes
    from eyeweb.vision.images import decode_colour

    def work(sample: "Sample", data: bytes) -> list["Crop"]:
        found[sample.path] = centres(sample, data)
        return crop_eyes(sample.path, decode_colour(data), found[sample.path], size, to)

    samples = [sample for sample in dataset if not sample.label.excluded]
    pending: deque[Future[list[Crop]]] = deque()
    with ThreadPoolExecutor(THREADS) as pool, terminal.progress_bar("Cropping") as progress:
        for done, sample in enumerate(samples):
            pending.append(pool.submit(work, sample, dataset.read(sample)))
            progress(done / len(samples))
            if len(pending) > 2 * THREADS:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()


def _success(dataset: "Dataset", found: dict[str, "Eyes"], size: int) -> float:
    import numpy as np

    from eyeweb.vision.scoring.summary import crop_success

    pairs = np.array([(found[sample.path], sample.label.eyes) for sample in dataset.scored])
    return crop_success(pairs[:, 0], pairs[:, 1], size)
