from django import template
from django.db.models import Q

from eyeweb.datasets.models import Dataset
from eyeweb.jobs.models import ACTIVE, Job, live_workers

register = template.Library()


@register.simple_tag
def active_jobs(dataset: Dataset) -> list[Job]:
    """With those that ended while the page was being made, since it may lack their results and must be told."""
    return list(dataset.jobs.filter(Q(status__in=ACTIVE) | Q(finished__gte=vars(dataset)["fetched"])).order_by("pk"))


@register.simple_tag
def any_worker_alive() -> bool:
    return live_workers().exists()
