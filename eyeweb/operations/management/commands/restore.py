from pathlib import Path
from typing import Any

from eyeweb.operations.management.command import BackupCommand
from eyeweb.operations.restore import restore


class Command(BackupCommand):
    help = "Fill a new installation from a backup, before its server first starts."

    def handle(self, file: Path, **options: Any) -> None:
        restore(file, self.track)
        self.stdout.write(f"Restored {file}. Start the server, and sign in as before.")
