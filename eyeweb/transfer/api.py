from pathlib import PurePath

from django.db.models import Prefetch, QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, datasets_of, object_for
from eyeweb.datasets.filters import filter_images
from eyeweb.datasets.lifecycle import delete_dataset
from eyeweb.datasets.models import Dataset, Role
from eyeweb.jobs.models import Status
from eyeweb.transfer import serializers as shapes
from eyeweb.transfer.exports import export_dataset
from eyeweb.transfer.imports import answer, start_import
from eyeweb.transfer.models import Import
from eyeweb.web.downloads import download
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


def _with_imports(request: Request) -> QuerySet[Dataset]:
    latest = Prefetch("imports", Import.objects.select_related("job")[:1], to_attr="latest")
    return datasets_of(request).prefetch_related(latest)


def _described(request: Request, pk: int, status: int = 200) -> Response:
    dataset = generics.get_object_or_404(_with_imports(request), pk=pk)
    if any(task.job.status == Status.DONE for task in vars(dataset)["latest"]):
        dataset.refresh_from_db(fields=["image_count"])  # the import may have ended between the two queries
    return Response(shapes.DatasetSerializer(dataset).data, status)


class Datasets(generics.ListAPIView):
    """Your datasets, newest first."""

    serializer_class = shapes.DatasetSerializer

    def get_queryset(self) -> QuerySet[Dataset]:
        return _with_imports(self.request)

    @extend_schema(request={"multipart/form-data": shapes.NewDatasetBody}, responses={201: shapes.DatasetSerializer})
    def post(self, request: Request) -> Response:
        """Make a dataset from an upload. Poll it until its status is no longer `queued` or `running`."""
        body = validated(shapes.NewDatasetBody, request.data)
        dataset = Dataset(name=body["name"] or PurePath(body["file"][0].name).stem[:200])
        start_import(dataset, user_of(request), body["file"], shapes.choices_in(body))
        return _described(request, dataset.pk, 201)


class OneDataset(APIView):
    @extend_schema(responses=shapes.DatasetSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return _described(request, pk)

    @extend_schema(request=shapes.RenameBody, responses=shapes.DatasetSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        dataset = dataset_for(request, pk, Role.OWNER)
        dataset.name = validated(shapes.RenameBody, request.data)["name"]
        dataset.save(update_fields=["name"])
        return _described(request, pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Remove the dataset with its files, labels and runs."""
        delete_dataset(dataset_for(request, pk, Role.OWNER))
        return Response(status=204)


class Imports(generics.ListAPIView):
    """A dataset's imports, newest first."""

    serializer_class = shapes.ImportSerializer

    def get_queryset(self) -> QuerySet[Import]:
        return dataset_for(self.request, self.kwargs["pk"]).imports.select_related("job")

    @extend_schema(request={"multipart/form-data": shapes.UploadBody}, responses={201: shapes.ImportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add images, labels or both. A corrected label stays current."""
        dataset = dataset_for(request, pk, Role.EDITOR)
        body = validated(shapes.UploadBody, request.data)
        task = start_import(dataset, user_of(request), body["file"], shapes.choices_in(body))
        return Response(shapes.ImportSerializer(task).data, 201)


class OneImport(APIView):
    @extend_schema(responses=shapes.ImportSerializer)
    def get(self, request: Request, pk: int) -> Response:
        task = object_for(request, Import, pk)
        task = Import.objects.select_related("job").get(pk=task.pk)  # its counts and its status from one moment
        return Response(shapes.ImportSerializer(task).data)


class Answer(APIView):
    @extend_schema(request=shapes.AnswerBody, responses=shapes.ImportSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Say which points are the eyes, for an import whose status is `needs_input`."""
        task = object_for(request, Import, pk, Role.EDITOR)
        answer(task, shapes.choices_in(task.choices | validated(shapes.AnswerBody, request.data)))
        return Response(shapes.ImportSerializer(task).data)


class Problems(generics.GenericAPIView):
    serializer_class = shapes.ProblemSerializer

    @extend_schema(responses=shapes.ProblemSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """What did not come in, and why."""
        page = self.paginate_queryset(object_for(request, Import, pk).problems())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class Export(APIView):
    @extend_schema(parameters=[shapes.ExportQuery], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The labels, at full precision and under the images' original names."""
        dataset = dataset_for(request, pk)
        query = validated(shapes.ExportQuery, request.query_params)
        images = filter_images(dataset, request.query_params)
        suffix, pieces = export_dataset(dataset, images, query["version"], query["to"], query["images"])
        name = "".join(char if char.isalnum() else "-" for char in dataset.name[:80])
        return download(pieces, f"{name}-{query['to']}{suffix}".replace("-csv.csv", ".csv"))
