from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.models import Job, Status


class TrainedModel(models.Model):
    """One stage's weights, as an ONNX file that remembers its training images."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="trained_models")
    stage = models.CharField(max_length=100)
    sha256 = models.CharField(max_length=64)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f'{self.stage}(weights="model-{self.pk}")'

    @property
    def file(self) -> str:
        return f"{self.dataset.folder}/models/{self.sha256}.onnx"


class Source(models.TextChoices):
    METHOD = "method"
    TRUTH = "truth", "starts from the truth"
    OUT_OF_FOLD = "out-of-fold", "out of fold"
    UPLOAD = "upload", "uploaded"


class Run(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="runs")
    owner = models.ForeignKey(User, models.PROTECT, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, null=True)  # none when the predictions were made elsewhere
    name = models.TextField()
    source = models.CharField(max_length=11, choices=Source)
    settings = models.JSONField(default=dict)  # all that decides its predictions: parameters, weights, code version
    covered = models.PositiveIntegerField(default=0)  # it has answered for the images before this position
    processor = models.TextField(blank=True)
    report = models.JSONField(default=list)  # remarks on an uploaded file
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("results", args=[self.pk])

    @property
    def status(self) -> str:
        return self.job.status if self.job else Status.DONE

    @property
    def incomplete(self) -> bool:
        """Whether images were added since it finished."""
        return 0 < self.covered < self.dataset.image_count


class Batch(models.Model):
    """The predictions for consecutive images, laid out as `rows.py` says."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="batches", db_index=False)
    start = models.PositiveIntegerField()
    rows = models.BinaryField()
    processor = models.TextField()
    failures = models.JSONField(default=dict)  # why the method gave no answer, by image position

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "start"], name="one_batch_a_start")]

    def __str__(self) -> str:
        return f"{self.run} from {self.start}"


def finished_runs(dataset: Dataset) -> list[Run]:
    return list(dataset.runs.filter(covered__gt=0).defer("report"))
