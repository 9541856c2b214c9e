from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from eyeweb.datasets.access import dataset_for
from eyeweb.datasets.models import LabelVersion, Role
from eyeweb.datasets.versions import CURRENT, IMPORTED
from eyeweb.labeling.changes import Changes, name_version
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


class VersionSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username", read_only=True)

    class Meta:
        model = LabelVersion
        fields = ["id", "name", "author", "created"]


class ChangesQuery(serializers.Serializer):
    before = serializers.CharField(default=IMPORTED, help_text="`current`, `imported` or a version's name.")
    after = serializers.CharField(default=CURRENT)


class ChangeSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="image.pk")
    path = serializers.CharField(source="image.path")
    before = serializers.DictField()
    after = serializers.DictField()
    distance = serializers.FloatField(help_text="How far the farther eye moved, in eye distances.")
    kinds = serializers.ListField(child=serializers.CharField())


class Versions(generics.ListAPIView):
    """The named label versions. `current` and `imported` always exist, and are not listed."""

    serializer_class = VersionSerializer
    queryset = LabelVersion.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[LabelVersion]:
        return dataset_for(self.request, self.kwargs["pk"]).versions.select_related("author")

    @extend_schema(responses={201: VersionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Give the labels as they are now a name."""
        dataset = dataset_for(request, pk, Role.EDITOR)
        version = name_version(dataset, validated(VersionSerializer, request.data)["name"], user_of(request))
        return Response(VersionSerializer(version).data, status=201)


class Differences(generics.GenericAPIView):
    serializer_class = ChangeSerializer

    @extend_schema(parameters=[ChangesQuery], responses=ChangeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The images whose label differs between two versions, those that moved furthest first."""
        changes = Changes(dataset_for(request, pk), **validated(ChangesQuery, request.query_params))
        page: Any = self.paginate_queryset(changes.positions)  # type: ignore[arg-type]
        return self.get_paginated_response(ChangeSerializer(changes.rows(page), many=True).data)
