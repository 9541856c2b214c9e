"""The rows of every app, as JSON lines that any database can take."""

import base64
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from django.apps import apps
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import DateField, Model

BATCH_ROWS = 500
BORROWED = ("auth.User", "authtoken.Token")  # sessions and failed logins are not worth keeping


def kept_models() -> list[type[Model]]:
    return [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_config.name.startswith("eyeweb.") or model._meta.label in BORROWED
    ]


def schema() -> list[tuple[str, str]]:
    """The newest migration of each app that is kept."""
    kept = {model._meta.app_label for model in kept_models()}
    return [(app, name) for app, name in MigrationLoader(None).graph.leaf_nodes() if app in kept]


@contextmanager
def snapshot() -> Iterator[None]:
    """Every query sees the database as the first one did, and no writer waits."""
    connection.ensure_connection()
    usual = vars(connection).get("transaction_mode")
    vars(connection)["transaction_mode"] = "DEFERRED"  # on SQLite, where ours would take the write lock
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        vars(connection)["transaction_mode"] = usual


def write_table(model: type[Model], file: IO[bytes]) -> None:
    """The names of the columns, then a line for each row."""
    columns = [field.attname for field in model._meta.concrete_fields]
    encode = json.JSONEncoder(default=_as_text).encode
    file.write(f"{encode(columns)}\n".encode())
    rows = model._base_manager.order_by("pk").values_list(*columns).iterator(BATCH_ROWS)
    for batch in _batches(rows):
        file.write("".join(f"{encode(row)}\n" for row in batch).encode())


def read_table(model: type[Model], file: IO[bytes]) -> None:
    """`model` must be a migration's own copy, since this changes its fields."""
    by_column = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_column[column] for column in json.loads(file.readline())]
    for field in fields:
        if isinstance(field, DateField):
            field.auto_now = field.auto_now_add = False
    for lines in _batches(file):
        model._base_manager.bulk_create(
            model(**{field.attname: field.to_python(value) for field, value in zip(fields, row, strict=True)})
            for row in map(json.loads, lines)
        )


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _batches(rows: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        yield batch
