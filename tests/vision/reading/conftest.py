import pytest

from eyeweb.vision import load_dataset
from tests.files import zipped


@pytest.fixture
def load(tmp_path):
    def load(content, name="faces.zip", **choices):
        (tmp_path / name).write_bytes(zipped(content) if isinstance(content, dict) else content)
        return load_dataset(tmp_path / name, **choices)

    return load
