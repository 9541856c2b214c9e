import json
from typing import Any

from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, object_for
from eyeweb.datasets.models import Role
from eyeweb.runs import plans
from eyeweb.runs.files import errors_csv, predictions_csv
from eyeweb.runs.manifest import manifest_of, repeat
from eyeweb.runs.models import Run
from eyeweb.runs.queueing import queue_run, queue_runs, top_up
from eyeweb.runs.scores import result_of
from eyeweb.runs.selection import ChoiceQuery, read_choice
from eyeweb.runs.serializers import NewRun, NewRuns, RunSerializer, ScoredRunSerializer
from eyeweb.runs.uploads import upload_run
from eyeweb.vision.errors import BadInput
from eyeweb.web.downloads import download
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated

CSV = {(200, "text/csv"): OpenApiTypes.STR}
MAX_MANIFEST_BYTES = 100_000


class Runs(generics.ListAPIView):
    serializer_class = RunSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.filter(dataset__memberships__user=self.request.user.pk).select_related("job", "dataset")

    @extend_schema(request=NewRun, responses={201: ScoredRunSerializer})
    def post(self, request: Request) -> Response:
        """Queue a method, upload the predictions of an outside one, or repeat a run from its manifest."""
        asked = validated(NewRun, request.data)
        dataset, user = dataset_for(request, asked["dataset"], Role.EDITOR), user_of(request)
        if "method" in asked:
            run = queue_run(dataset, user, asked["method"], asked["again"])
        elif "predictions" in asked:
            run = upload_run(dataset, user, asked)
        else:
            run = repeat(dataset, user, _read_manifest(asked["manifest"]))
        return Response(ScoredRunSerializer(run).data, status=201)


class DatasetRuns(generics.ListAPIView):
    serializer_class = RunSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return dataset_for(self.request, self.kwargs["pk"]).runs.select_related("job")

    @extend_schema(request=NewRuns, responses={201: RunSerializer(many=True)})
    def post(self, request: Request, pk: int) -> Response:
        """Queue a list of methods, a suite or the whole grid. With `parameter`, each of `methods` is swept."""
        dataset, asked = dataset_for(request, pk, Role.EDITOR), validated(NewRuns, request.data)
        methods = asked.get("methods", [])
        if "parameter" in asked:
            values = asked["values"].replace(",", " ").split()
            methods = [text for method in methods for text in plans.sweep(method, asked["parameter"], values)]
        methods += plans.suite(asked["suite"]) if "suite" in asked else []
        methods += plans.grid() if asked["grid"] else []
        runs = queue_runs(dataset, user_of(request), methods, asked["again"])
        return Response(RunSerializer(runs, many=True).data, status=201)


class OneRun(APIView):
    @extend_schema(parameters=[ChoiceQuery], responses=ScoredRunSerializer)
    def get(self, request: Request, pk: int) -> Response:
        run = object_for(request, Run, pk)
        return Response(ScoredRunSerializer(run, context={"choice": read_choice(request.query_params)}).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        run = object_for(request, Run, pk, Role.EDITOR)
        (run.job or run).delete()
        return Response(status=204)


class TopUp(APIView):
    @extend_schema(request=None, responses=RunSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Run an incomplete run on the images that were added since."""
        run = object_for(request, Run, pk, Role.EDITOR)
        top_up(run)
        return Response(RunSerializer(run).data)


class PredictionsFile(APIView):
    @extend_schema(responses=CSV)
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """A label CSV, with each image's confidence and times."""
        return download(predictions_csv(_finished(request, pk)), f"run-{pk}-predictions.csv")


class ErrorsFile(APIView):
    @extend_schema(parameters=[ChoiceQuery], responses=CSV)
    def get(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The normalised errors of each image. An eye with no answer has `inf`."""
        result = result_of(_finished(request, pk), read_choice(request.query_params))
        return download(errors_csv(result), f"run-{pk}-errors.csv")


class Manifest(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """Post it as `manifest` to /api/runs/ to repeat the run."""
        return Response(manifest_of(object_for(request, Run, pk)))


class Methods(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """The stages with their parameters, and the suites."""
        return Response({"stages": plans.catalogue(), "suites": plans.suites()})


def _finished(request: Request, pk: int) -> Run:
    run = object_for(request, Run, pk)
    if not run.covered:
        raise BadInput(f"This run is {run.status}, so it has no predictions yet.")
    return run


def _read_manifest(file: Any) -> Any:
    try:
        return json.loads(file.read(MAX_MANIFEST_BYTES))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{file.name}: this is not a manifest: {error}") from error
