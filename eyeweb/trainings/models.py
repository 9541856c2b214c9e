import uuid

from django.db import models
from django.urls import reverse

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.models import Job
from eyeweb.runs.models import Run, TrainedModel
from eyeweb.trainings.store import StorageStore
from eyeweb.vision.training.settings import PROTOCOLS


class Training(models.Model):
    """Its labels, checkpoints and curves are files in its `store`."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="trainings")
    job = models.OneToOneField(Job, models.CASCADE)
    key = models.UUIDField(default=uuid.uuid4)
    settings = models.JSONField()
    image_count = models.PositiveIntegerField()
    suite = models.UUIDField(null=True)  # shared by the trainings of one reproduction
    note = models.TextField(blank=True)  # where it has got to
    model = models.OneToOneField(TrainedModel, models.SET_NULL, null=True)
    runs = models.ManyToManyField(Run, related_name="+")  # its out-of-fold predictions

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Training {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("training", args=[self.pk])

    @property
    def protocol_name(self) -> str:
        return PROTOCOLS[self.settings["protocol"]]

    @property
    def store(self) -> StorageStore:
        return StorageStore(f"{self.dataset.folder}/trainings/{self.key}")
