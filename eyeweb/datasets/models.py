import uuid

import numpy as np
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from eyeweb.vision.geometry import Eyes


class Role(models.IntegerChoices):
    """Each role may do all that those before it may."""

    VIEWER = 1
    EDITOR = 2
    OWNER = 3


class Dataset(models.Model):
    name = models.CharField(max_length=200)
    key = models.UUIDField(default=uuid.uuid4, unique=True)  # names its files and its cache entries
    created = models.DateTimeField(auto_now_add=True)
    image_count = models.PositiveIntegerField(default=0)
    clock = models.PositiveBigIntegerField(default=0)  # ticks at each change of labels, images, subjects or tags
    published_as = models.UUIDField(null=True, unique=True)  # the address of its public leaderboard

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("gallery", args=[self.pk])

    @property
    def folder(self) -> str:
        """Every file of this dataset is stored below here, and goes when the dataset does."""
        return f"datasets/{self.key}"

    def original(self, sha256: str) -> str:
        return f"{self.folder}/images/{sha256}"


class Membership(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "dataset"], name="one_role")]

    def __str__(self) -> str:
        return f"{self.user} in {self.dataset}"


class EyeState(models.TextChoices):
    OPEN = "open"
    CLOSED = "closed"
    HIDDEN = "hidden"


class Origin(models.TextChoices):
    IMPORTED = "imported"
    PLACED = "placed"
    ACCEPTED = "accepted"


class Label(models.Model):
    """What a revision says. An image repeats its newest one, so that lists and filters need no join."""

    left_x = models.FloatField(null=True)  # no points: not labelled yet, though perhaps excluded
    left_y = models.FloatField(null=True)
    right_x = models.FloatField(null=True)
    right_y = models.FloatField(null=True)
    left_state = models.CharField(max_length=6, choices=EyeState, default=EyeState.OPEN)
    right_state = models.CharField(max_length=6, choices=EyeState, default=EyeState.OPEN)
    excluded = models.BooleanField(default=False)
    reason = models.CharField(max_length=200, blank=True)
    origin = models.CharField(max_length=8, choices=Origin, blank=True)
    method = models.TextField(blank=True)  # whose suggestion was accepted unchanged
    revision = models.PositiveIntegerField(default=0)  # counts from 1 within an image

    class Meta:
        abstract = True

    @property
    def labelled(self) -> bool:
        return self.left_x is not None

    @property
    def eyes(self) -> Eyes:
        return np.array([[self.left_x, self.left_y], [self.right_x, self.right_y]], dtype=float)


LABEL_FIELDS = tuple(field.name for field in Label._meta.fields)


class Image(Label):
    # Nothing cascades to or from the large tables: `delete_dataset` empties them in single statements.
    dataset = models.ForeignKey(Dataset, models.DO_NOTHING, related_name="images", db_index=False)
    position = models.PositiveIntegerField()  # its row in every array about the dataset; dense, from 0, never reused
    path = models.TextField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    subject = models.CharField(max_length=200, blank=True)
    split = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["dataset", "position"], name="one_image_a_position")]
        indexes = [models.Index(fields=["dataset", "sha256"]), models.Index(fields=["dataset", "path"])]

    def __str__(self) -> str:
        return self.path

    @property
    def picture_url(self) -> str:
        """Ends in a query string. The hash lets browsers keep the picture for good."""
        return f"{reverse('api-picture', args=[self.pk])}?v={self.sha256[:12]}"


class Revision(Label):
    """One step in a label's history, which only grows."""

    dataset = models.ForeignKey(Dataset, models.DO_NOTHING, related_name="revisions", db_index=False)
    image = models.ForeignKey(Image, models.DO_NOTHING, related_name="revisions", db_index=False)
    clock = models.PositiveBigIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["image", "revision"], name="one_revision_a_number")]
        indexes = [models.Index(fields=["dataset", "clock"])]

    def __str__(self) -> str:
        return f"{self.image}, revision {self.revision}"


class Tag(models.Model):
    dataset = models.ForeignKey(Dataset, models.DO_NOTHING, related_name="tags", db_index=False)
    image = models.ForeignKey(Image, models.DO_NOTHING, related_name="tags", db_index=False)
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["image", "name"], name="one_tag_a_name")]
        indexes = [models.Index(fields=["dataset", "name"])]

    def __str__(self) -> str:
        return self.name


class LabelVersion(models.Model):
    """A name for a moment on the dataset's clock."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="versions")
    name = models.CharField(max_length=100)
    clock = models.PositiveBigIntegerField()
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["clock", "pk"]
        constraints = [models.UniqueConstraint(fields=["dataset", "name"], name="one_version_a_name")]

    def __str__(self) -> str:
        return self.name
