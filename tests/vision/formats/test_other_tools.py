import json

import pytest

from eyeweb.vision import load_dataset
from eyeweb.vision.errors import BadInput
from eyeweb.vision.reading.pairs import Choices, NeedsEyes
from eyeweb.vision.reading.single import read_labels
from tests.files import points, problems
from tests.shared import LONDON, shared

SIZES = {"a.png": (100, 80)}


def sample(name, sizes, eyes=None):
    file = shared(f"samples/{name}")
    return read_labels(file.read_bytes(), file.name, sizes, Choices(eyes))


def coco(name):
    content = json.loads(shared(f"samples/coco/{name}").read_text())
    return content, {image["file_name"]: (image["width"], image["height"]) for image in content["images"]}


def labelme(*shapes, width=100):
    shapes = [
        {"label": name, "points": [[x, 30]], "shape_type": "point", "group_id": group} for name, x, group in shapes
    ]
    content = {"imagePath": "..\\a.png", "imageWidth": width, "imageHeight": 80, "shapes": shapes}
    return read_labels(json.dumps(content).encode(), "a.json", SIZES)


@pytest.mark.parametrize("name", ["export.json", "export_min.json", "export.csv"])
def test_label_studio_gives_back_the_pixels_that_it_was_sent(name):
    expected = json.loads(shared("samples/label-studio/expected_pixels.json").read_text())["points"]
    read = sample(f"label-studio/{name}", dict.fromkeys(expected, (384, 286)))
    assert {path: list(label.points) for path, label in read.labels.items()} == expected
    assert not read.report.problems


def test_label_studio_points_among_other_shapes():
    read = sample("label-studio/sdk_data_keypoints.json", {"image1.jpg": (216, 174)})
    assert pytest.approx([126.119, 53.557], abs=1e-3) in read.labels["image1.jpg"].eyes.tolist()


def test_of_several_people_in_coco_the_largest_is_kept():
    read = sample("coco/mmpose_coco_person.json", coco("mmpose_coco_person.json")[1])
    assert read.labels["000000000785.jpg"].points == (374, 73, 360, 75)
    assert read.labels["000000197388.jpg"].points == (586, 206, 574, 204)
    assert "000000197388.jpg has several faces" in problems(read)


@pytest.mark.parametrize(("name", "eyes"), [("mmpose_wflw_98pt.json", (96, 97)), ("mmpose_cofw_29pt.json", (16, 17))])
def test_coco_without_names(name, eyes):
    content, sizes = coco(name)
    with pytest.raises(NeedsEyes):
        sample(f"coco/{name}", sizes)
    written = [
        [face["keypoints"][3 * eye + axis] for eye in eyes[::-1] for axis in (0, 1)] for face in content["annotations"]
    ]
    found = sample(f"coco/{name}", sizes, eyes).labels.values()
    assert len(found) == 2 and all(list(label.points) in written for label in found)


def test_cvat_points_that_are_not_eyes_are_listed_and_chosen():
    sizes = {f"{n}.jpeg": (256, 256) for n in range(1, 5)}
    with pytest.raises(NeedsEyes, match=r"0 tshirt\.shoulder, 1 tshirt\.shoulder #2, 2 tshirt\.neck"):
        sample("cvat/tlpss_points.xml", sizes)
    read = sample("cvat/tlpss_points.xml", sizes, (0, 1))
    assert read.labels["1.jpeg"].points == (181.8, 28.9, 64.1, 31.8)
    assert read.labels["3.jpeg"].points == (221.76, 44.59, 152.27, 45.9)


@pytest.mark.parametrize(
    ("name", "sizes", "cause"),
    [
        ("cvat/datumaro_project_export.xml", {"img0.jpg": (8, 8), "img1.jpg": (10, 10)}, "3 points a face"),
        ("pts/menpo_einstein_ibug68.pts", {"menpo_einstein_ibug68.jpg": (817, 1024)}, "68 points a face"),
        ("labelme/labelme_primitives.json", {"primitives.jpg": (560, 450)}, "only one point"),
    ],
)
def test_eyes_are_never_guessed(name, sizes, cause):
    with pytest.raises(BadInput, match=cause):
        sample(name, sizes)


def test_london_templates():
    assert points(load_dataset(shared(LONDON), eyes=(0, 1)))["001_03.jpg"] == (778, 624, 565, 632)


def test_cvat_skeletons():
    eyes = '<points label="Left Eye" points="60,30"/><points label="Right Eye" points="20,30"/>'
    xml = f'<annotations><image name="a.png"><skeleton label="face">{eyes}</skeleton></image></annotations>'
    assert read_labels(xml.encode(), "a.xml", SIZES).labels["a.png"].points == (60, 30, 20, 30)


def test_two_points_of_one_name_get_their_sides_from_the_face():
    for xs in ((20, 60), (60, 20)):
        assert labelme(*(("pupil", x, None) for x in xs)).labels["a.png"].points == (60, 30, 20, 30)


def test_several_faces_need_groups():
    shapes = [("left_eye", 15, 1), ("left_eye", 90, 2), ("right_eye", 50, 2), ("right_eye", 5, 1)]
    assert labelme(*shapes).labels["a.png"].points == (90, 30, 50, 30)
    with pytest.raises(BadInput, match="several faces"):
        labelme(*((name, x, None) for name, x, _ in shapes))


def test_labels_drawn_at_another_size_are_refused():
    with pytest.raises(BadInput, match="is 100 x 80 pixels, but was labelled at 200 x 80"):
        labelme(("left_eye", 60, None), ("right_eye", 20, None), width=200)
