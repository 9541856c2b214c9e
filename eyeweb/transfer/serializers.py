from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from eyeweb.datasets.access import role_in
from eyeweb.datasets.filters import ImageFilter
from eyeweb.datasets.models import Dataset
from eyeweb.datasets.versions import CURRENT
from eyeweb.jobs.models import Status
from eyeweb.transfer.models import Import
from eyeweb.vision.formats import WRITTEN
from eyeweb.vision.reading.pairs import ORIGINS, SIDE_RULES, Choices, parse_eyes


class ChoicesBody(serializers.Serializer):
    eyes = serializers.CharField(
        default="", allow_blank=True, help_text="I,J: which two points are the eyes, from 0, where names do not say."
    )
    sides = serializers.ChoiceField(SIDE_RULES, required=False, help_text="Whether `left` is the person's left.")
    origin = serializers.ChoiceField(
        list(ORIGINS), required=False, help_text="The first pixel's centre is at 0.5 (the default), 0 or 1."
    )


class AnswerBody(ChoicesBody):
    skip_unnamed = serializers.BooleanField(default=False, help_text="Go on without these points.")


class UploadBody(ChoicesBody):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="A zip or tar, or up to 100 loose files.",
    )


class NewDatasetBody(UploadBody):
    name = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="By default, the file's.")


class RenameBody(serializers.Serializer):
    name = serializers.CharField(max_length=200)


class ExportQuery(ImageFilter):
    to = serializers.ChoiceField(WRITTEN, default="csv")
    version = serializers.CharField(default=CURRENT, help_text="`current`, `imported` or a named version.")
    images = serializers.BooleanField(default=False, help_text="A zip that also holds the original images.")


def choices_in(values: dict[str, Any]) -> Choices:
    rest = {name: values[name] for name in ("sides", "origin", "skip_unnamed") if name in values}
    return Choices(parse_eyes(values["eyes"]), **rest)


class Question(serializers.Serializer):
    message = serializers.CharField()
    points = serializers.ListField(child=serializers.CharField())
    proposal = serializers.ListField(child=serializers.IntegerField(), allow_null=True)


class ProblemSerializer(serializers.Serializer):
    file = serializers.CharField()
    line = serializers.IntegerField(help_text="0 where there is none.")
    cause = serializers.CharField()


class ImportSerializer(serializers.ModelSerializer):
    status = serializers.ChoiceField(Status.choices, source="job.status")
    error = serializers.CharField(source="job.error")
    notes = serializers.ListField(child=serializers.CharField())
    question = serializers.SerializerMethodField()

    class Meta:
        model = Import
        fields = [
            *("id", "dataset", "job", "name", "status", "error", "question", "notes"),
            *("image_count", "label_count", "corrections_kept", "problem_count"),
        ]

    @extend_schema_field(Question(allow_null=True))
    def get_question(self, task: Import) -> dict[str, Any] | None:
        return Question(task.question).data if task.asking else None


class DatasetSerializer(serializers.ModelSerializer):
    status = serializers.SerializerMethodField(help_text="That of its latest import.")
    role = serializers.SerializerMethodField()
    latest_import = serializers.SerializerMethodField()

    class Meta:
        model = Dataset
        fields = ["id", "name", "status", "image_count", "role", "created", "latest_import"]

    @extend_schema_field(serializers.ChoiceField(Status.choices))
    def get_status(self, dataset: Dataset) -> str:
        return next((task.job.status for task in vars(dataset)["latest"]), Status.DONE)

    def get_role(self, dataset: Dataset) -> str:
        return role_in(dataset).label.lower()

    @extend_schema_field(ImportSerializer(allow_null=True))
    def get_latest_import(self, dataset: Dataset) -> dict[str, Any] | None:
        return next((ImportSerializer(task).data for task in vars(dataset)["latest"]), None)
