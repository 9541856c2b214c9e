import io
import zipfile

import h5py
import numpy as np

from eyeweb.vision.crops import corner, crop_eyes, cut, write_crops

EYES = np.array([[14.0, 10.0], [6.0, 10.0]])


def written(images, to):
    file = io.BytesIO()
    write_crops(file, (crop for name in images for crop in crop_eyes(name, images[name], EYES, 8, to)), 8, to)
    return file


def test_a_crop_is_a_window_on_the_padded_image():
    rng = np.random.default_rng(0)
    for _ in range(300):
        image, size = rng.integers(1, 256, rng.integers(1, 20, 2), np.uint8), int(rng.integers(1, 30))
        x0, y0 = rng.integers(-40, 30, 2)
        expected = np.pad(image, 60)[y0 + 60 :, x0 + 60 :][:size, :size]
        assert np.array_equal(cut(image, x0, y0, size), expected)


def test_the_corner_follows_the_papers_example():
    assert corner(302, 410, 400) == (102, 210)
    assert corner(10.5, 10.5, 9) == (6, 6)


def test_names_that_differ_only_in_suffix_stay_apart_and_are_never_formulas():
    image = np.zeros((20, 20), np.uint8)
    archive = zipfile.ZipFile(written({"=a.jpg": image, "=a.png": image}, "zip"))
    assert len(set(archive.namelist())) == 5
    assert archive.read("manifest.csv").decode().splitlines()[1] == "crops/=a.jpg.left.png,'=a.jpg,left,14.0,10.0,10,6"


def test_hdf5_is_grey_for_grey_images_and_rgb_once_any_has_colour():
    grey, blue = np.full((20, 20), 7, np.uint8), np.full((20, 20, 3), (200, 0, 0), np.uint8)
    with h5py.File(written({"é": grey}, "hdf5")) as file:
        assert file["crops"].shape == (2, 8, 8)
        assert file["manifest"][1].tolist() == ("é".encode(), b"right", 6, 10, 2, 6)
    with h5py.File(written({"a": grey, "b": blue, "c": grey}, "hdf5")) as file:
        assert file["crops"][::2, 0, 0].tolist() == [[7, 7, 7], [0, 0, 200], [7, 7, 7]]
