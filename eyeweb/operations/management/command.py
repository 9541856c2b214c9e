from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import track


class BackupCommand(BaseCommand):
    """What `backup` and `restore` share."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="The backup, a zip file.")

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except OSError as error:
            raise CommandError(f"{options['file']}: {error.strerror or error}.") from error

    def track(self, names: list[str]) -> Iterable[str]:
        console = Console(stderr=True)
        return track(names, "Copying files", console=console, transient=True, disable=not console.is_terminal)
