"""Sharing a dataset. It always keeps an owner who can sign in."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from eyeweb.datasets.access import dataset_for
from eyeweb.datasets.models import Dataset, Membership, Role
from eyeweb.vision.errors import BadInput
from eyeweb.web.rest import validated


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True, help_text="The user's id.")
    user = serializers.CharField(max_length=150, help_text="The user's name.")
    role = serializers.ChoiceField([name.lower() for name in Role.names])

    def to_representation(self, member: Membership) -> dict[str, Any]:
        return {"id": member.user_id, "user": member.user.username, "role": Role(member.role).name.lower()}


class Members(generics.ListAPIView):
    """Who can see this dataset."""

    serializer_class = MemberSerializer
    queryset = Membership.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Membership]:
        return members_of(dataset_for(self.request, self.kwargs["pk"]))

    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Add a member, or change a member's role."""
        dataset = dataset_for(request, pk, Role.OWNER)
        wanted = validated(MemberSerializer, request.data)
        user = User.objects.filter(username__iexact=wanted["user"], is_active=True)
        found = user.filter(username=wanted["user"]).first() or user.first()
        if found is None:
            raise BadInput(f"Nobody called '{wanted['user']}' has an active account.")
        with _keeping_an_owner(dataset):
            member, _ = dataset.memberships.update_or_create(
                user=found, defaults={"role": Role[wanted["role"].upper()]}
            )
        return Response(MemberSerializer(member).data)


class Member(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int, user: int) -> Response:
        """Remove a member. Anyone may remove themselves."""
        dataset = dataset_for(request, pk, Role.VIEWER if user == request.user.pk else Role.OWNER)
        with _keeping_an_owner(dataset):
            get_object_or_404(dataset.memberships, user=user).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


def members_of(dataset: Dataset) -> QuerySet[Membership]:
    return dataset.memberships.select_related("user").order_by("-role", "user__username")


@contextmanager
def _keeping_an_owner(dataset: Dataset) -> Iterator[None]:
    with transaction.atomic():
        # Locked, so that two owners cannot leave at the same moment.
        get_object_or_404(Dataset.objects.select_for_update(no_key=True), pk=dataset.pk)
        yield
        if not dataset.memberships.filter(role=Role.OWNER, user__is_active=True).exists():
            raise BadInput("A dataset needs an owner. Make someone else an owner first.")
