from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from eyeweb.datasets.access import object_for
from eyeweb.datasets.models import Image
from eyeweb.datasets.pictures import picture
from eyeweb.vision.errors import BadInput
from eyeweb.vision.geometry import Box
from eyeweb.web.rest import validated


class PictureQuery(serializers.Serializer):
    box = serializers.RegexField(r"^\d{1,6}(,\d{1,6}){3}$", required=False, help_text="x0,y0,x1,y1 in whole pixels.")
    size = serializers.IntegerField(min_value=16, required=False, help_text="Shrink the longer side to this.")


class Picture(APIView):
    @extend_schema(parameters=[PictureQuery], responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The upright image, or a part of it."""
        image = object_for(request, Image, pk)
        query = validated(PictureQuery, request.query_params)
        box = Box(*map(int, query["box"].split(","))) if "box" in query else None
        if box and not (box.x0 < box.x1 <= image.width and box.y0 < box.y1 <= image.height):
            raise BadInput(f"box: it must lie inside the image, which is {image.width} by {image.height}.")
        data, media_type = picture(image, box, query.get("size"))
        return HttpResponse(data, media_type, headers={"Cache-Control": "private, max-age=31536000, immutable"})
