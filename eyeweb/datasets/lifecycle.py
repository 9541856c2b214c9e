"""Making, changing and deleting a dataset."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from eyeweb.datasets.models import Dataset, Image, Membership, Revision, Role, Tag
from eyeweb.datasets.storage import delete_folder


@transaction.atomic
def create_dataset(name: str, owner: User) -> Dataset:
    dataset = Dataset.objects.create(name=name)
    Membership.objects.create(dataset=dataset, user=owner, role=Role.OWNER)
    return dataset


def tick(dataset: Dataset) -> int:
    """Advance the clock, first thing in a transaction that changes labels, images, subjects or tags.

    It locks the dataset's row until the commit, so that changes become visible in the order of their clocks.
    """
    row = Dataset.objects.filter(pk=dataset.pk)
    row.update(clock=F("clock") + 1)
    dataset.clock, dataset.image_count = row.values_list("clock", "image_count").get()
    return dataset.clock


def delete_dataset(dataset: Dataset) -> None:
    with transaction.atomic():
        # Workers lock their job and then the dataset. The other order would deadlock with them on PostgreSQL.
        dataset.jobs.update(status="cancelled")
        tick(dataset)
        for model in (Tag, Revision, Image):
            model.objects.filter(dataset=dataset).delete()
        dataset.delete()
    delete_folder(dataset.folder)
