import socket
from typing import Any

from django.core.management import BaseCommand, CommandError

from eyeweb.jobs.models import live_workers


class Command(BaseCommand):
    help = "Exit with 0 if a worker on this machine is alive. It is a container's health check."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        if not live_workers().filter(host=socket.gethostname()).exists():
            raise CommandError("No worker is alive on this machine.")
