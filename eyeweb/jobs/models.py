from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.db.models.functions import Now

from eyeweb.datasets.models import Dataset


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    NEEDS_INPUT = "needs_input"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)


class Job(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="jobs")
    owner = models.ForeignKey(User, models.PROTECT, related_name="jobs")
    kind = models.CharField(max_length=20)  # the name of its handler
    title = models.TextField()
    status = models.CharField(max_length=11, choices=Status, default=Status.QUEUED, db_index=True)
    error = models.TextField(blank=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    served = models.DateTimeField(null=True)  # when one of its chunks was last sent
    finished = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.status in (Status.FAILED, Status.CANCELLED)


class Chunk(models.Model):
    """Work still to do. Its row is deleted in the transaction that stores its result."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        RUNNING = "running"

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks", db_index=False)
    payload = models.JSONField()
    weight = models.PositiveIntegerField()  # its share of the job's total
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease = models.UUIDField(null=True)
    deadline = models.DateTimeField(null=True, db_index=True)  # set while it is sent or running

    class Meta:
        indexes = [models.Index(fields=["job", "state", "id"])]  # a job's next chunk, however many are waiting

    def __str__(self) -> str:
        return f"{self.job}: {self.payload}"


class Worker(models.Model):
    lease = models.UUIDField(primary_key=True)  # marks the chunk that it is doing
    host = models.TextField()
    pid = models.PositiveIntegerField()
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return f"{self.host}:{self.pid}"


class Pause(models.Model):
    """No chunk is sent until its deadline."""

    deadline = models.DateTimeField()

    def __str__(self) -> str:
        return f"Pause until {self.deadline}"


def lease_end() -> models.Expression:
    """By the database's clock, since the workers' machines may disagree about the time."""
    return Now() + timedelta(seconds=settings.LEASE_SECONDS)


def live_workers() -> models.QuerySet[Worker]:
    return Worker.objects.filter(seen__gt=Now() - timedelta(seconds=settings.LEASE_SECONDS)).order_by("host", "pid")
