import math

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from eyeweb.crops.sources import Source, SourceQuery, source_of
from eyeweb.datasets.access import dataset_for, dataset_page
from eyeweb.datasets.models import Image
from eyeweb.datasets.versions import version_names
from eyeweb.runs.models import finished_runs
from eyeweb.runs.scores import result_of
from eyeweb.runs.selection import Choice
from eyeweb.vision.crops import MAX_SIZE, MIN_SIZE, corner
from eyeweb.vision.geometry import LEFT, RIGHT, SIDES
from eyeweb.vision.scoring.summary import crop_success
from eyeweb.web.rest import validated


def crops(request: HttpRequest, pk: int) -> HttpResponse:
    dataset, chosen = dataset_for(request, pk), validated(SourceQuery, request.GET)
    source = source_of(dataset, chosen)
    page = Paginator(source.positions.tolist(), 20).get_page(request.GET.get("page"))
    images = dataset.images.filter(position__in=page.object_list)
    return dataset_page(
        request,
        dataset,
        "crops/crops.html",
        chosen=chosen,
        limits=(MIN_SIZE, MAX_SIZE),
        runs=finished_runs(dataset),
        versions=version_names(dataset),
        crop_count=int(source.found.sum()),
        success=_success(source, chosen["version"], chosen["size"]),
        page=page,
        pairs=[(image, _squares(image, source, chosen["size"])) for image in images],
        exports=dataset.crop_exports.select_related("job"),
    )


def _success(source: Source, version: str, size: int) -> float | None:
    result = result_of(source.run, Choice(version)) if source.run else None
    return crop_success(result.eyes, result.truth, size) if result and len(result.truth) else None


def _squares(image: Image, source: Source, size: int) -> dict[str, str | None]:
    """The address of each eye's crop, in the order in which they sit in an upright face."""

    def address(x: float, y: float) -> str | None:
        if not math.isfinite(x + y):
            return None
        x0, y0 = corner(x, y, size)
        return f"{reverse('api-square', args=[image.pk])}?x0={x0}&y0={y0}&size={size}&v={image.sha256[:12]}"

    return {SIDES[side]: address(*source.eyes[image.position, side]) for side in (RIGHT, LEFT)}
