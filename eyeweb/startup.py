"""Starting Django from a command."""

import fcntl
import os

from eyeweb.vision.errors import BadInput

LEAVE_SCHEMA_ALONE = ("--help", "check", "help", "makemigrations", "migrate", "restore", "showmigrations", "sqlmigrate")


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eyeweb.settings")


def start_django() -> None:
    import django

    use_settings()
    django.setup()


def migrate() -> None:
    """Bring the database up to date. Checking first spares a restart the slower `migrate` command."""
    from django.conf import settings
    from django.core.management import call_command
    from django.db import OperationalError, connection
    from django.db.migrations.executor import MigrationExecutor

    with (settings.DATA_DIR / "migration.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # a script may ask for a token while the server first starts
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise BadInput(f"Cannot open the database: {error}") from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


def manage(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    start_django()
    if arguments and arguments[0] not in LEAVE_SCHEMA_ALONE:
        migrate()
    execute_from_command_line(["eyeweb manage", *arguments])
