import numpy as np
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, object_for
from eyeweb.datasets.models import Image, Role
from eyeweb.labeling.claims import claim
from eyeweb.labeling.serializers import (
    ImageSerializer,
    LabelSerializer,
    Point,
    PointsSerializer,
    SuggestionSerializer,
    whole_number,
)
from eyeweb.labeling.sheets import sheets
from eyeweb.labeling.suggestions import points, snap, suggest
from eyeweb.labeling.suspects import judging_runs
from eyeweb.runs.predictions import predictions_of_all
from eyeweb.runs.queueing import queue_run
from eyeweb.vision.errors import BadInput
from eyeweb.vision.registry import DEFAULT_METHOD
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


class Opened(serializers.Serializer):
    opened = serializers.DateTimeField(help_text="When you began your queue. What others confirmed since is taken.")


class SheetQuery(Opened):
    position = serializers.ListField(child=whole_number(), max_length=100, default=list)


class Claims(Opened):
    hold = serializers.ListField(child=whole_number(), max_length=20, default=list, help_text="Image positions.")
    done = serializers.ListField(child=whole_number(), max_length=100_000, default=list)


class SheetSerializer(ImageSerializer):
    label = LabelSerializer()  # type: ignore[assignment]
    suggestion = SuggestionSerializer(allow_null=True)
    faults = serializers.ListField(child=serializers.CharField())
    taken_by = serializers.CharField(allow_null=True)

    class Meta(ImageSerializer.Meta):
        fields = [*ImageSerializer.Meta.fields, "suggestion", "faults", "taken_by"]


class Rough(serializers.Serializer):
    left = Point()
    right = Point()


class OpinionSerializer(PointsSerializer):
    name = serializers.CharField()
    run = serializers.IntegerField(required=False)
    labelling = serializers.IntegerField(required=False)


class Sheets(APIView):
    @extend_schema(parameters=[SheetQuery], responses=SheetSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The images at some positions, with all that the editor shows of them."""
        dataset, query = dataset_for(request, pk), validated(SheetQuery, request.query_params)
        return Response(sheets(dataset, user_of(request), query["position"], query["opened"]))


class Claim(APIView):
    @extend_schema(request=Claims, responses=inline_serializer("Refused", {"taken": serializers.DictField()}))
    def put(self, request: Request, pk: int) -> Response:
        """Hold some images for two minutes, in place of those that you held. Answers with who had any of them first."""
        dataset, wanted = dataset_for(request, pk, Role.EDITOR), validated(Claims, request.data)
        if max(wanted["hold"] + wanted["done"], default=-1) >= dataset.image_count:
            raise BadInput(f"Positions must be below {dataset.image_count}, the number of images.")
        return Response({"taken": claim(dataset, user_of(request), **wanted)})


class Suggest(APIView):
    @extend_schema(responses=SuggestionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The default method's answer for this image. Nothing is stored."""
        return Response(suggest(object_for(request, Image, pk, Role.EDITOR)))


class Snap(APIView):
    @extend_schema(parameters=[Rough], responses=SuggestionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The pupil centres near two rough points, each sent as `left=x&left=y`."""
        image, rough = object_for(request, Image, pk, Role.EDITOR), validated(Rough, request.query_params)
        return Response(snap(image, np.array([rough["left"], rough["right"]])))


class SuggestAll(APIView):
    @extend_schema(request=None, responses={202: inline_serializer("Suggesting", {"run": serializers.IntegerField()})})
    def post(self, request: Request, pk: int) -> Response:
        """Queue a run of the default method, whose answers become the suggestions for unlabelled images."""
        run = queue_run(dataset_for(request, pk, Role.EDITOR), user_of(request), DEFAULT_METHOD)
        return Response({"run": run.pk}, status=202)


class Opinions(APIView):
    @extend_schema(responses=OpinionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Where each method's newest run, and each second labelling, puts the eyes of this image."""
        image = object_for(request, Image, pk)
        runs = list({run.name: run for run in judging_runs(image.dataset)}.values())
        predicted = zip(runs, predictions_of_all(runs), strict=True)
        sources = [({"name": run.name, "run": run.pk}, predictions.eyes) for run, predictions in predicted]
        sources += [({"name": each.name, "labelling": each.pk}, each.eyes) for each in image.dataset.labellings.all()]
        return Response([{**source, **points(eyes[image.position])} for source, eyes in sources])
