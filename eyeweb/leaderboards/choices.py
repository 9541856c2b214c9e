"""The form that picks a measure, a label version and a subset, on every page that shows scores."""

import threading
from typing import Any
from urllib.parse import urlencode

from cachetools import LRUCache, cached
from django.http import HttpRequest

from eyeweb.datasets.models import Dataset, EyeState
from eyeweb.datasets.versions import version_names
from eyeweb.leaderboards.query import read_measure
from eyeweb.runs.selection import Choice, read_choice

MOST_OPTIONS = 300


def choices_of(request: HttpRequest, dataset: Dataset) -> dict[str, Any]:
    choice = read_choice(request.GET)._asdict()
    subsets = [
        (name, choice[name], options if choice[name] in ("", *options) else [choice[name], *options])
        for name, options in _subsets(dataset).items()
        if options or choice[name]
    ]
    versions = {"versions": version_names(dataset), "version": choice["version"]}
    return {"measure": read_measure(request.GET), "subsets": subsets, **versions}


def kept_query(request: HttpRequest) -> str:
    """The choices that follow a link to another page of scores."""
    return urlencode({name: value for name in ("measure", *Choice._fields) if (value := request.GET.get(name))})


@cached(LRUCache(64), lambda dataset: (dataset.key, dataset.clock), threading.Lock())
def _subsets(dataset: Dataset) -> dict[str, list[str]]:
    sources: dict[str, Any] = {
        "tag": dataset.tags.order_by("name").values_list("name", flat=True),
        "subject": dataset.images.exclude(subject="").order_by("subject").values_list("subject", flat=True),
        "split": dataset.images.exclude(split="").order_by("split").values_list("split", flat=True),
    }
    return {name: list(values.distinct()[:MOST_OPTIONS]) for name, values in sources.items()} | {
        "state": EyeState.values
    }
