import json
import zipfile

import pytest
from django.apps import apps

from eyeweb.datasets.lifecycle import delete_dataset
from eyeweb.jobs.models import Pause
from eyeweb.operations.backup import back_up
from tests.support import make_dataset


def rows(archive, model):
    columns, *lines = map(json.loads, archive.read(f"tables/{model}.jsonl").splitlines())
    return [dict(zip(columns, line, strict=True)) for line in lines]


def test_every_table_of_every_app_is_kept(db, tmp_path):
    back_up(tmp_path / "backup.zip")
    ours = [model for model in apps.get_models() if model.__module__.startswith("eyeweb.")]
    assert {f"tables/{model._meta.label}.jsonl" for model in ours} < set(
        zipfile.ZipFile(tmp_path / "backup.zip").namelist()
    )
    assert not Pause.objects.exists()


def test_a_dataset_deleted_during_the_copy_is_not_half_kept(owner, tmp_path):
    kept, doomed = make_dataset(owner, 1), [make_dataset(owner, 2)]

    def delete_meanwhile(names):
        while doomed:
            delete_dataset(doomed.pop())
        return names

    back_up(tmp_path / "backup.zip", delete_meanwhile)
    archive = zipfile.ZipFile(tmp_path / "backup.zip")
    [image] = rows(archive, "datasets.Image")
    assert [name for name in archive.namelist() if "files/" in name] == [f"files/{kept.original(image['sha256'])}"]


def test_a_failed_backup_leaves_no_file(db, tmp_path):
    def fail(names):
        raise OSError("No space left on device")

    with pytest.raises(OSError):
        back_up(tmp_path / "backup.zip", fail)
    assert not list(tmp_path.iterdir())
