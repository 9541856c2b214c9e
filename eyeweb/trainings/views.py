from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from eyeweb.datasets.access import dataset_for, dataset_page, datasets_of, object_for
from eyeweb.datasets.models import Role
from eyeweb.runs.scores import result_of
from eyeweb.runs.selection import Choice
from eyeweb.trainings.lifecycle import has_subjects, latest_reproduction, usable_images
from eyeweb.trainings.models import Training
from eyeweb.vision.scoring.errors import THRESHOLDS
from eyeweb.vision.training.recipes import RECIPES
from eyeweb.vision.training.reproduction import read_suite
from eyeweb.vision.training.settings import PROTOCOLS, default_protocol
from eyeweb.web.middleware import allow_inline_styles


def trainings(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    return dataset_page(
        request,
        dataset,
        "trainings/trainings.html",
        page=Paginator(dataset.trainings.select_related("job", "model"), 50).get_page(request.GET.get("page")),
        labelled=usable_images(dataset).count(),
        recipes=RECIPES.items(),
        protocols=PROTOCOLS.items(),
        default_protocol=default_protocol(has_subjects(dataset)),
    )


@allow_inline_styles
def training(request: HttpRequest, pk: int) -> HttpResponse:
    found = object_for(request, Training, pk)
    methods = RECIPES[found.settings["stage"]].methods
    return dataset_page(
        request,
        found.dataset,
        "trainings/training.html",
        tab="trainings",
        training=found,
        results=[result_of(run, Choice()) for run in found.runs.select_related("dataset")],
        thresholds=THRESHOLDS,
        method=found.model and methods[-1].replace(found.model.stage, str(found.model)),
        others=datasets_of(request, Role.EDITOR).filter(image_count__gt=0).exclude(pk=found.dataset_id),
    )


def reproduction(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    latest, tables = latest_reproduction(dataset)
    suite = read_suite(has_subjects(dataset))
    return dataset_page(
        request, dataset, "trainings/reproduction.html", tab="trainings", suite=suite, trainings=latest, tables=tables
    )
