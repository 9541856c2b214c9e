import uuid

from django.db import models

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.models import Job


class CropExport(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="crop_exports")
    job = models.OneToOneField(Job, models.CASCADE, related_name="crop_export")
    key = models.UUIDField(default=uuid.uuid4)
    centres = models.TextField()  # their source in words, as a run may be deleted before its crops are
    size = models.PositiveSmallIntegerField()
    to = models.CharField(max_length=4)
    crop_count = models.PositiveIntegerField()
    file_size = models.PositiveBigIntegerField(null=True)  # set once the file is whole

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Crops from {self.centres}"

    @property
    def folder(self) -> str:
        return f"{self.dataset.folder}/crops/{self.key}"

    @property
    def file(self) -> str:
        return f"{self.folder}/crops"

    @property
    def centres_file(self) -> str:
        return f"{self.folder}/parts/centres"

    def part(self, start: int) -> str:
        """The crops of one chunk, kept until they are packed."""
        return f"{self.folder}/parts/{start:09}.npz"
