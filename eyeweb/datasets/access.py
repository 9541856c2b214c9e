"""Who may see and change a dataset. To an outsider it does not exist."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import F, Model, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from eyeweb.datasets.models import Dataset, Role

M = TypeVar("M", bound=Model)


def datasets_of(request: HttpRequest, least: Role = Role.VIEWER) -> QuerySet[Dataset]:
    """The user's datasets, newest first, each with the user's `role` in it."""
    mine = Dataset.objects.filter(memberships__user=request.user.pk, memberships__role__gte=least)
    return mine.annotate(role=F("memberships__role"), fetched=Now()).order_by("-pk")


def dataset_for(request: HttpRequest, pk: int, role: Role = Role.VIEWER) -> Dataset:
    dataset = get_object_or_404(datasets_of(request), pk=pk)
    _require(dataset, role)
    return dataset


def object_for(request: HttpRequest, model: type[M], pk: int, role: Role = Role.VIEWER) -> M:
    """An image, a run or anything else that has a `dataset`, fetched with it in one query."""
    mine = model._default_manager.filter(dataset__memberships__user=request.user.pk).select_related("dataset")
    found: Any = get_object_or_404(mine.annotate(role=F("dataset__memberships__role"), fetched=Now()), pk=pk)
    found.dataset.role, found.dataset.fetched = found.role, found.fetched
    _require(found.dataset, role)
    return found


def role_in(dataset: Dataset) -> Role:
    """The user's role in a dataset that came from this module."""
    return Role(vars(dataset)["role"])


def dataset_page(request: HttpRequest, dataset: Dataset, template: str, **context: Any) -> HttpResponse:
    """Render a template that extends datasets/base.html."""
    role = role_in(dataset)
    rights = {"can_edit": role >= Role.EDITOR, "is_owner": role >= Role.OWNER}
    return render(request, template, {"dataset": dataset, **rights, **context})


def _require(dataset: Dataset, role: Role) -> None:
    if role_in(dataset) < role:
        raise PermissionDenied(f"That needs the {role.label.lower()} role in this dataset.")
