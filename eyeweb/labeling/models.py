import numpy as np
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from eyeweb.datasets.models import Dataset
from eyeweb.runs.rows import DOUBLE
from eyeweb.vision.geometry import Eyes, no_eyes


class Claim(models.Model):
    """Someone has an image open, or has confirmed it, so other people's queues pass it by."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="claims", db_index=False)
    position = models.PositiveIntegerField()
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    done = models.BooleanField(default=False)
    until = models.DateTimeField()  # when it lapses, or when it was done

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "position"], name="one_claim_an_image")]
        indexes = [models.Index(fields=["dataset", "done"])]

    def __str__(self) -> str:
        return f"{self.user} at {self.position}"


class Labelling(models.Model):
    """Somebody else's labels for the same images. They are compared with the truth, and never become it."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="labellings")
    name = models.CharField(max_length=200)
    points = models.BinaryField()  # little-endian doubles, four for each image that the dataset then had
    report = models.JSONField(default=list)  # remarks on the file
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("labelling", args=[self.pk])

    @property
    def eyes(self) -> Eyes:
        """By image position, NaN where it says nothing."""
        known = np.frombuffer(self.points, DOUBLE).reshape(-1, 2, 2)[: self.dataset.image_count]
        return np.concatenate([known, no_eyes(self.dataset.image_count - len(known))])
