from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from eyeweb.accounts.people import one_time_link


class Command(BaseCommand):
    help = "Print a one-time link at which a user sets a new password. It lets a locked-out administrator back in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")

    def handle(self, user: str, **options: Any) -> None:
        active = User.objects.filter(is_active=True)
        found = active.filter(username=user).first()
        if found is None:
            administrators = ", ".join(active.filter(is_staff=True).values_list("username", flat=True))
            raise CommandError(f"No active account is called '{user}'. Administrators: {administrators or 'none'}.")
        self.stdout.write((settings.PUBLIC_URL or "http://127.0.0.1:8000") + one_time_link(found))
