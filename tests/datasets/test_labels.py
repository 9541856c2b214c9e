import math

import cv2
import numpy as np
import pytest
from django.core.files.storage import default_storage

from eyeweb.datasets.labels import StaleLabel, save_label
from eyeweb.datasets.lifecycle import delete_dataset
from eyeweb.datasets.models import Dataset, Image, Revision
from eyeweb.datasets.versions import label_table
from eyeweb.vision.errors import BadInput
from tests.support import face


def left_x(dataset, version):
    return label_table(Dataset.objects.get(pk=dataset.pk), version).eyes[0, 0, 0]


def test_each_version_replays_its_own_moment(dataset, owner):
    image, imported = dataset.images.first(), left_x(dataset, "current")
    first = save_label(image, owner, 1, origin="placed", left_x=301.5)
    dataset.versions.create(name="reviewed", clock=first.clock, author=owner)
    assert left_x(dataset, "current") == 301.5
    save_label(image, owner, 2, origin="imported", left_x=302.5)
    assert [left_x(dataset, version) for version in ("imported", "reviewed", "current")] == [imported, 301.5, 302.5]
    with pytest.raises(BadInput, match="no label version 'other'"):
        label_table(dataset, "other")


def test_a_stale_save_changes_nothing(dataset, owner):
    mine, theirs = dataset.images.first(), dataset.images.first()
    save_label(theirs, owner, 1, origin="placed", left_x=301.5)
    with pytest.raises(StaleLabel):
        save_label(mine, owner, 1, origin="placed", left_x=400.0)
    assert (mine.left_x, mine.revisions.count()) == (301.5, 2)


@pytest.mark.parametrize("x", [math.nan, math.inf, 5.0])
def test_points_must_be_finite_and_apart(dataset, owner, x):
    with pytest.raises(BadInput):
        save_label(dataset.images.first(), owner, 1, left_x=x, left_y=5.0, right_x=5.0, right_y=5.0)
    assert dataset.revisions.count() == 6


def test_a_part_of_a_picture_has_the_true_pixels(api, dataset):
    data = api.get(f"{dataset.images.first().picture_url}&box=10,20,50,45").content
    part, whole = (cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_COLOR) for encoded in (data, face(0)[0]))
    np.testing.assert_array_equal(part, whole[20:45, 10:50])


def test_deleting_a_dataset_frees_its_rows_and_files(dataset):
    file = dataset.original(dataset.images.first().sha256)
    assert default_storage.exists(file)
    delete_dataset(dataset)
    assert not default_storage.exists(file)
    assert not Image.objects.exists()
    assert not Revision.objects.exists()
