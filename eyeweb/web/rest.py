"""How the REST API pages, negotiates and reports errors."""

import errno
import logging
from collections.abc import Iterable, Mapping
from typing import Any

from django.db import OperationalError
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import exception_handler

from eyeweb.vision.errors import BadInput

logger = logging.getLogger(__name__)

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Pages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 2000


class AnyAccept(DefaultContentNegotiation):
    """Each call has one kind of answer, so `Accept: text/csv` on a download is no reason for a 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return Response({"detail": "The server's disk is full, so this was not saved."}, 507)
    if isinstance(error, OperationalError):
        logger.error("The database failed: %s", error)
        return Response({"detail": "The server's database is away or out of space. Try again in a moment."}, 503)
    return exception_handler(ParseError(str(error)) if isinstance(error, BadInput) else error, context)


def validated(serializer: type[Serializer], data: Mapping[str, Any] | list[Any]) -> dict[str, Any]:
    """The clean values of a body or a query string. Pages and REST views share it, and so its messages."""
    checked = serializer(data=data)
    if not checked.is_valid():
        raise BadInput(" ".join(_sentences(checked.errors)))
    return checked.validated_data


def _sentences(errors: Any, field: str = "") -> Iterable[str]:
    if isinstance(errors, dict):
        for name, inner in errors.items():
            yield from _sentences(inner, field if isinstance(name, int) or name == "non_field_errors" else f"{name}: ")
    elif isinstance(errors, list):
        for inner in errors:
            yield from _sentences(inner, field)
    else:
        yield f"{field}{errors}"
