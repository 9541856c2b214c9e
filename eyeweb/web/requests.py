from django.contrib.auth.models import User
from django.http import HttpRequest


def user_of(request: HttpRequest) -> User:
    """The signed-in user. Middleware and the API's default permission have turned everyone else away."""
    assert isinstance(request.user, User)
    return request.user
