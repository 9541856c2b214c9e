import unicodedata

import pytest

from tests.files import HEADER, image, points, problems

A, B = (60, 30, 20, 30), (70, 30, 20, 30)


@pytest.mark.parametrize(
    "spelled",
    [
        "faces/Zoë 一.png",
        ".\\faces\\Zoë 一.png",
        "C:\\Users\\me\\faces\\Zoë 一.png",
        "FACES/ZOË 一.PNG",
        "Zoë 一.jpg",
        "Zoë 一",
        "set/faces/Zoë 一.png",
        "../elsewhere/Zoë 一.png",
        unicodedata.normalize("NFD", "faces/Zoë 一.png"),
        "/data/upload/1/0123abcd-Zoë 一.png",
    ],
)
def test_other_spellings_of_a_path_find_the_image(load, spelled):
    dataset = load({"set/faces/Zoë 一.png": image(), "set/labels.csv": f"{HEADER}{spelled},60,30,20,30"})
    assert points(dataset) == {"faces/Zoë 一.png": A}


@pytest.mark.parametrize(
    ("images", "labels"),
    [("{}", "{}"), ("images/{}", "labels/{}"), ("{}/images", "{}/labels"), ("{}", "{}/marks"), ("{}/img/x", "{}/gt/x")],
)
def test_namesakes_keep_their_own_labels(load, images, labels):
    files = {f"{images.format(n)}/img.png": image() for n in (1, 2)}
    dataset = load(files | {f"{labels.format(n)}/img.eye": f"{x} 30 20 30" for n, x in ((1, 60), (2, 70))})
    assert points(dataset) == dict(zip(files, (A, B), strict=True))


def test_a_table_in_a_folder_speaks_of_that_folder(load):
    tables = {f"{n}/labels.csv": f"{HEADER}img.png,{x},30,20,30" for n, x in ((1, 60), (2, 70))}
    assert points(load({"1/img.png": image(), "2/img.png": image()} | tables)) == {"1/img.png": A, "2/img.png": B}


def test_an_ambiguous_name_labels_neither(load):
    dataset = load({"1/img.png": image(), "2/img.png": image(), "l.csv": f"{HEADER}img.png,60,30,20,30"})
    assert not points(dataset)
    assert problems(dataset) == "l.csv, line 2: 'img.png' could be 1/img.png or 2/img.png. Give its full path."


@pytest.mark.parametrize("other", [{"2/img.png": "broken"}, {"2/other.png": image()}])
def test_a_label_whose_image_is_missing_does_not_go_to_a_namesake(load, other):
    dataset = load({"1/img.png": image(), "2/img.eye": "60 30 20 30"} | other)
    assert not points(dataset)
    assert "2/img.eye" in problems(dataset)


@pytest.mark.parametrize("missing", ["2/img.png", "1/img.jpg"])
def test_the_exact_name_wins_whatever_the_order(load, missing):
    dataset = load({"1/img.png": image(), "l.csv": f"{HEADER}{missing},70,30,20,30\n1/img.png,60,30,20,30"})
    assert points(dataset) == {"1/img.png": A}


def test_two_loose_names_for_one_image_label_neither(load):
    dataset = load({"img.png": image(), "l.csv": f"{HEADER}1/img.png,70,30,20,30\n2/img.png,60,30,20,30"})
    assert not points(dataset)
    assert len(dataset.report.problems) == 2


def test_duplicates_come_in_and_are_named(load):
    dataset = load(dict.fromkeys(("a.png", "b.png"), image()))
    assert len(dataset) == 2
    assert problems(dataset) == "b.png: A duplicate of a.png. Both came in."
