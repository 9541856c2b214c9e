from django.core.files.storage import default_storage
from django.db.models import QuerySet
from django.http import FileResponse, Http404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, object_for
from eyeweb.datasets.models import Dataset, Role
from eyeweb.trainings.lifecycle import delete_training, latest_reproduction, start_reproduction, start_training
from eyeweb.trainings.models import Training
from eyeweb.vision.training.outcome import read_curves
from eyeweb.vision.training.recipes import RECIPES
from eyeweb.vision.training.settings import PROTOCOLS
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


class EpochsBody(serializers.Serializer):
    epochs = serializers.IntegerField(required=False, help_text="For the model that is kept.")
    fold_epochs = serializers.IntegerField(required=False, help_text="For each fold.")


class TrainingBody(EpochsBody):
    stage = serializers.ChoiceField(list(RECIPES))
    protocol = serializers.ChoiceField(list(PROTOCOLS), required=False, help_text="By subject, if any are known.")
    folds = serializers.IntegerField(required=False)
    batch_size = serializers.IntegerField(required=False)
    learning_rate = serializers.FloatField(required=False)
    seed = serializers.IntegerField(required=False)


class TrainingSerializer(serializers.ModelSerializer):
    status = serializers.CharField(source="job.status")
    error = serializers.CharField(source="job.error")
    model = serializers.CharField(allow_null=True, help_text="The trained stage, as it is written in a method.")

    class Meta:
        model = Training
        fields = ["id", "dataset", "job", "status", "error", "note", "settings", "image_count", "model", "runs"]


class ReproductionSerializer(serializers.Serializer):
    trainings = TrainingSerializer(many=True)
    tables = serializers.ListField(child=serializers.DictField(), help_text="Our figures beside the paper's.")


class Trainings(generics.ListAPIView):
    """The dataset's trainings, newest first."""

    serializer_class = TrainingSerializer
    queryset = Training.objects.none()

    def get_queryset(self) -> QuerySet[Training]:
        trainings = dataset_for(self.request, self.kwargs["pk"]).trainings
        return trainings.select_related("job", "model").prefetch_related("runs")

    @extend_schema(request=TrainingBody, responses={201: TrainingSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Train a stage on the current labels. Cancel and resume it through its job."""
        dataset = dataset_for(request, pk, Role.EDITOR)
        training = start_training(dataset, user_of(request), **validated(TrainingBody, request.data))
        return Response(TrainingSerializer(training).data, 201)


class OneTraining(APIView):
    @extend_schema(responses=TrainingSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(TrainingSerializer(object_for(request, Training, pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete it, with its model and its out-of-fold runs."""
        delete_training(object_for(request, Training, pk, Role.EDITOR))
        return Response(status=204)


class Curves(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """For each fold and the final model, the `training` and `validation` error in pixels after each epoch."""
        return Response(read_curves(object_for(request, Training, pk).store))


class Weights(APIView):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The trained model as an ONNX file, which commands take as a stage's `weights`."""
        model = object_for(request, Training, pk).model
        if model is None:
            raise Http404("This training has no model.")
        return FileResponse(default_storage.open(model.file), as_attachment=True, filename=f"model-{model.pk}.onnx")


class Reproduction(APIView):
    @extend_schema(responses=ReproductionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The latest reproduction of the CNN paper on this dataset."""
        return _reproduction(dataset_for(request, pk))

    @extend_schema(request=EpochsBody, responses={201: ReproductionSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Start the trainings of the CNN paper's suite."""
        dataset = dataset_for(request, pk, Role.EDITOR)
        start_reproduction(dataset, user_of(request), **validated(EpochsBody, request.data))
        return _reproduction(dataset, 201)


def _reproduction(dataset: Dataset, status: int = 200) -> Response:
    trainings, tables = latest_reproduction(dataset)
    answer = {"trainings": trainings, "tables": [table.model_dump() for table in tables]}
    return Response(ReproductionSerializer(answer).data, status)
