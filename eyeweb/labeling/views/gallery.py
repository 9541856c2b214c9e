from typing import Any
from urllib.parse import urlencode

import numpy as np
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect

from eyeweb.datasets.access import dataset_for, dataset_page
from eyeweb.datasets.filters import SHOW
from eyeweb.datasets.models import Dataset, Image, Origin
from eyeweb.jobs.models import Job
from eyeweb.labeling.closeups import closeups
from eyeweb.labeling.faults import faults_of, in_words
from eyeweb.labeling.queues import Queue, images_at, queue_of
from eyeweb.labeling.suggestions import suggesting_run, suggestions_for
from eyeweb.labeling.views.editor import browser_scope, tags_of
from eyeweb.runs.models import finished_runs
from eyeweb.vision.geometry import SIDES

PAGE_SIZES = {"faces": 48, "eyes": 56}
SHOWS = {
    "all": "All images",
    "labelled": "Labelled",
    "unlabelled": "Unlabelled",
    "unconfirmed": "Unconfirmed suggestions",
    "edited": "Edited",
    "excluded": "Excluded",
    "faulty": "With faults",
}


def gallery(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    if "sort" in request.GET:
        return redirect(f"{request.path}?{_with_sort_spelled_out(request.GET)}")
    queue = queue_of(dataset, request.GET)
    view = "eyes" if request.GET.get("view") == "eyes" else "faces"
    page = Paginator(queue.positions, PAGE_SIZES[view]).get_page(request.GET.get("page"))
    chosen = {name: request.GET[name] for name in queue.query if request.GET.get(name)}
    images, finished, suggesting = images_at(dataset, list(page)), finished_runs(dataset), suggesting_run(dataset)
    wanting = queue.query["show"] == "unconfirmed" or not all(image.labelled for image in images)
    return dataset_page(
        request,
        dataset,
        "labeling/gallery.html",
        page=page,
        view=view,
        query=queue.query,
        queue_string=urlencode(chosen),
        exportable=queue.query["show"] in SHOW,
        cards=_cards(dataset, queue, images, view),
        shows=SHOWS | ({"disputed": "Disputed"} if queue.errors is not None else {}),
        finished=finished,
        can_suggest=wanting and (not suggesting or suggesting.incomplete),
        no_labels=not dataset.revisions.exists(),
        has_subjects=any(image.subject for image in images),
        labellings=dataset.labellings.only("name", "dataset"),
        tags=tags_of(dataset),
        scope=browser_scope(request, dataset),
        latest_import=Job.objects.filter(dataset=dataset, kind="import").last(),
    )


def findings(request: HttpRequest, pk: int) -> HttpResponse:
    """The gallery's notices about the whole dataset. They read every label, so the page does not wait for them."""
    dataset = dataset_for(request, pk)
    faulty = int(np.count_nonzero(faults_of(dataset)))
    unlabelled = len(queue_of(dataset, {"show": "unlabelled"}).positions)
    return dataset_page(request, dataset, "labeling/findings.html", faulty=faulty, unlabelled=unlabelled)


def _with_sort_spelled_out(query: QueryDict) -> str:
    """One menu chooses both the order and what it compares with, so its values are query strings of their own."""
    kept = {name: value for name, value in query.dict().items() if value and name != "sort"}
    sort = QueryDict(query.get("sort")).dict()
    if kept.get("show") == "disputed" and sort.get("order") != "error":
        del kept["show"]
    return urlencode(kept | sort)


def _cards(dataset: Dataset, queue: Queue, images: list[Image], view: str) -> list[dict[str, Any]]:
    hunting = queue.query["show"] == "faulty" or queue.query["order"] == "suspect"
    faults = faults_of(dataset) if hunting else None
    suggested = suggestions_for(dataset, images)
    cards = []
    for image in images:
        eyes = suggested.get(image.position, image.eyes)
        dots = [(side, *eye) for side, eye in zip(SIDES, eyes.round(2).tolist(), strict=True) if np.isfinite(eye[0])]
        unconfirmed = bool(dots) and not image.labelled
        cards.append(
            {
                "image": image,
                "dots": dots,
                "unconfirmed": unconfirmed,
                "closeups": closeups(image, eyes) if view == "eyes" else [],
                "notes": _notes(image, unconfirmed, 0 if faults is None else faults[image.position]),
                "error": "" if queue.errors is None else _error_in_words(queue.errors[image.position]),
            }
        )
    return cards


def _notes(image: Image, unconfirmed: bool, faults: int) -> list[tuple[str, str]]:
    """The badges on a thumbnail, each with its CSS class."""
    notes = [(fault, "bad") for fault in in_words(faults)]
    if image.excluded:
        notes.append(("excluded", ""))
    elif not image.labelled:
        notes.append(("unconfirmed", "warn") if unconfirmed else ("unlabelled", ""))
    elif image.origin != Origin.IMPORTED:
        notes.append(("edited" if image.origin == Origin.PLACED else "accepted", "running"))
    return notes


def _error_in_words(error: float) -> str:
    return "" if np.isnan(error) else "missed" if np.isinf(error) else f"e = {error:.3f}"
