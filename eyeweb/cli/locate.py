from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from eyeweb.cli.terminal import print_data, print_report, progress_bar, wrong_usage
from eyeweb.vision.errors import BadInput


def locate(
    paths: Annotated[list[Path], typer.Argument(help="Images, folders or archives.", metavar="PATH...")],
    method: Annotated[str, typer.Option(help="Such as viola-jones+timm-barth. By default, the most accurate.")] = "",
) -> None:
    """Find the eyes in images, and print label CSV."""
    from eyeweb.vision.formats.spreadsheet import csv_lines
    from eyeweb.vision.images import decode_grey, is_image
    from eyeweb.vision.labels import COORDINATES
    from eyeweb.vision.pipeline import parse_method
    from eyeweb.vision.reading import sources
    from eyeweb.vision.reading.report import Report
    from eyeweb.vision.registry import DEFAULT_METHOD

    with wrong_usage("--method"):
        run = parse_method(method or DEFAULT_METHOD)
    report, names, found = Report(), [], []
    one_image = len(paths) == 1 and is_image(paths[0].name)
    with ExitStack() as stack, nullcontext(float) if one_image else progress_bar(run.name) as progress:
        for file in sources.files_at(paths, stack):
            progress(file.progress)
            if not file.refusal:
                names.append(file.path)
            if not (is_image(file.path) or file.refusal):
                continue
            try:
                image = decode_grey(sources.read(file))
            except BadInput as error:
                report.add(file.path, error)
            else:
                found.append((file.path, run(image).eyes.ravel().tolist()))
    print_report(report)
    if not found:
        raise BadInput(f"{paths[0]}: There is no image that can be read.")
    top = sources.top_folder(names)
    print_data(csv_lines(("image", *COORDINATES), ((path.removeprefix(top), *eyes) for path, eyes in sorted(found))))
