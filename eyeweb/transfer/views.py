from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from eyeweb.datasets.access import dataset_for, dataset_page, object_for
from eyeweb.datasets.filters import SHOW, ImageFilter
from eyeweb.datasets.versions import version_names
from eyeweb.transfer.models import Import
from eyeweb.vision import limits
from eyeweb.vision.formats import FORMATS, WRITTEN
from eyeweb.web.rest import validated


def new_dataset(request: HttpRequest) -> HttpResponse:
    return render(request, "transfer/new.html", _upload_limits())


def imports(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    page = Paginator(dataset.imports.select_related("job__owner").defer("question"), 25).get_page(
        request.GET.get("page")
    )
    return dataset_page(request, dataset, "transfer/imports.html", page=page, **_upload_limits())


def one_import(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = object_for(request, Import, pk).dataset
    task = dataset.imports.select_related("job").get(pk=pk)
    template = "transfer/question.html" if task.asking else "transfer/report.html"
    page = Paginator(task.problems(), 100).get_page(request.GET.get("page"))
    return dataset_page(request, dataset, template, task=task, page=page, tab="imports")


def export(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    lists = {
        "tag": dataset.tags.values_list("name", flat=True).order_by("name"),
        "subject": dataset.images.exclude(subject="").values_list("subject", flat=True).order_by("subject"),
        "split": dataset.images.exclude(split="").values_list("split", flat=True).order_by("split"),
    }
    chosen = validated(ImageFilter, request.GET)
    context = {
        "formats": [(name, FORMATS[name]) for name in WRITTEN],
        "versions": version_names(dataset),
        "shows": list(SHOW),
        "chosen": chosen,
        "filters": [(name, chosen[name], list(values.distinct()[:500])) for name, values in lists.items()],
    }
    return dataset_page(request, dataset, "transfer/export.html", **context)


def _upload_limits() -> dict[str, object]:
    return {
        "max_bytes": limits.MAX_UPLOAD_BYTES,
        "max_size": limits.in_units(limits.MAX_UPLOAD_BYTES),
        "max_files": limits.MAX_FILES,
    }
