from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from eyeweb.datasets.access import dataset_for, dataset_page
from eyeweb.datasets.versions import version_names
from eyeweb.labeling.api.versions import ChangesQuery
from eyeweb.labeling.changes import Changes
from eyeweb.labeling.closeups import closeups
from eyeweb.web.rest import validated


def versions(request: HttpRequest, pk: int) -> HttpResponse:
    dataset, query = dataset_for(request, pk), validated(ChangesQuery, request.GET)
    changes = Changes(dataset, **query)
    page = Paginator(changes.positions, 30).get_page(request.GET.get("page"))  # type: ignore[arg-type, var-annotated]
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
