from pathlib import Path
from typing import Any

from django.core.management import CommandError

from eyeweb.operations.backup import back_up
from eyeweb.operations.management.command import BackupCommand
from eyeweb.vision.limits import in_units


class Command(BackupCommand):
    help = "Write all accounts, datasets, labels, runs and models to one new file. The server may be running."

    def handle(self, file: Path, **options: Any) -> None:
        if file.exists():
            raise CommandError(f"{file} exists. Name a new file.")
        back_up(file, self.track)
        self.stdout.write(
            f"Wrote {file} ({in_units(file.stat().st_size)}). It holds faces and API tokens: keep it safe."
        )
