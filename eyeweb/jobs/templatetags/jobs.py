from django import template

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.models import ACTIVE, Job, live_workers

register = template.Library()


@register.simple_tag
def active_jobs(dataset: Dataset) -> list[Job]:
    return list(dataset.jobs.filter(status__in=ACTIVE).order_by("pk"))


@register.simple_tag
def any_worker_alive() -> bool:
    return live_workers().exists()
