"""How the REST API pages, negotiates and reports errors."""

from collections.abc import Iterable, Mapping
from typing import Any

from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import exception_handler

from eyeweb.vision.errors import BadInput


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
