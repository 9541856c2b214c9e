import mimetypes
from collections.abc import Iterable

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header


def download(pieces: Iterable[str] | Iterable[bytes], name: str) -> StreamingHttpResponse:
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(
        pieces,
        content_type=f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )
