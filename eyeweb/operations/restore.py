"""Restoring builds the schema that the backup was made with, fills it, and then migrates it like any installation."""

import json
import zlib
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile

from django.apps.registry import Apps
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from eyeweb.operations.backup import FILES, MANIFEST, TABLES, Track
from eyeweb.operations.tables import read_table
from eyeweb.vision.errors import BadInput

DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, ValueError, ValidationError, DataError, IntegrityError)


def restore(source: Path, track: Track = iter) -> None:
    """The rows go in last and all at once, so a restore that fails can simply be run again."""
    if User._meta.db_table in connection.introspection.table_names() and User.objects.exists():
        raise BadInput("This installation is in use. Restore into a new EYEWEB_DATA_DIR or an empty database.")
    try:
        with ZipFile(source) as archive:
            apps = _build_schema(source, archive)
            _restore_files(archive, track)
            _restore_tables(archive, apps)
    except BadInput:
        raise
    except DAMAGE as error:
        raise BadInput(f"{source} is damaged, or is not an EyeWeb backup: {error}") from error
    call_command("migrate", verbosity=0, skip_checks=True)


def _build_schema(source: Path, archive: ZipFile) -> Apps:
    manifest = json.loads(archive.read(MANIFEST))
    executor, targets = MigrationExecutor(connection), [(app, name) for app, name in manifest["migrations"]]
    if not set(targets) <= executor.loader.graph.nodes.keys():
        raise BadInput(f"{source} was made by EyeWeb {manifest['version']}, which is newer than this one. Upgrade.")
    executor.migrate(targets)
    return executor.loader.project_state(targets).apps


def _restore_files(archive: ZipFile, track: Track) -> None:
    for entry in track([name for name in archive.namelist() if name.startswith(FILES) and not name.endswith("/")]):
        name = entry.removeprefix(FILES)
        if not name.startswith("datasets/") or ".." in PurePosixPath(name).parts:
            raise ValueError(f"{entry} lies outside the datasets' folders")
        with archive.open(entry) as file:
            default_storage.save(name, File(file))


@transaction.atomic
def _restore_tables(archive: ZipFile, apps: Apps) -> None:
    entries = [name for name in archive.namelist() if name.startswith(TABLES) and name.endswith(".jsonl")]
    models = [apps.get_model(PurePosixPath(entry).stem) for entry in entries]
    for entry, model in zip(entries, models, strict=True):
        with archive.open(entry) as file:
            read_table(model, file)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
