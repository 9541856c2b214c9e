from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction

from eyeweb.datasets.lifecycle import create_dataset
from eyeweb.datasets.models import Dataset
from eyeweb.jobs.control import start_job
from eyeweb.vision.registry import DEFAULT_METHOD


class Demo(NamedTuple):
    name: str
    subjects: int
    images: int
    methods: tuple[str, ...]


DEMOS = {
    "faces": Demo(
        "Synthetic faces",
        subjects=30,
        images=120,
        methods=(
            DEFAULT_METHOD,
            "viola-jones+merged",
            "viola-jones+timm-barth",
            "viola-jones+kothari-mitchell",
            "viola-jones",
        ),
    ),
    "frames": Demo(
        "Synthetic upper-face frames",
        subjects=12,
        images=36,
        methods=(DEFAULT_METHOD, "haar-ensemble(preset=fast)+merged", "haar-ensemble(preset=fast)", "haar-ensemble"),
    ),
}


@transaction.atomic
def start_demo(owner: User) -> None:
    """Only until the first sign-in, so that a demo stays deleted and a lab in use gets none."""
    if owner.last_login or Dataset.objects.exists():
        return
    for key, demo in reversed(DEMOS.items()):  # the newest dataset is listed first
        start_job("demo", "Rendering faces", create_dataset(demo.name, owner), owner, [({"demo": key}, 1)])
