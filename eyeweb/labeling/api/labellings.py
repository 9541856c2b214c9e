from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for, object_for
from eyeweb.datasets.models import Role
from eyeweb.labeling.labellings import add_labelling, agreement
from eyeweb.labeling.models import Labelling
from eyeweb.vision import limits
from eyeweb.vision.reading.pairs import ORIGINS, SIDE_RULES, Choices, parse_eyes
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


class LabellingUpload(serializers.Serializer):
    file = serializers.FileField(help_text="A label file in any format that can be imported, or an archive of them.")
    name = serializers.CharField(max_length=200, default="", allow_blank=True, help_text="By default, the file's.")
    eyes = serializers.CharField(default="", allow_blank=True, help_text="The eyes' two point numbers, such as 0,1.")
    sides = serializers.ChoiceField(list(SIDE_RULES), default=Choices.sides)
    origin = serializers.ChoiceField(list(ORIGINS), default=Choices.origin)


class LabellingSerializer(serializers.ModelSerializer):
    author = serializers.CharField(source="author.username")

    class Meta:
        model = Labelling
        fields = ["id", "dataset", "name", "author", "created", "report"]


class AgreementSerializer(LabellingSerializer):
    agreement = serializers.SerializerMethodField(help_text="`images`, `disputed`, `accuracy` and `curves`.")

    class Meta(LabellingSerializer.Meta):
        fields = [*LabellingSerializer.Meta.fields, "agreement"]

    def get_agreement(self, labelling: Labelling) -> dict[str, Any]:
        return agreement(labelling)


class Labellings(generics.ListAPIView):
    """A dataset's second labellings."""

    serializer_class = LabellingSerializer
    queryset = Labelling.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Labelling]:
        return dataset_for(self.request, self.kwargs["pk"]).labellings.defer("points").select_related("author")

    @extend_schema(request={"multipart/form-data": LabellingUpload}, responses={201: AgreementSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add somebody else's labels to compare with. The dataset's own labels do not change."""
        dataset, asked = dataset_for(request, pk, Role.EDITOR), validated(LabellingUpload, request.data)
        file, choices = asked["file"], Choices(parse_eyes(asked["eyes"]), asked["sides"], asked["origin"])
        if file.size > limits.MAX_LABEL_BYTES:
            raise limits.TooBig(f"{file.name}: A labelling may be up to {limits.in_units(limits.MAX_LABEL_BYTES)}.")
        name = asked["name"] or file.name[:200]
        labelling = add_labelling(dataset, user_of(request), name, file.name, file.read(), choices)
        return Response(AgreementSerializer(labelling).data, status=201)


class OneLabelling(APIView):
    @extend_schema(responses=AgreementSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """How well a second labelling agrees with the current labels."""
        return Response(AgreementSerializer(object_for(request, Labelling, pk)).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        object_for(request, Labelling, pk, Role.EDITOR).delete()
        return Response(status=204)
