from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from eyeweb.datasets.access import dataset_for, dataset_page
from eyeweb.runs import plans
from eyeweb.runs.methods import models_of
from eyeweb.runs.queueing import can_top_up
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.web.requests import user_of


def runs(request: HttpRequest, pk: int) -> HttpResponse:
    dataset = dataset_for(request, pk)
    page = Paginator(dataset.runs.select_related("job").defer("report").order_by("-pk"), 50).get_page(
        request.GET.get("page")
    )
    models = [
        {"stage": model.stage, "reference": f"model-{model.pk}", "dataset": model.dataset.name}
        for model in models_of(user_of(request))
    ]
    return dataset_page(
        request,
        dataset,
        "runs/runs.html",
        page=page,
        rows=[(run, can_top_up(run)) for run in page],
        busy=any(run.job and run.job.active for run in page),
        suites=plans.suites(),
        picker={"models": models, "default": DEFAULT_METHOD},
    )
