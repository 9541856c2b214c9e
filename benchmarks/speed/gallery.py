"""Server time of the gallery and the editor's page at 100,000 images with four runs.

    python -m benchmarks.speed.gallery

Each page is timed just after a label was saved, which is its worst case once the process has read the dataset.
"""

import statistics
import time

import django
import numpy as np
from django.conf import settings

from tests import settings as throwaway

settings.configure(**{name: value for name, value in vars(throwaway).items() if name.isupper()})
django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.test import Client  # noqa: E402

from eyeweb.datasets.lifecycle import create_dataset, tick  # noqa: E402
from eyeweb.datasets.models import Dataset, Image, Revision, Tag  # noqa: E402
from tests.labeling.support import relabel, run_with  # noqa: E402
from tests.support import coordinates  # noqa: E402

COUNT = 100_000
PAGES = [
    "",
    "?page=2084",
    "?view=eyes&page=1000",
    "?show=labelled&page=2000",
    "?show=unlabelled",
    "?show=edited",
    "?show=faulty",
    "?tag=glasses&page=600",
    "?subject=7",
    "?search=99",
    "?search=.jpg&page=2000",
    "?order=error&run=1",
    "?order=suspect",
    "?order=suspect&show=labelled&page=1000",
    "label/",
    "label/?order=suspect",
    "versions/",
]


def large_dataset(owner: User, count: int = COUNT, runs: int = 4, subjects: int = 500) -> Dataset:
    """Rows only: no page reads an image's file."""
    dataset, random = create_dataset("Large", owner), np.random.default_rng(0)
    eyes, clock = random.normal([[230, 150], [170, 150]], 2, (count, 2, 2)), tick(dataset)
    labels = [{"dataset": dataset, "revision": 1, "origin": "imported", **coordinates(each)} for each in eyes]
    images = Image.objects.bulk_create(
        Image(
            position=i,
            path=f"faces/{i:06}.jpg",
            sha256=f"{i:064}",
            width=400,
            height=300,
            subject=i % subjects,
            **label,
        )
        for i, label in enumerate(labels)
    )
    Revision.objects.bulk_create(
        Revision(image=image, clock=clock, author=owner, **label) for image, label in zip(images, labels, strict=True)
    )
    Tag.objects.bulk_create(Tag(dataset=dataset, image=image, name="glasses") for image in images[::3])
    dataset.image_count = count
    dataset.save()
    for number in range(runs):
        run_with(dataset, owner, random.normal(eyes, 1 + number), f"method {number}")
    return dataset


def main() -> None:
    call_command("migrate", verbosity=0)
    owner, client = User.objects.create_user("owner"), Client(SERVER_NAME="localhost")
    dataset = large_dataset(owner)
    client.force_login(owner)
    print(f"{'CPU ms':42} {'first':>6} {'median':>6}")
    for page in PAGES:
        times = []
        for position in range(8):
            relabel(dataset, owner, position, left_state="closed")
            began = time.thread_time()
            assert client.get(f"/datasets/{dataset.pk}/{page}").status_code == 200
            times.append((time.thread_time() - began) * 1000)
        print(f"/{page:41} {times[0]:6.0f} {statistics.median(times[1:]):6.0f}")


if __name__ == "__main__":
    main()
