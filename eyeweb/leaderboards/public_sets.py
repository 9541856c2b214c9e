"""Well-known datasets: telling them by their images, and the figures that papers report on them."""

import re
import tomllib
from functools import cache
from typing import Any

from django.conf import settings

from eyeweb.datasets.models import Dataset

PATHS = {"BioID": re.compile(r"(^|/)BioID_\d{4}\.\w+$", re.I), "MTFL": re.compile(r"(^|/)(lfw_5590|net_7876)/")}


def recognise(dataset: Dataset) -> str | None:
    paths = list(dataset.images.filter(position__lt=20).values_list("path", flat=True))
    return next((name for name, pattern in PATHS.items() if any(map(pattern.search, paths))), None)


@cache
def published(public_set: str | None) -> list[dict[str, Any]]:
    figures = tomllib.loads((settings.RESOURCES / "benchmarks" / "published.toml").read_text(encoding="utf-8"))
    return figures.get(public_set.lower(), []) if public_set else []
