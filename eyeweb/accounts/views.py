from typing import Any

from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import reverse_lazy

from eyeweb.accounts.people import is_unclaimed


class JoinForm(BaseUserCreationForm):
    def __init__(self, user: User, **kwargs: Any) -> None:
        super().__init__(
            **kwargs | {"instance": user, "initial": {"username": "" if is_unclaimed(user) else user.username}}
        )
        self.fields["username"].disabled = not is_unclaimed(user)
        self.fields["username"].help_text = self.fields["password2"].help_text = ""
        self.fields["password1"].help_text = "At least 8 characters."
        user.is_active |= is_unclaimed(user)


class Join(PasswordResetConfirmView):
    """Where a one-time link leads, be it the first account's, an invitation or a password reset."""

    form_class = JoinForm
    template_name = "accounts/join.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("datasets")
