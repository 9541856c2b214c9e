"""An account exists before its person arrives: it is inactive until a one-time link gives it a name and a password."""

import secrets
from ipaddress import ip_address

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from eyeweb.vision.errors import BadInput

# No chosen name can start like this, since names may not hold spaces.
UNCLAIMED = "invited "


def reserve_account(*, is_staff: bool = False) -> User:
    user = User(username=UNCLAIMED + secrets.token_hex(4), is_active=False, is_staff=is_staff)
    user.set_unusable_password()
    user.save()
    return user


def is_unclaimed(user: User) -> bool:
    return user.username.startswith(UNCLAIMED)


@transaction.atomic
def first_account() -> User:
    """The administrator, who also owns the demo."""
    return User.objects.order_by("pk").first() or reserve_account(is_staff=True)


@transaction.atomic
def account_named(name: str) -> User:
    """The account with this name, made without a password if there is none."""
    if user := User.objects.filter(username=name).first():
        return user
    first = first_account()
    user = first if is_unclaimed(first) else reserve_account()
    user.username, user.is_active = name, True
    try:
        user.full_clean()
    except ValidationError as error:
        raise BadInput(f"'{name}': {' '.join(error.messages)}") from error
    user.save()
    return user


def one_time_link(user: User) -> str:
    """The path at which to set this account's password. It stops working once that is done, or after a week."""
    return reverse(
        "join", args=[urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    )


def full_link(user: User, request: HttpRequest) -> str:
    path = one_time_link(user)
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


def client_address(request: HttpRequest) -> str:
    """Whose failed logins to count. Behind an HTTPS proxy, only the entry that the proxy added can be trusted."""
    forwarded = request.headers.get("X-Forwarded-For", "") if settings.SECURE_PROXY_SSL_HEADER else ""
    try:
        return str(ip_address(forwarded.rpartition(",")[2].strip()))
    except ValueError:
        return request.META.get("REMOTE_ADDR", "")
