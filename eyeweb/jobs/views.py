from django.core.paginator import Paginator
from django.db.models import Case, F, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from eyeweb.datasets.access import dataset_for, dataset_page
from eyeweb.jobs.dispatch import queue_answers
from eyeweb.jobs.models import ACTIVE, Job, live_workers


def jobs(request: HttpRequest) -> HttpResponse:
    mine = Job.objects.filter(dataset__memberships__user=request.user.pk).annotate(role=F("dataset__memberships__role"))
    ordered = mine.select_related("dataset", "owner").order_by(Case(When(status__in=ACTIVE, then=0), default=1), "-pk")
    active, my_active = Job.objects.filter(status__in=ACTIVE).count(), mine.filter(status__in=ACTIVE).count()
    context = {
        "page": Paginator(ordered, 50).get_page(request.GET.get("page")),
        "workers": list(live_workers()),
        "queue_is_down": active and not queue_answers(),
        "active": my_active,
        "others": active - my_active,
    }
    return render(request, "jobs/jobs.html", context)


def activity(request: HttpRequest, pk: int) -> HttpResponse:
    """The strip of progress bars above a dataset's pages, which asks for itself again while it has any."""
    return dataset_page(request, dataset_for(request, pk), "jobs/activity.html")
