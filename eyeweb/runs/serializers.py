from typing import Any

from rest_framework import serializers

from eyeweb.runs.models import Run
from eyeweb.runs.scores import result_of
from eyeweb.runs.selection import Choice
from eyeweb.vision.notation import MAX_LENGTH
from eyeweb.vision.reading.pairs import ORIGINS, SIDE_RULES
from eyeweb.vision.scoring.summary import Scores


class RunSerializer(serializers.ModelSerializer):
    method = serializers.CharField(source="name")
    status = serializers.CharField()
    error = serializers.SerializerMethodField()
    progress = serializers.SerializerMethodField(help_text="From 0 to 1.")
    incomplete = serializers.BooleanField(help_text="Images were added since it ran.")

    class Meta:
        model = Run
        fields = [
            "id",
            "dataset",
            "method",
            "source",
            "status",
            "error",
            "progress",
            "incomplete",
            "job",
            "processor",
            "created",
        ]

    def get_error(self, run: Run) -> str:
        return run.job.error if run.job else ""

    def get_progress(self, run: Run) -> float:
        return run.job.done / run.job.total if run.job and run.job.total else 1.0


class ScoredRunSerializer(RunSerializer):
    scores = serializers.SerializerMethodField(help_text="Null until it is done, or while no image is labelled.")

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "scores", "report"]

    def get_scores(self, run: Run) -> Scores | None:
        return result_of(run, self.context.get("choice", Choice())).scores if run.covered else None


class NewRun(serializers.Serializer):
    dataset = serializers.IntegerField(min_value=1, max_value=2**62)
    method = serializers.CharField(required=False, max_length=MAX_LENGTH)
    again = serializers.BooleanField(default=False, help_text="Time it again, though an identical run exists.")
    predictions = serializers.FileField(required=False, help_text="An outside method's answers, in any label format.")
    name = serializers.CharField(required=False, max_length=200, help_text="What to call those answers.")
    eyes = serializers.CharField(default="", allow_blank=True, help_text="`I,J`, where the file names no eyes.")
    sides = serializers.ChoiceField(SIDE_RULES, default="auto")
    origin = serializers.ChoiceField(list(ORIGINS), default="corner")
    manifest = serializers.FileField(required=False, help_text="The manifest of a run to repeat.")

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if len(values.keys() & {"method", "predictions", "manifest"}) != 1:
            raise serializers.ValidationError("Give one of method, predictions and manifest.")
        if "predictions" in values and "name" not in values:
            raise serializers.ValidationError("Give the predictions a name.")
        return values


class NewRuns(serializers.Serializer):
    methods = serializers.ListField(child=serializers.CharField(), required=False)
    suite = serializers.CharField(required=False)
    grid = serializers.BooleanField(default=False, help_text="Every coarse stage, alone and with every refiner.")
    parameter = serializers.CharField(required=False, help_text="To sweep, such as `kothari-mitchell.bin_size`.")
    values = serializers.CharField(required=False, max_length=1000, help_text="Of that parameter, such as `1, 3, 5`.")
    again = serializers.BooleanField(default=False)

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if ("parameter" in values) != ("values" in values):
            raise serializers.ValidationError("A sweep needs both a parameter and its values.")
        return values
