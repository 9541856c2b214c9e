"""Choosing images by what the database knows of them. The gallery, the editor and exports share these filters."""

from collections.abc import Mapping

from django.db.models import Q, QuerySet
from rest_framework import serializers

from eyeweb.datasets.models import Dataset, Image, Origin
from eyeweb.web.rest import validated

SHOW = {
    "all": Q(),
    "labelled": Q(left_x__isnull=False),
    "unlabelled": Q(left_x__isnull=True, excluded=False),
    "edited": Q(origin__in=[Origin.PLACED, Origin.ACCEPTED]),
    "excluded": Q(excluded=True),
}


class ImageFilter(serializers.Serializer):
    show = serializers.ChoiceField(list(SHOW), default="all")
    tag = serializers.CharField(default="", allow_blank=True)
    subject = serializers.CharField(default="", allow_blank=True)
    split = serializers.CharField(default="", allow_blank=True)
    search = serializers.CharField(default="", allow_blank=True, help_text="A part of the image's path.")


def filter_images(dataset: Dataset, query: Mapping[str, str]) -> QuerySet[Image]:
    chosen = validated(ImageFilter, query)
    lookups = {"tag": "tags__name", "subject": "subject", "split": "split", "search": "path__icontains"}
    conditions = {lookup: chosen[name] for name, lookup in lookups.items() if chosen[name]}
    return dataset.images.filter(SHOW[chosen["show"]], **conditions)
