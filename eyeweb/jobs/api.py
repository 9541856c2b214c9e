from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import object_for
from eyeweb.datasets.models import Role
from eyeweb.jobs.control import cancel, retry
from eyeweb.jobs.models import Job, Worker, live_workers


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = ["id", "dataset", "kind", "title", "status", "error", "done", "total", "created", "finished"]


class WorkerSerializer(serializers.ModelSerializer):
    class Meta:
        model = Worker
        fields = ["name", "seen"]


class Jobs(generics.ListAPIView):
    """The jobs of your datasets, newest first."""

    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.filter(dataset__memberships__user=self.request.user.pk).order_by("-pk")


class OneJob(APIView):
    @extend_schema(responses=JobSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(JobSerializer(object_for(request, Job, pk)).data)


class Cancel(APIView):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, pk: int) -> Response:
        job = object_for(request, Job, pk, Role.EDITOR)
        cancel(job)
        return Response(JobSerializer(job).data)


class Retry(APIView):
    @extend_schema(request=None, responses=JobSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Go on from where a failed or cancelled job stopped."""
        job = object_for(request, Job, pk, Role.EDITOR)
        retry(job)
        return Response(JobSerializer(job).data)


class Workers(generics.ListAPIView):
    """The workers that are alive."""

    serializer_class = WorkerSerializer

    def get_queryset(self) -> QuerySet[Worker]:
        return live_workers()
