from typing import Any
from uuid import uuid4

from django.http import StreamingHttpResponse
from django.urls import reverse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, datasets_of
from eyeweb.datasets.models import Dataset, Role
from eyeweb.leaderboards.board import CURVE_ERRORS, Entry
from eyeweb.leaderboards.cases import Comparison, images_at
from eyeweb.leaderboards.overview import overview_of
from eyeweb.leaderboards.query import BoardQuery, MeasureQuery, PairQuery, read_measure, read_pair, table_for
from eyeweb.leaderboards.tables import WRITERS
from eyeweb.leaderboards.trial import try_methods
from eyeweb.runs.selection import read_choice
from eyeweb.vision.limits import MAX_IMAGE_BYTES
from eyeweb.vision.scoring.summary import Scores
from eyeweb.web.downloads import download
from eyeweb.web.rest import validated

WINS_LISTED = 100


class EntrySerializer(serializers.Serializer):
    run = serializers.IntegerField(source="run.pk")
    rank = serializers.IntegerField(allow_null=True, help_text="Null if it starts from the truth or saw these images.")
    tied = serializers.BooleanField()
    scores = serializers.SerializerMethodField()
    intervals = serializers.DictField(help_text="The 95 % interval of `measure` at each threshold.")
    curve = serializers.SerializerMethodField(help_text="The accuracy of `measure` at each of `curve_errors`.")
    beside = serializers.FloatField(
        allow_null=True, help_text="Accuracy at 0.05 on the labels as imported, or current."
    )
    accepted = serializers.IntegerField(help_text="Labels that are this method's own suggestions.")
    trained_on = serializers.IntegerField(help_text="Images left out because the method was trained on them.")
    saw_this_set = serializers.BooleanField(help_text="A pretrained stage declares this public dataset.")
    incomplete = serializers.BooleanField(source="run.incomplete")
    processor = serializers.CharField(source="run.processor")

    def get_scores(self, entry: Entry) -> Scores:
        return entry.scores

    def get_curve(self, entry: Entry) -> list[float]:
        return entry.curve


class TableQuery(BoardQuery):
    to = serializers.ChoiceField(list(WRITERS), default="csv")


class Photo(serializers.Serializer):
    file = serializers.FileField()


class Leaderboard(generics.GenericAPIView):
    serializer_class = EntrySerializer

    @extend_schema(parameters=[BoardQuery], responses=EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The finished runs, best first."""
        table = table_for(dataset_for(request, pk), request.query_params)
        entries: Any = table.entries
        response = self.get_paginated_response(EntrySerializer(self.paginate_queryset(entries), many=True).data)
        facts = {name: getattr(table.board, name) for name in ("measure", "images", "excluded", "changed", "subjects")}
        response.data |= facts | {"curve_errors": CURVE_ERRORS.tolist()}
        return response


class TableFile(APIView):
    @extend_schema(parameters=[TableQuery], responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The leaderboard as a CSV, Markdown or LaTeX table."""
        dataset = dataset_for(request, pk)
        write, suffix = WRITERS[validated(TableQuery, request.query_params)["to"]]
        return download(write(table_for(dataset, request.query_params)), f"leaderboard.{suffix}")


class Compare(APIView):
    @extend_schema(parameters=[PairQuery], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Two runs' paired differences with their intervals, and the ids of the images that each wins by most."""
        query = request.query_params
        runs = read_pair(dataset_for(request, pk), query)
        comparison = Comparison(*runs, read_choice(query), read_measure(query))
        differences = [
            row._asdict() | {"difference": row.difference, "tied": row.tied} for row in comparison.differences()
        ]
        wins = {
            name: [image.pk for image in images_at(runs[0], comparison.positions[comparison.wins(index, WINS_LISTED)])]
            for index, name in enumerate(("first", "second"))
        }
        return Response({"differences": differences, "wins": wins})


class Publication(APIView):
    @extend_schema(request=None, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request, pk: int) -> Response:
        """Let anyone with the returned `url` see the leaderboard's numbers and curves."""
        key = dataset_for(request, pk, Role.OWNER).published_as or uuid4()
        Dataset.objects.filter(pk=pk).update(published_as=key)
        return Response({"url": request.build_absolute_uri(reverse("public-leaderboard", args=[key]))})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw it. Publishing again gives a new address."""
        Dataset.objects.filter(pk=dataset_for(request, pk, Role.OWNER).pk).update(published_as=None)
        return Response(status=204)


class Overview(APIView):
    @extend_schema(parameters=[MeasureQuery], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """Each method's accuracy at 0.05 on each of your datasets."""
        overview = overview_of(datasets_of(request), read_measure(request.query_params))
        return Response(
            {
                name: [
                    {
                        "dataset": entry.run.dataset_id,
                        "run": entry.run.pk,
                        "rank": entry.rank,
                        "accuracy": entry.headline,
                    }
                    for entry in filter(None, entries)
                ]
                for name, entries in overview.methods.items()
            }
        )


class Try(APIView):
    @extend_schema(request=Photo, responses=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """Each built-in method's answer and time on one photo, which is not stored."""
        file = validated(Photo, request.data)["file"]
        return Response(try_methods(file.name, file.read(MAX_IMAGE_BYTES + 1)))
