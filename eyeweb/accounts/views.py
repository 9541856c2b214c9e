from typing import Any

from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse_lazy
from rest_framework.authtoken.models import Token

from eyeweb.accounts.people import is_unclaimed
from eyeweb.web.requests import user_of


class JoinForm(BaseUserCreationForm):
    def __init__(self, user: User, **kwargs: Any) -> None:
        super().__init__(
            **kwargs | {"instance": user, "initial": {"username": "" if is_unclaimed(user) else user.username}}
        )
        self.fields["username"].disabled = not is_unclaimed(user)
        self.fields["username"].help_text = self.fields["password2"].help_text = ""
        self.fields["password1"].help_text = "At least 8 characters."
        user.is_active |= is_unclaimed(user)

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        taken = User.objects.filter(username__iexact=name).exclude(pk=self.instance.pk)
        if "username" in self.changed_data and taken.exists():
            raise ValidationError("Someone already has this name.")
        return name


class Join(PasswordResetConfirmView):
    """Where a one-time link leads, be it the first account's, an invitation or a password reset."""

    form_class = JoinForm  # type: ignore[assignment]  # it takes a user, as SetPasswordForm does
    template_name = "accounts/join.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("datasets")

    def get_form(self, form_class: Any = None) -> Any:
        return super().get_form(form_class) if self.validlink else None


def account(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    people = User.objects.order_by("-is_active", "username") if user.is_staff else []
    context = {
        "token": Token.objects.filter(user=user).first(),
        "people": [(person, is_unclaimed(person)) for person in people],
    }
    return render(request, "accounts/account.html", context)
