from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.db import transaction
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.authtoken.models import Token
from rest_framework.permissions import IsAdminUser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import UserRateThrottle
from rest_framework.views import APIView

from eyeweb.accounts.people import full_link, is_unclaimed, reserve_account
from eyeweb.vision.errors import BadInput
from eyeweb.web.requests import user_of
from eyeweb.web.rest import validated


class PersonSerializer(serializers.ModelSerializer):
    invited = serializers.SerializerMethodField(help_text="The invitation has not been taken up yet.")

    class Meta:
        model = User
        fields = ["id", "username", "is_active", "is_staff", "invited", "last_login"]

    def get_invited(self, person: User) -> bool:
        return is_unclaimed(person)


class Standing(serializers.Serializer):
    is_active = serializers.BooleanField(allow_null=True, default=None, help_text="May sign in and use the API.")
    is_staff = serializers.BooleanField(allow_null=True, default=None, help_text="Is an administrator.")


class LinkSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="The account.")
    link = serializers.URLField(help_text="It works once, within a week.")


class TokenSerializer(serializers.Serializer):
    token = serializers.CharField()


class PasswordChange(serializers.Serializer):
    current = serializers.CharField(trim_whitespace=False)
    password = serializers.CharField(trim_whitespace=False, validators=[validate_password])


class Guessing(UserRateThrottle):
    rate = "10/min"


class Password(APIView):
    throttle_classes = [Guessing]

    @extend_schema(request=PasswordChange, responses={204: None})
    def post(self, request: Request) -> Response:
        """Change your password. Your other browsers are signed out."""
        change, user = validated(PasswordChange, request.data), user_of(request)
        if not user.check_password(change["current"]):
            raise BadInput("That is not your current password.")
        user.set_password(change["password"])
        user.save(update_fields=["password"])
        if request.auth is None:
            update_session_auth_hash(request, user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class MyToken(APIView):
    @extend_schema(request=None, responses={201: TokenSerializer})
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """Make a new API token. The previous one stops working."""
        Token.objects.filter(user=user_of(request)).delete()
        return Response({"token": Token.objects.create(user=user_of(request)).key}, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke your API token."""
        Token.objects.filter(user=user_of(request)).delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class People(generics.ListAPIView):
    """Every account, for administrators."""

    permission_classes = [IsAdminUser]
    queryset = User.objects.order_by("pk")
    serializer_class = PersonSerializer

    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request) -> Response:
        """Invite someone."""
        return _link(reserve_account(), request)


class Person(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=Standing, responses=PersonSerializer)
    @transaction.atomic
    def patch(self, request: Request, pk: int) -> Response:
        """Deactivate or restore someone, or make them an administrator. Their labels and datasets stay."""
        changes = {field: value for field, value in validated(Standing, request.data).items() if value is not None}
        # Locked, so that two administrators cannot remove each other at the same moment.
        administrators = list(User.objects.filter(is_staff=True, is_active=True).order_by("pk").select_for_update())
        person = get_object_or_404(User, pk=pk)
        if person == request.user or request.user not in administrators:
            raise BadInput("Only another administrator can change your own account.")
        if is_unclaimed(person):
            raise BadInput("This invitation has not been taken up yet.")
        User.objects.filter(pk=pk).update(**changes)
        person.refresh_from_db()
        return Response(PersonSerializer(person).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Withdraw an invitation."""
        person = get_object_or_404(User, pk=pk)
        if not is_unclaimed(person):
            raise BadInput("Label histories name their authors, so an account can be deactivated but not deleted.")
        person.delete()
        return Response(status=status.HTTP_204_NO_CONTENT)


class ResetLink(APIView):
    permission_classes = [IsAdminUser]

    @extend_schema(request=None, responses={201: LinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """A link at which this person sets a new password."""
        person = get_object_or_404(User, pk=pk)
        if not (person.is_active or is_unclaimed(person)):
            raise BadInput("This account is deactivated. Restore it first.")
        return _link(person, request)


def _link(person: User, request: Request) -> Response:
    return Response({"id": person.pk, "link": full_link(person, request)}, status.HTTP_201_CREATED)
