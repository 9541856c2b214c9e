from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, object_for
from eyeweb.datasets.labels import StaleLabel
from eyeweb.datasets.models import Image, Revision, Role
from eyeweb.labeling.edits import describe, edit_label
from eyeweb.labeling.queues import QueueQuery, images_at, queue_of
from eyeweb.labeling.serializers import ImageEdit, ImageSerializer, LabelEdit, LabelSerializer, RevisionSerializer
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated

Stale = inline_serializer("Stale", {"detail": serializers.CharField(), "label": LabelSerializer()})


class Images(generics.GenericAPIView):
    serializer_class = ImageSerializer

    @extend_schema(parameters=[QueueQuery], responses=ImageSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """A dataset's images and their labels, filtered and ordered as in the gallery."""
        dataset = dataset_for(request, pk)
        page: Any = self.paginate_queryset(queue_of(dataset, request.query_params).positions)  # type: ignore[arg-type]
        return self.get_paginated_response(ImageSerializer(images_at(dataset, page), many=True).data)


class OneImage(APIView):
    @extend_schema(responses=ImageSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(ImageSerializer(object_for(request, Image, pk)).data)

    @extend_schema(request=ImageEdit, responses=ImageSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change an image's subject or tags."""
        image = object_for(request, Image, pk, Role.EDITOR)
        describe(image, **validated(ImageEdit, request.data))
        return Response(ImageSerializer(image).data)


class ImageLabel(APIView):
    @extend_schema(responses=LabelSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(LabelSerializer(object_for(request, Image, pk)).data)

    @extend_schema(request=LabelEdit, responses={200: LabelSerializer, 409: Stale})
    def put(self, request: Request, pk: int) -> Response:
        """Add a revision. If another was saved since the one that you edited, the answer is 409, with that label."""
        image = object_for(request, Image, pk, Role.EDITOR)
        try:
            saved = edit_label(image, user_of(request), **validated(LabelEdit, request.data))
        except StaleLabel:
            detail = f"The label has changed since you read it, and is now at revision {image.revision}."
            return Response({"detail": detail, "label": LabelSerializer(image).data}, status=409)
        return Response(LabelSerializer(saved).data)


class History(generics.ListAPIView):
    """Every revision of an image's label, newest first."""

    serializer_class = RevisionSerializer
    queryset = Revision.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Revision]:
        image = object_for(self.request, Image, self.kwargs["pk"])
        return image.revisions.select_related("author").order_by("-revision")
