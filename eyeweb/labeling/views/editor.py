import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework import serializers

from eyeweb.datasets.access import dataset_for, dataset_page, role_in
from eyeweb.datasets.models import Dataset, EyeState, Role
from eyeweb.datasets.pictures import expect_requests
from eyeweb.labeling.queues import LARGEST_ID, queue_of
from eyeweb.labeling.sheets import sheets
from eyeweb.resources import RESOURCES
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated

FIRST_SHEETS = 6
MODULES = sorted(path.name for path in (RESOURCES / "static/js/editor").iterdir() if path.name != "unsent.js")
"""Named in the page, so that the browser fetches them all at once and not import by import."""


class Start(serializers.Serializer):
    image = serializers.IntegerField(default=None, allow_null=True, min_value=1, max_value=LARGEST_ID)


def editor(request: HttpRequest, pk: int) -> HttpResponse:
    dataset, opened = dataset_for(request, pk), timezone.now()
    queue, chosen = queue_of(dataset, request.GET), validated(Start, request.GET)["image"]
    positions, index = queue.positions.tolist(), 0
    if chosen:
        position = get_object_or_404(dataset.images, pk=chosen).position
        if position not in queue.positions:  # it has left the queue, perhaps by being labelled before a reload
            by_position = queue.query["order"] == "position"
            positions.insert(int(np.searchsorted(queue.positions, position)) if by_position else 0, position)
        index = positions.index(position)
    for image in dataset.images.filter(position__in=positions[index : index + 1]):
        expect_requests(image)
    setup = {
        "dataset": dataset.pk,
        "scope": browser_scope(request, dataset),
        "can_edit": role_in(dataset) >= Role.EDITOR,
        "opened": opened.isoformat(),
        "positions": positions,
        "index": index,
        "chosen": bool(chosen),
        "labelling": queue.query["labelling"],
        "records": sheets(dataset, user_of(request), positions[index : index + FIRST_SHEETS], opened),
    }
    response = dataset_page(
        request,
        dataset,
        "labeling/editor.html",
        setup=setup,
        query=queue.query,
        modules=[f"js/editor/{name}" for name in MODULES],
        states=EyeState.choices,
        tags=tags_of(dataset),
    )
    response["Cache-Control"] = "no-store"  # Back must not bring up labels that have since been saved over
    return response


def browser_scope(request: HttpRequest, dataset: Dataset) -> str:
    """Under this name a browser keeps one person's unsent work on one dataset."""
    return f"{dataset.key}:{request.user.pk}"


def tags_of(dataset: Dataset) -> list[str]:
    return list(dataset.tags.order_by("name").values_list("name", flat=True).distinct()[:200])
