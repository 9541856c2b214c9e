import sys
from typing import Annotated

import typer

from eyeweb.cli import terminal
from eyeweb.cli.terminal import DatasetPath, EyesOption, OriginOption, SidesOption
from eyeweb.vision.formats import FORMATS, WRITTEN


def convert(
    path: DatasetPath,
    to: Annotated[str, typer.Option(help=f"One of {', '.join(WRITTEN)}. BioID's files come as a zip.")] = "csv",
    eyes: EyesOption = "",
    sides: SidesOption = "auto",
    origin: OriginOption = "corner",
) -> None:
    """Print a dataset's labels in another format."""
    from eyeweb.vision.formats.export import export

    if to not in WRITTEN:
        raise typer.BadParameter(f"Choose from {', '.join(WRITTEN)}.", param_hint="--to")
    if FORMATS[to].one_file_an_image and sys.stdout.isatty():
        raise typer.BadParameter("This format comes as a zip. Send it to a file: > labels.zip", param_hint="--to")
    dataset = terminal.open_dataset(path, eyes, sides, origin)
    sys.stdout.buffer.writelines(export(dataset.samples, to).pieces)
