"""The `eyeweb` command. Each command imports what it needs when it runs, so that starting is quick."""

import atexit
import gc
import os
import sys

import typer

from eyeweb.cli import convert, crop, evaluate, locate, serve, train
from eyeweb.vision.errors import BadInput

app = typer.Typer(
    help="Label eye centres, run eye localisation methods and compare them.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(serve.worker)
app.command()(serve.token)
app.command()(locate.locate)
app.command()(evaluate.evaluate)
app.command()(convert.convert)
app.command()(crop.crop)
app.command()(train.train)
app.command(add_help_option=False, context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    serve.manage
)


def main() -> None:
    # Our matrices are tiny, and a server has a process for each core: thread pools would only compete.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    # Imports make many objects and little garbage, and at exit there is no point in looking for any.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="eyeweb")
    except BadInput as error:
        sys.exit(f"eyeweb: {error}")
