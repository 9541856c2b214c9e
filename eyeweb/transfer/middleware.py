import shutil

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

from eyeweb.vision import limits
from eyeweb.web.middleware import View

FORM_BYTES = 2**20  # the multipart framing about an upload


def refuse_large_bodies(get_response: View) -> View:
    """Before any is read. Only the API takes files, and it reads none until it knows the user."""

    def middleware(request: HttpRequest) -> HttpResponse:
        stated = request.META.get("CONTENT_LENGTH", "")
        size = int(stated[:30]) if stated.isdecimal() else 0
        limit = limits.MAX_UPLOAD_BYTES if request.path.startswith("/api/") else 0
        if size > limit + FORM_BYTES:
            cause = f"The upload is {limits.in_units(size)}, past the limit of {limits.in_units(limit or FORM_BYTES)}."
            return JsonResponse({"detail": cause}, status=413)
        if size > FORM_BYTES and size > shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free:
            return JsonResponse({"detail": "The server's disk has no room for this upload."}, status=507)
        return get_response(request)

    return middleware
