import mimetypes
from collections.abc import Iterable, Iterator

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

BLOCK_BYTES = 64 * 1024


def download(pieces: Iterable[str] | Iterable[bytes], name: str) -> StreamingHttpResponse:
    media_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
    return StreamingHttpResponse(
        _in_blocks(pieces),
        content_type=f"{media_type}; charset=utf-8" if media_type.startswith("text/") else media_type,
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _in_blocks(pieces: Iterable[str] | Iterable[bytes]) -> Iterator[bytes]:
    """Each piece handed to the server costs a write, and a CSV comes a line at a time."""
    block = bytearray()
    for piece in pieces:
        block += piece.encode() if isinstance(piece, str) else piece
        if len(block) >= BLOCK_BYTES:
            yield bytes(block)
            block.clear()
    yield bytes(block)
