from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from eyeweb.datasets.access import dataset_for, dataset_page, datasets_of, role_in
from eyeweb.datasets.members import members_of
from eyeweb.datasets.models import Dataset, Image, Role

COVER_IMAGES = 3


def datasets(request: HttpRequest) -> HttpResponse:
    listed = datasets_of(request).annotate(busy=_has_job("queued", "running"), asking=_has_job("needs_input"))
    page = Paginator(listed, 24).get_page(request.GET.get("page"))
    covers = list(Image.objects.filter(dataset__in=[dataset.pk for dataset in page], position__lt=COVER_IMAGES))
    cards = [
        (dataset, role_in(dataset).label, [image for image in covers if image.dataset_id == dataset.pk])
        for dataset in page
    ]
    return render(request, "datasets/datasets.html", {"page": page, "cards": cards})


def settings(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    return dataset_page(request, dataset, "datasets/settings.html", members=members_of(dataset), roles=Role.labels)


def _has_job(*statuses: str) -> Exists:
    return Exists(Dataset.objects.filter(pk=OuterRef("pk"), jobs__status__in=statuses))
