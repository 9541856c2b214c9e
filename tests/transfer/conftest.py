import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eyeweb.transfer.models import Import
from tests.files import zipped
from tests.support import drain


@pytest.fixture
def upload(api, django_capture_on_commit_callbacks):
    """Send files as a zip, or one file as it is, and do the import."""

    def upload(content, file="faces.zip", into=None, finish=True, **fields):
        url = f"/api/datasets/{into.pk}/imports/" if into else "/api/datasets/"
        data = zipped(content) if isinstance(content, dict) else content
        answer = api.post(url, {"file": SimpleUploadedFile(file, data), **fields})
        assert answer.status_code == 201, answer.content
        if finish:
            with django_capture_on_commit_callbacks(execute=True):
                drain()
        return Import.objects.first()

    return upload


@pytest.fixture
def exported(api):
    def exported(dataset, **query):
        return b"".join(api.get(f"/api/datasets/{dataset.pk}/export/", query).streaming_content)

    return exported
