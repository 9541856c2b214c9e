"""Starting Django from a command."""

import os


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eyeweb.settings")


def start_django() -> None:
    import django

    use_settings()
    django.setup()


def migrate() -> None:
    """Bring the database up to date. Checking first spares a restart the slower `migrate` command."""
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", verbosity=0, skip_checks=True)


def manage(arguments: list[str]) -> None:
    from django.core.management import execute_from_command_line

    use_settings()
    execute_from_command_line(["eyeweb manage", *arguments])
