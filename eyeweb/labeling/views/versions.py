from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from eyeweb.datasets.access import dataset_for, dataset_page, object_for
from eyeweb.datasets.versions import version_names
from eyeweb.labeling.api.versions import ChangesQuery
from eyeweb.labeling.changes import Changes
from eyeweb.labeling.closeups import closeups
from eyeweb.labeling.labellings import agreement
from eyeweb.labeling.models import Labelling
from eyeweb.labeling.queues import images_at, queue_of
from eyeweb.web.middleware import allow_inline_styles
from eyeweb.web.rest import validated

PAGE_SIZE = 30


def versions(request: HttpRequest, pk: int) -> HttpResponse:
    dataset, query = dataset_for(request, pk), validated(ChangesQuery, request.GET)
    changes = Changes(dataset, **query)
    page = Paginator(changes.positions, PAGE_SIZE).get_page(request.GET.get("page"))
    rows = changes.rows(list(page))
    for row in rows:
        image = row["image"]
        before, after = changes.before.eyes[image.position], changes.after.eyes[image.position]
        row["closeups"] = closeups(image, after, before) or closeups(image, before)
    return dataset_page(
        request,
        dataset,
        "labeling/versions.html",
        query=query,
        names=version_names(dataset),
        versions=dataset.versions.select_related("author").reverse(),
        labellings=dataset.labellings.defer("points", "report").select_related("author"),
        counts=changes.counts,
        page=page,
        rows=rows,
    )


@allow_inline_styles
def labelling(request: HttpRequest, pk: int) -> HttpResponse:
    second = object_for(request, Labelling, pk)
    query = {"show": "disputed", "order": "error", "labelling": str(pk)}
    disputed, eyes = queue_of(second.dataset, query), second.eyes
    assert disputed.errors is not None
    rows = [
        {
            "image": image,
            "closeups": closeups(image, image.eyes, eyes[image.position]),
            "distance": disputed.errors[image.position],
        }
        for image in images_at(second.dataset, disputed.positions[:PAGE_SIZE])
    ]
    context = {"labelling": second, "agreement": agreement(second), "rows": rows, "queue_string": urlencode(query)}
    return dataset_page(request, second.dataset, "labeling/labelling.html", tab="versions", **context)
