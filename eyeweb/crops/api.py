from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.crops.lifecycle import delete_export, start_export
from eyeweb.crops.models import CropExport
from eyeweb.crops.sources import SourceQuery, source_of
from eyeweb.datasets.access import dataset_for, object_for
from eyeweb.datasets.models import Image, Role
from eyeweb.datasets.pictures import true_pixels
from eyeweb.vision.crops import FAR, MAX_SIZE, MIN_SIZE, SUFFIXES, cut, encode
from eyeweb.vision.errors import BadInput
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


class CropExportBody(SourceQuery):
    to = serializers.ChoiceField(list(SUFFIXES), default="zip")


class CropExportSerializer(serializers.ModelSerializer):
    status = serializers.CharField(source="job.status")
    error = serializers.CharField(source="job.error")

    class Meta:
        model = CropExport
        fields = ["id", "dataset", "job", "status", "error", "centres", "size", "to", "crop_count", "file_size"]


class SquareQuery(serializers.Serializer):
    x0 = serializers.IntegerField(min_value=-2 * FAR, max_value=FAR)
    y0 = serializers.IntegerField(min_value=-2 * FAR, max_value=FAR)
    size = serializers.IntegerField(min_value=MIN_SIZE, max_value=MAX_SIZE)


class CropExports(generics.ListAPIView):
    """The dataset's exports of eye crops, newest first."""

    serializer_class = CropExportSerializer
    queryset = CropExport.objects.none()

    def get_queryset(self) -> QuerySet[CropExport]:
        return dataset_for(self.request, self.kwargs["pk"]).crop_exports.select_related("job")

    @extend_schema(request=CropExportBody, responses={201: CropExportSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Cut a square about every eye, into a zip of PNG files or one HDF5 file."""
        dataset, chosen = dataset_for(request, pk, Role.EDITOR), validated(CropExportBody, request.data)
        export = start_export(dataset, user_of(request), source_of(dataset, chosen), chosen["size"], chosen["to"])
        return Response(CropExportSerializer(export).data, 201)


class OneCropExport(APIView):
    @extend_schema(responses=CropExportSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(CropExportSerializer(object_for(request, CropExport, pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        delete_export(object_for(request, CropExport, pk, Role.EDITOR))
        return Response(status=204)


class CropFile(APIView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The crops and their manifest."""
        export = object_for(request, CropExport, pk)
        if export.file_size is None:
            raise BadInput("This export has not finished.")
        name = f"eye-crops-{export.pk}{SUFFIXES[export.to]}"  # type: ignore[index]
        return FileResponse(default_storage.open(export.file), as_attachment=True, filename=name)


class Square(APIView):
    @extend_schema(parameters=[SquareQuery], responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """One crop as an export would hold it: black where it passes the image's edge."""
        image, square = object_for(request, Image, pk), validated(SquareQuery, request.query_params)
        data = encode(cut(true_pixels(image), **square), "zip")
        return HttpResponse(data, "image/png", headers={"Cache-Control": "private, max-age=31536000, immutable"})
