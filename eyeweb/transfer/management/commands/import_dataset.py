import time
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from eyeweb.accounts.people import first_account
from eyeweb.datasets.lifecycle import delete_dataset
from eyeweb.datasets.models import Dataset
from eyeweb.jobs.control import cancel
from eyeweb.jobs.execution import execute
from eyeweb.jobs.models import Chunk, Status
from eyeweb.transfer.imports import WRITE_WEIGHT, preparing, queue
from eyeweb.transfer.models import Import
from eyeweb.transfer.scanning import Slice, scan_slice
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.pairs import ORIGINS, SIDE_RULES, Choices, parse_eyes
from eyeweb.vision.reading.sources import files_at


class Command(BaseCommand):
    help = "Import a folder, an archive or a label file that is already on this machine. No server needs to run."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--name", help="The new dataset's name. By default, the path's.")
        parser.add_argument("--into", type=int, metavar="ID", help="Add to this dataset instead.")
        parser.add_argument("--owner", metavar="USER", help="By default, the first account.")
        parser.add_argument("--eyes", default="", metavar="I,J", help="Which two points are the eyes, from 0.")
        parser.add_argument("--sides", choices=SIDE_RULES, default="auto")
        parser.add_argument("--origin", choices=ORIGINS, default="corner")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        try:
            owner = User.objects.get(username=options["owner"]) if options["owner"] else first_account()
            name = (options["name"] or path.resolve().stem)[:200]
            dataset = Dataset.objects.get(pk=options["into"]) if options["into"] else Dataset(name=name)
        except (User.DoesNotExist, Dataset.DoesNotExist) as error:
            raise CommandError(error) from error
        choices = Choices(parse_eyes(options["eyes"]), options["sides"], options["origin"])
        # The scan happens here, since workers may not see this path.
        with preparing(dataset, path.resolve().name, choices) as task, ExitStack() as stack:
            files = files_at([path], stack)
            slices: list[Slice] = []
            while not slices or slices[-1].progress < 1:
                slices.append(scan_slice(task, files))
                self.stderr.write(f"Checked {sum(done.files for done in slices):,} files.", str)
            queue(task, owner, {"slices": [done.name for done in slices]}, WRITE_WEIGHT)
        task = _finished(task)
        if task.job.status != Status.DONE:
            cause = task.question["message"].replace("eyes=", "--eyes ") if task.asking else task.job.error
            if options["into"]:
                cancel(task.job)
            else:
                delete_dataset(dataset)
            raise BadInput(cause)
        for line in (*task.problems(), *task.notes):
            self.stderr.write(str(line), str)
        self.stdout.write(f"Dataset {dataset.pk}: {task.image_count:,} images and {task.label_count:,} labels came in.")


def _finished(task: Import) -> Import:
    """Do the chunks that no worker holds."""
    while (task := Import.objects.select_related("job").get(pk=task.pk)).job.active:
        if chunk := task.job.chunks.exclude(state=Chunk.State.RUNNING).first():
            execute(chunk.pk, uuid4())
        else:
            time.sleep(0.1)
    return task
