"""Images and labels as the API and the editor read and write them."""

import math
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from eyeweb.datasets.models import EyeState, Image, Label, Origin
from eyeweb.labeling.suggestions import points

FARTHEST = 1e6
LARGEST_NUMBER = 2**31 - 2


class Point(serializers.ListField):
    """[x, y], in the upright image's pixels."""

    def __init__(self, **options: Any) -> None:
        number = serializers.FloatField(min_value=-FARTHEST, max_value=FARTHEST)
        super().__init__(child=number, min_length=2, max_length=2, **options)

    def to_internal_value(self, data: Any) -> list[float]:
        point = super().to_internal_value(data)
        if not all(map(math.isfinite, point)):
            raise serializers.ValidationError("A point is two finite numbers.")
        return point


def whole_number(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER, **options)


class PointsSerializer(serializers.Serializer):
    left = Point(allow_null=True, help_text="The person's left eye, on the image's right.")
    right = Point(allow_null=True)


class LabelSerializer(PointsSerializer):
    revision = serializers.IntegerField()
    left_state = serializers.ChoiceField(EyeState.values)
    right_state = serializers.ChoiceField(EyeState.values)
    excluded = serializers.BooleanField()
    reason = serializers.CharField()
    origin = serializers.ChoiceField(Origin.values, allow_blank=True)
    method = serializers.CharField(help_text="The method whose suggestion was accepted unchanged.")

    def to_representation(self, label: Label) -> dict[str, Any]:
        plain = ("revision", "left_state", "right_state", "excluded", "reason", "origin", "method")
        return {**points(label.eyes), **{name: getattr(label, name) for name in plain}}


class RevisionSerializer(LabelSerializer):
    author = serializers.CharField()
    created = serializers.DateTimeField()

    def to_representation(self, revision: Any) -> dict[str, Any]:
        return super().to_representation(revision) | {"author": revision.author.username, "created": revision.created}


class Flag(serializers.BooleanField):
    default_empty_html = serializers.empty  # a form that leaves it out does not mean false


class LabelEdit(serializers.Serializer):
    """Fields that are left out carry over. Null for both eyes clears the points."""

    revision = whole_number(help_text="The revision that was edited; 0 if the image has none.")
    left = Point(required=False, allow_null=True, help_text="The person's left eye, on the image's right.")
    right = Point(required=False, allow_null=True)
    left_state = serializers.ChoiceField(EyeState.values, required=False)
    right_state = serializers.ChoiceField(EyeState.values, required=False)
    excluded = Flag(required=False)
    reason = serializers.CharField(required=False, allow_blank=True, max_length=200)
    method = serializers.CharField(
        required=False, allow_blank=True, max_length=500, help_text="Whose suggestion these points are, unchanged."
    )
    revert_to = whole_number(required=False, help_text="Carry over from this earlier revision instead.")

    def validate(self, fields: dict[str, Any]) -> dict[str, Any]:
        if fields.keys() == {"revision"}:
            raise serializers.ValidationError("Send left and right, or another field to change.")
        return fields


class ImageEdit(serializers.Serializer):
    subject = serializers.CharField(required=False, allow_blank=True, max_length=200)
    add_tags = serializers.ListField(child=serializers.CharField(max_length=200), required=False, max_length=100)
    remove_tags = serializers.ListField(child=serializers.CharField(max_length=200), required=False, max_length=100)


class ImageSerializer(serializers.ModelSerializer):
    picture = serializers.CharField(source="picture_url")
    tags = serializers.SerializerMethodField()
    label = serializers.SerializerMethodField()  # type: ignore[assignment]

    class Meta:
        model = Image
        fields = "id path label revision excluded position width height picture subject split tags".split()  # noqa: SIM905

    def get_tags(self, image: Image) -> list[str]:
        return sorted(tag.name for tag in image.tags.all())

    @extend_schema_field(LabelSerializer(allow_null=True))
    def get_label(self, image: Image) -> dict[str, Any] | None:
        return LabelSerializer().to_representation(image) if image.labelled else None


class SuggestionSerializer(PointsSerializer):
    method = serializers.CharField()
