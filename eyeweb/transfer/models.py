import json
import uuid

from django.db import models
from django.urls import reverse

from eyeweb.datasets.models import Dataset
from eyeweb.datasets.storage import read_file
from eyeweb.jobs.models import Job, Status
from eyeweb.vision.reading.report import Problem


class Import(models.Model):
    """One upload on its way into a dataset, and afterwards its report."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="imports")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    key = models.UUIDField(default=uuid.uuid4)  # names its files
    name = models.TextField()  # of the uploaded file
    choices = models.JSONField(default=dict)  # the fields of `Choices`
    question = models.JSONField(default=dict)  # while it needs input
    notes = models.JSONField(default=list)
    problem_count = models.PositiveIntegerField(default=0)
    image_count = models.PositiveIntegerField(default=0)
    label_count = models.PositiveIntegerField(default=0)
    corrections_kept = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def scratch(self) -> str:
        """The upload and what is made from it on the way. It goes when the import is done."""
        return f"{self.dataset.folder}/imports/{self.key}"

    @property
    def upload(self) -> str:
        return f"{self.scratch}/upload"

    @property
    def problems_file(self) -> str:
        return f"{self.scratch}.json"

    @property
    def asking(self) -> bool:
        return self.job.status == Status.NEEDS_INPUT

    def problems(self) -> list[Problem]:
        return [Problem(*row) for row in json.loads(read_file(self.problems_file))] if self.problem_count else []
